// Allocations on the device and on the host.
#include "sim/exec/spans.h"
#include "sim/exec/state.h"
#include "sim/report/names.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HOST_ALIGNMENT_BYTES = 64 };

static const char *const allocators[] = {
    [PLACE_DEVICE] = "aclrtMalloc", [PLACE_HOST] = "aclrtMallocHost", [PLACE_SHARED] = "GmAlloc"};

static void free_buffer(void *item)
{
    g_array_unref(((program_buffer *)item)->defined);
    g_free(item);
}

static void free_host_buffer(void *item)
{
    program_buffer *buffer = item;
    free(buffer->data);
    g_free((char *)buffer->name);
    g_free(buffer);
}

static int by_address(const void *first, const void *second, void *unused)
{
    (void)unused;
    return (first > second) - (first < second);
}

void allocations_init(aicsim_program *program)
{
    program->buffers = g_ptr_array_new_with_free_func(free_buffer);
    program->buffer_of = g_hash_table_new(NULL, NULL);
    program->name_uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    program->host_buffers = g_tree_new_full(by_address, NULL, NULL, free_host_buffer);
}

void allocations_finish(aicsim_program *program)
{
    g_ptr_array_unref(program->buffers);
    g_hash_table_unref(program->buffer_of);
    g_hash_table_unref(program->name_uses);
    g_tree_unref(program->host_buffers);
}

program_buffer *allocations_find_in_gm(const aicsim_program *program, const void *pointer)
{
    return g_hash_table_lookup(program->buffer_of, gm_find(program->card->memory, (uintptr_t)pointer));
}

program_buffer *allocations_find(const aicsim_program *program, const void *pointer)
{
    GTreeNode *after = g_tree_upper_bound(program->host_buffers, pointer);
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(program->host_buffers);
    program_buffer *buffer = node ? g_tree_node_value(node) : NULL;
    if (buffer && (uintptr_t)pointer - (uintptr_t)buffer->data < buffer->size_bytes) {
        return buffer;
    }
    return allocations_find_in_gm(program, pointer);
}

static void protect(const program_buffer *buffer, byte_range bytes, int protection)
{
    if (buffer && buffer->place == PLACE_DEVICE) {
        uint64_t begin = bytes.begin - bytes.begin % (uint64_t)getpagesize();
        mprotect(buffer->data + begin, bytes.end - begin, protection);
    }
}

void allocations_open(const program_buffer *buffer, byte_range bytes)
{
    protect(buffer, bytes, PROT_READ | PROT_WRITE);
}

void allocations_close(const program_buffer *buffer, byte_range bytes)
{
    protect(buffer, bytes, PROT_NONE);
}

// After the variable in `aclrtMalloc((void **)&x_device, ...)` or `x = (uint8_t *)GmAlloc(...)`.
static char *name_allocation(aicsim_program *program, const program_request *request)
{
    const char *pattern = request->place == PLACE_SHARED ? "((?:[\\w.\\[\\]]|->)+)\\s*=[^=]*GmAlloc"
                                                         : "aclrtMalloc\\w*\\s*\\([^,]*?&[\\s(]*((?:[\\w.\\[\\]]|->)+)";
    const source_frame *frame = sites_user_frame(program->host->sites, program_site(program, request->pc));
    g_auto(GStrv) parts =
        g_regex_split_simple(pattern, frame ? sites_line_text(program->host->sites, frame) : "", G_REGEX_RAW, 0);
    const char *name = g_strv_length(parts) > 1 ? parts[1] : "allocation";
    gsize uses = GPOINTER_TO_SIZE(g_hash_table_lookup(program->name_uses, name)) + 1;
    g_hash_table_insert(program->name_uses, g_strdup(name), GSIZE_TO_POINTER(uses)); // NOLINT(*-no-int-to-ptr)
    return uses > 1 ? g_strdup_printf("%s#%zu", name, uses) : g_strdup(name);
}

static program_buffer *add_buffer(aicsim_program *program, memory_place place, const char *name, uint64_t size_bytes,
                                  bool is_zeroed)
{
    uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    gm_allocation *allocation = program->allocated_bytes + size_bytes < host_bytes
                                    ? gm_allocate(program->card->memory, name, size_bytes)
                                    : NULL;
    if (!allocation) {
        return NULL;
    }
    program_buffer *buffer = g_new(program_buffer, 1);
    *buffer = (program_buffer){place,
                               allocation->region.name,
                               allocation->data,
                               size_bytes,
                               program_site(program, program->request->pc),
                               .allocation = allocation,
                               spans_new()};
    g_ptr_array_add(program->buffers, buffer);
    g_hash_table_insert(program->buffer_of, allocation, buffer);
    program->allocated_bytes += size_bytes;
    if (is_zeroed) {
        spans_add(buffer->defined, (byte_range){0, size_bytes});
    } else {
        memset(buffer->data, POISON_BYTE, size_bytes);
    }
    allocations_close(buffer, (byte_range){0, size_bytes});
    return buffer;
}

static program_buffer *add_host_buffer(aicsim_program *program, const char *name, uint64_t size_bytes)
{
    void *data = NULL;
    if (posix_memalign(&data, HOST_ALIGNMENT_BYTES, size_bytes) != 0) {
        return NULL;
    }
    program_buffer *buffer = g_new(program_buffer, 1);
    *buffer = (program_buffer){PLACE_HOST, g_strdup(name), data, size_bytes,
                               .allocated_site = program_site(program, program->request->pc)};
    g_tree_insert(program->host_buffers, data, buffer);
    return buffer;
}

aclError allocations_allocate(aicsim_program *program, const program_request *request)
{
    uint64_t size_bytes = request->number,
             free_bytes = program->card->chip.memory_bytes[ISA_GM] - program->allocated_bytes;
    if (size_bytes == 0) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "empty"},
                              "%s asks for 0 bytes", request->call);
    }
    if (request->place != PLACE_HOST && size_bytes > free_bytes) {
        return program_report(program, ACL_ERROR_RT_MEMORY_ALLOCATION, (host_problem){FINDING_CAPACITY, .rule = "hbm"},
                              "%s asks for %s, and the card has %s free", request->call,
                              bytes_label((double)size_bytes).text, bytes_label((double)free_bytes).text);
    }
    g_autofree char *name = name_allocation(program, request);
    // The vendor's GmAlloc maps a new file, which holds zeros.
    const program_buffer *buffer = request->place == PLACE_HOST ? add_host_buffer(program, name, size_bytes)
                                                                : add_buffer(program, request->place, name, size_bytes,
                                                                             request->place == PLACE_SHARED);
    if (!buffer) {
        return program_report(program, ACL_ERROR_RT_MEMORY_ALLOCATION, (host_problem){FINDING_CAPACITY, .rule = "host"},
                              "%s asks for %s, and this host has too little memory", request->call,
                              bytes_label((double)size_bytes).text);
    }
    *(void **)request->answer = buffer->data;
    return ACL_SUCCESS;
}

aclError allocations_free(aicsim_program *program, const program_request *request)
{
    if (!request->handle) {
        // Clean-up code frees what it may never have allocated.
        return ACL_ERROR_INVALID_PARAM;
    }
    program_buffer *buffer = allocations_find(program, request->handle);
    if (!buffer || buffer->place != request->place || buffer->data != request->handle) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_BOUNDS, .rule = "bad-free"},
                              "%s is given a pointer that %s did not return%s", request->call,
                              allocators[request->place],
                              request->place == PLACE_HOST ? ", or that is freed already" : "");
    }
    if (buffer->allocation && buffer->allocation->freed) {
        return program_report(
            program, ACL_ERROR_INVALID_PARAM,
            (host_problem){FINDING_BOUNDS, .rule = "freed", .other_site = buffer->freed_site, "is freed here"},
            "%s frees %s a second time", request->call, buffer->name);
    }
    streams_access_now(program, buffer, (byte_range){0, buffer->size_bytes}, GM_WRITE, request->call);
    streams_forget(program, buffer);
    if (!buffer->allocation) {
        g_tree_remove(program->host_buffers, request->handle);
        return ACL_SUCCESS;
    }
    gm_free(buffer->allocation);
    buffer->freed_site = program_site(program, request->pc);
    program->allocated_bytes -= buffer->size_bytes;
    return ACL_SUCCESS;
}

aclError allocations_locate(aicsim_program *program, const program_request *request)
{
    enum { SMALL_PAGE_BYTES = 4 << 10, HUGE_PAGE_BYTES = 2 << 20 };
    const program_buffer *buffer = allocations_find(program, request->handle);
    aclrtPtrAttributes attributes = {.location.type = ACL_MEM_LOCATION_TYPE_UNREGISTERED};
    if (buffer && !buffer->allocation) {
        attributes = (aclrtPtrAttributes){.location.type = ACL_MEM_LOCATION_TYPE_HOST, .pageSize = SMALL_PAGE_BYTES};
    } else if (buffer && !buffer->allocation->freed) {
        attributes = (aclrtPtrAttributes){.location.type = ACL_MEM_LOCATION_TYPE_DEVICE, .pageSize = HUGE_PAGE_BYTES};
    }
    *(aclrtPtrAttributes *)request->answer = attributes;
    return ACL_SUCCESS;
}

// The vendor's pages have kernels read a word at this address, so it is real memory.
aclError allocations_sync_address(aicsim_program *program, const program_request *request)
{
    if (!program->sync_address) {
        const program_buffer *buffer = add_buffer(program, PLACE_DEVICE, "sync address", SYNC_AREA_BYTES, true);
        program->sync_address = buffer ? buffer->data : NULL;
    }
    memcpy(request->answer, (const void *)&program->sync_address, sizeof program->sync_address);
    return program->sync_address ? ACL_SUCCESS : ACL_ERROR_RT_MEMORY_ALLOCATION;
}
