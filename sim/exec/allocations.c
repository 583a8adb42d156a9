// Allocations on the device and on the host.
#include "sim/exec/spans.h"
#include "sim/exec/state.h"
#include "sim/report/names.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HOST_ALIGNMENT_BYTES = 64, SYNC_AREA_BYTES = 512 };

static void free_buffer(void *item)
{
    g_array_unref(((device_buffer *)item)->defined);
    g_free(item);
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
    program->host_sizes = g_tree_new_full(by_address, NULL, free, g_free);
}

void allocations_finish(aicsim_program *program)
{
    g_ptr_array_unref(program->buffers);
    g_hash_table_unref(program->buffer_of);
    g_hash_table_unref(program->name_uses);
    g_tree_unref(program->host_sizes);
}

device_buffer *allocations_find(const aicsim_program *program, const void *pointer)
{
    return g_hash_table_lookup(program->buffer_of, gm_find(program->card->memory, (uintptr_t)pointer));
}

void allocations_set_open(const device_buffer *buffer, uint64_t begin_byte, uint64_t end_byte, bool is_open)
{
    begin_byte -= begin_byte % (uint64_t)getpagesize();
    mprotect(buffer->allocation->data + begin_byte, end_byte - begin_byte,
             is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

// After the variable in `aclrtMalloc((void **)&x_device, ...)`.
static char *name_allocation(aicsim_program *program, uint32_t site)
{
    const source_frame *frame = sites_user_frame(program->host->sites, site);
    g_auto(GStrv) parts =
        g_regex_split_simple("aclrtMalloc\\w*\\s*\\([^,]*?&[\\s(]*((?:[\\w.\\[\\]]|->)+)",
                             frame ? sites_line_text(program->host->sites, frame) : "", G_REGEX_RAW, 0);
    const char *name = g_strv_length(parts) > 1 ? parts[1] : "allocation";
    gsize uses = GPOINTER_TO_SIZE(g_hash_table_lookup(program->name_uses, name)) + 1;
    g_hash_table_insert(program->name_uses, g_strdup(name), GSIZE_TO_POINTER(uses)); // NOLINT(*-no-int-to-ptr)
    return uses > 1 ? g_strdup_printf("%s#%zu", name, uses) : g_strdup(name);
}

static device_buffer *add_buffer(aicsim_program *program, const char *name, uint64_t size_bytes, int fill_byte)
{
    uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    gm_allocation *allocation = program->allocated_bytes + size_bytes < host_bytes
                                    ? gm_allocate(program->card->memory, name, size_bytes)
                                    : NULL;
    if (!allocation) {
        return NULL;
    }
    device_buffer *buffer = g_new(device_buffer, 1);
    *buffer = (device_buffer){allocation, program_site(program, program->request->pc), .defined = spans_new()};
    g_ptr_array_add(program->buffers, buffer);
    g_hash_table_insert(program->buffer_of, allocation, buffer);
    program->allocated_bytes += size_bytes;
    memset(allocation->data, fill_byte, size_bytes);
    allocations_set_open(buffer, 0, size_bytes, false);
    return buffer;
}

static void *allocate_on_host(aicsim_program *program, uint64_t size_bytes)
{
    void *block = NULL;
    if (posix_memalign(&block, HOST_ALIGNMENT_BYTES, size_bytes) == 0) {
        g_tree_insert(program->host_sizes, block, g_memdup2(&size_bytes, sizeof size_bytes));
    }
    return block;
}

static void *allocate_on_device(aicsim_program *program, uint64_t size_bytes)
{
    g_autofree char *name = name_allocation(program, program_site(program, program->request->pc));
    const device_buffer *buffer = add_buffer(program, name, size_bytes, POISON_BYTE);
    return buffer ? buffer->allocation->data : NULL;
}

aclError allocations_allocate(aicsim_program *program, const program_request *request)
{
    uint64_t size_bytes = request->number, free_bytes = program->card->chip.hbm_bytes - program->allocated_bytes;
    if (size_bytes == 0) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_RANGE, .rule = "empty"},
                              "%s asks for 0 bytes", request->call);
    }
    if (!request->on_host && size_bytes > free_bytes) {
        return program_report(program, ACL_ERROR_RT_MEMORY_ALLOCATION, (host_problem){FINDING_CAPACITY, .rule = "hbm"},
                              "%s asks for %s, and the card has %s free", request->call,
                              bytes_label((double)size_bytes).text, bytes_label((double)free_bytes).text);
    }
    void *block = (request->on_host ? allocate_on_host : allocate_on_device)(program, size_bytes);
    if (!block) {
        return program_report(program, ACL_ERROR_RT_MEMORY_ALLOCATION, (host_problem){FINDING_CAPACITY, .rule = "host"},
                              "%s asks for %s, and this host has too little memory", request->call,
                              bytes_label((double)size_bytes).text);
    }
    *(void **)request->answer = block;
    return ACL_SUCCESS;
}

aclError allocations_free(aicsim_program *program, const program_request *request)
{
    device_buffer *buffer = allocations_find(program, request->handle);
    if (!request->handle) {
        // Clean-up code frees what it may never have allocated.
        return ACL_ERROR_INVALID_PARAM;
    }
    if (request->on_host && g_tree_remove(program->host_sizes, request->handle)) {
        return ACL_SUCCESS;
    }
    if (request->on_host || !buffer || buffer->allocation->data != request->handle) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_BOUNDS, .rule = "bad-free"},
                              "%s is given a pointer that %s", request->call,
                              request->on_host ? "aclrtMallocHost did not return, or that is freed already"
                                               : "aclrtMalloc did not return");
    }
    if (buffer->allocation->freed) {
        return program_report(
            program, ACL_ERROR_INVALID_PARAM,
            (host_problem){FINDING_BOUNDS, .rule = "freed", .other_site = buffer->freed_site, "is freed here"},
            "%s frees %s a second time", request->call, buffer->allocation->region.name);
    }
    gm_free(buffer->allocation);
    buffer->freed_site = program_site(program, request->pc);
    program->allocated_bytes -= buffer->allocation->region.size_bytes;
    return ACL_SUCCESS;
}

// The vendor's pages have kernels read a word at this address, so it is real memory.
aclError allocations_sync_address(aicsim_program *program, const program_request *request)
{
    device_buffer *buffer = program->sync_address ? NULL : add_buffer(program, "sync address", SYNC_AREA_BYTES, 0);
    if (buffer) {
        spans_set(buffer->defined, (byte_range){0, SYNC_AREA_BYTES}, true);
        program->sync_address = buffer->allocation->data;
    }
    *(void **)request->answer = program->sync_address;
    return program->sync_address ? ACL_SUCCESS : ACL_ERROR_RT_MEMORY_ALLOCATION;
}
