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
    g_array_unref(((memory_block *)item)->defined);
    g_free(item);
}

static void free_host_block(void *item)
{
    memory_block *block = item;
    free(block->data);
    g_free((char *)block->name);
    g_free(block);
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
    program->host_blocks = g_tree_new_full(by_address, NULL, NULL, free_host_block);
}

void allocations_finish(aicsim_program *program)
{
    g_ptr_array_unref(program->buffers);
    g_hash_table_unref(program->buffer_of);
    g_hash_table_unref(program->name_uses);
    g_tree_unref(program->host_blocks);
}

memory_block *allocations_find_in_gm(const aicsim_program *program, const void *pointer)
{
    return g_hash_table_lookup(program->buffer_of, gm_find(program->card->memory, (uintptr_t)pointer));
}

memory_block *allocations_find(const aicsim_program *program, const void *pointer)
{
    GTreeNode *after = g_tree_upper_bound(program->host_blocks, pointer);
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(program->host_blocks);
    memory_block *block = node ? g_tree_node_value(node) : NULL;
    if (block && (uintptr_t)pointer - (uintptr_t)block->data < block->size_bytes) {
        return block;
    }
    return allocations_find_in_gm(program, pointer);
}

static void protect(const memory_block *block, byte_range bytes, int protection)
{
    if (block && block->place == PLACE_DEVICE) {
        uint64_t begin = bytes.begin - bytes.begin % (uint64_t)getpagesize();
        mprotect(block->data + begin, bytes.end - begin, protection);
    }
}

void allocations_open(const memory_block *block, byte_range bytes)
{
    protect(block, bytes, PROT_READ | PROT_WRITE);
}

void allocations_close(const memory_block *block, byte_range bytes)
{
    protect(block, bytes, PROT_NONE);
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

static memory_block *add_buffer(aicsim_program *program, memory_place place, const char *name, uint64_t size_bytes,
                                bool is_zeroed)
{
    uint64_t host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();
    gm_allocation *allocation = program->allocated_bytes + size_bytes < host_bytes
                                    ? gm_allocate(program->card->memory, name, size_bytes)
                                    : NULL;
    if (!allocation) {
        return NULL;
    }
    memory_block *block = g_new(memory_block, 1);
    *block = (memory_block){place,
                            allocation->region.name,
                            allocation->data,
                            size_bytes,
                            program_site(program, program->request->pc),
                            .allocation = allocation,
                            spans_new()};
    g_ptr_array_add(program->buffers, block);
    g_hash_table_insert(program->buffer_of, allocation, block);
    program->allocated_bytes += size_bytes;
    if (is_zeroed) {
        spans_add(block->defined, (byte_range){0, size_bytes});
    } else {
        memset(block->data, POISON_BYTE, size_bytes);
    }
    allocations_close(block, (byte_range){0, size_bytes});
    return block;
}

static memory_block *add_host_block(aicsim_program *program, const char *name, uint64_t size_bytes)
{
    void *data = NULL;
    if (posix_memalign(&data, HOST_ALIGNMENT_BYTES, size_bytes) != 0) {
        return NULL;
    }
    memory_block *block = g_new(memory_block, 1);
    *block = (memory_block){PLACE_HOST, g_strdup(name), data, size_bytes,
                            .allocated_site = program_site(program, program->request->pc)};
    g_tree_insert(program->host_blocks, data, block);
    return block;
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
    const memory_block *block = request->place == PLACE_HOST ? add_host_block(program, name, size_bytes)
                                                             : add_buffer(program, request->place, name, size_bytes,
                                                                          request->place == PLACE_SHARED);
    if (!block) {
        return program_report(program, ACL_ERROR_RT_MEMORY_ALLOCATION, (host_problem){FINDING_CAPACITY, .rule = "host"},
                              "%s asks for %s, and this host has too little memory", request->call,
                              bytes_label((double)size_bytes).text);
    }
    *(void **)request->answer = block->data;
    return ACL_SUCCESS;
}

aclError allocations_free(aicsim_program *program, const program_request *request)
{
    if (!request->handle) {
        // Clean-up code frees what it may never have allocated.
        return ACL_ERROR_INVALID_PARAM;
    }
    memory_block *block = allocations_find(program, request->handle);
    if (!block || block->place != request->place || block->data != request->handle) {
        return program_report(program, ACL_ERROR_INVALID_PARAM, (host_problem){FINDING_BOUNDS, .rule = "bad-free"},
                              "%s is given a pointer that %s did not return%s", request->call,
                              allocators[request->place],
                              request->place == PLACE_HOST ? ", or that is freed already" : "");
    }
    if (block->allocation && block->allocation->freed) {
        return program_report(
            program, ACL_ERROR_INVALID_PARAM,
            (host_problem){FINDING_BOUNDS, .rule = "freed", .other_site = block->freed_site, "is freed here"},
            "%s frees %s a second time", request->call, block->name);
    }
    streams_access_now(program, block, (byte_range){0, block->size_bytes}, GM_WRITE, request->call);
    streams_forget(program, block);
    if (!block->allocation) {
        g_tree_remove(program->host_blocks, request->handle);
        return ACL_SUCCESS;
    }
    gm_free(block->allocation);
    block->freed_site = program_site(program, request->pc);
    program->allocated_bytes -= block->size_bytes;
    return ACL_SUCCESS;
}

aclError allocations_locate(aicsim_program *program, const program_request *request)
{
    enum { SMALL_PAGE_BYTES = 4 << 10, HUGE_PAGE_BYTES = 2 << 20 };
    const memory_block *block = allocations_find(program, request->handle);
    aclrtPtrAttributes attributes = {.location.type = ACL_MEM_LOCATION_TYPE_UNREGISTERED};
    if (block && !block->allocation) {
        attributes = (aclrtPtrAttributes){.location.type = ACL_MEM_LOCATION_TYPE_HOST, .pageSize = SMALL_PAGE_BYTES};
    } else if (block && !block->allocation->freed) {
        attributes = (aclrtPtrAttributes){.location.type = ACL_MEM_LOCATION_TYPE_DEVICE, .pageSize = HUGE_PAGE_BYTES};
    }
    *(aclrtPtrAttributes *)request->answer = attributes;
    return ACL_SUCCESS;
}

// The vendor's pages have kernels read a word at this address, so it is real memory.
aclError allocations_sync_address(aicsim_program *program, const program_request *request)
{
    if (!program->sync_address) {
        const memory_block *block = add_buffer(program, PLACE_DEVICE, "sync address", SYNC_AREA_BYTES, true);
        program->sync_address = block ? block->data : NULL;
    }
    memcpy(request->answer, (const void *)&program->sync_address, sizeof program->sync_address);
    return program->sync_address ? ACL_SUCCESS : ACL_ERROR_RT_MEMORY_ALLOCATION;
}
