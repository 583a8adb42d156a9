#include "sim/engine/global_memory.h"

#include "sim/engine/address_space.h"

#include <glib.h>
#include <string.h>
#include <sys/mman.h>

struct global_memory {
    GPtrArray *allocations; // ascending by host pointer, and by device address
    uint64_t next_pointer, next_address;
};

struct gm_unfilled {
    const global_memory *memory;
    int number;
    gm_filler *fill;
    void *context;
    unsigned page_shift;
    uint64_t empty_count;
    bool is_filled[]; // for each page
};

// The wide gap takes in any 32-bit offset, of either sign. Addresses would run out if every allocation had it.
#define WIDE_GAP_BYTES (UINT64_C(16) << 30)
#define NARROW_GAP_BYTES (UINT64_C(4) << 20)
#define FIRST_DEVICE_ADDRESS (UINT64_C(1) << 32)
enum { WIDE_GAP_COUNT = 1024, DEVICE_ALIGNMENT_BYTES = 512 };

static uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static void destroy_allocation(void *item)
{
    gm_allocation *allocation = item;
    gm_free(allocation);
    g_free((char *)allocation->region.name);
    g_free(allocation);
}

global_memory *gm_create(void)
{
    global_memory *memory = g_new(global_memory, 1);
    *memory = (global_memory){g_ptr_array_new_with_free_func(destroy_allocation), ADDRESS_SPACE_GM_BEGIN,
                              FIRST_DEVICE_ADDRESS};
    return memory;
}

void gm_destroy(global_memory *memory)
{
    if (memory) {
        g_ptr_array_unref(memory->allocations);
        g_free(memory);
    }
}

gm_allocation *gm_allocate(global_memory *memory, const char *name, uint64_t size_bytes)
{
    uint64_t gap_bytes = memory->allocations->len < WIDE_GAP_COUNT ? WIDE_GAP_BYTES : NARROW_GAP_BYTES;
    uint64_t padded_bytes = region_padded_bytes(&(region){.size_bytes = size_bytes});
    uint8_t *data = address_space_claim(round_up(memory->next_pointer, gap_bytes) + gap_bytes, gap_bytes,
                                        ADDRESS_SPACE_LOCAL_BEGIN - WIDE_GAP_BYTES, padded_bytes);
    if (!data) {
        return NULL;
    }
    memset(data + size_bytes, POISON_BYTE, padded_bytes - size_bytes);
    madvise(data, size_bytes, MADV_HUGEPAGE);
    gm_allocation *allocation = g_new(gm_allocation, 1);
    *allocation = (gm_allocation){.region = {.name = g_strdup(name),
                                             .memory = ISA_GM,
                                             .address = memory->next_address,
                                             .size_bytes = size_bytes,
                                             .cores = ISA_ANY_CORE,
                                             .element_bytes = 1},
                                  .data = data};
    memory->next_pointer = (uintptr_t)data + padded_bytes;
    memory->next_address += round_up(MAX(size_bytes, 1), DEVICE_ALIGNMENT_BYTES);
    g_ptr_array_add(memory->allocations, allocation);
    return allocation;
}

void gm_free(gm_allocation *allocation)
{
    if (!allocation->freed) {
        munmap(allocation->data, region_padded_bytes(&allocation->region));
        g_clear_pointer(&allocation->unfilled, g_free);
        allocation->freed = true;
    }
}

void gm_fill_on_touch(global_memory *memory, int number, uint64_t page_bytes, gm_filler *fill, void *context)
{
    gm_allocation *allocation = gm_at(memory, number);
    uint64_t size_bytes = allocation->region.size_bytes;
    if (size_bytes == 0) {
        return;
    }
    unsigned page_shift = g_bit_storage(page_bytes - 1);
    uint64_t page_count = ((size_bytes - 1) >> page_shift) + 1;
    allocation->unfilled = g_malloc0(sizeof *allocation->unfilled + page_count * sizeof(bool));
    *allocation->unfilled = (struct gm_unfilled){memory, number, fill, context, page_shift, page_count};
    if (page_bytes < GM_LARGE_PAGE_BYTES) {
        madvise(allocation->data, size_bytes, MADV_NOHUGEPAGE);
    }
}

void gm_fill_range(gm_allocation *allocation, uint64_t begin_byte, uint64_t end_byte)
{
    struct gm_unfilled *pages = allocation->unfilled;
    uint64_t size_bytes = allocation->region.size_bytes;
    end_byte = MIN(end_byte, size_bytes);
    if (!pages || begin_byte >= end_byte) {
        return;
    }
    unsigned shift = pages->page_shift;
    for (uint64_t page = begin_byte >> shift; page << shift < end_byte; page++) {
        if (!pages->is_filled[page]) {
            pages->is_filled[page] = true;
            pages->empty_count--;
            pages->fill(pages->context, pages->memory, pages->number, page << shift,
                        MIN((page + 1) << shift, size_bytes));
        }
    }
    if (pages->empty_count == 0) {
        g_clear_pointer(&allocation->unfilled, g_free);
    }
}

void gm_fill_box(gm_allocation *allocation, uint64_t begin_byte, const isa_box *box)
{
    // Runs that are at most a page apart leave out no page between them.
    bool is_dense = box->stride_bytes[0] <= UINT64_C(1) << allocation->unfilled->page_shift;
    uint32_t run_count = is_dense ? 1 : box->count[0];
    uint64_t run_bytes = box->run_bytes + (is_dense ? (box->count[0] - 1) * box->stride_bytes[0] : 0);
    for (uint64_t outer = 0; outer < box->count[2]; outer++) {
        for (uint64_t middle = 0; middle < box->count[1]; middle++) {
            uint64_t start = begin_byte + outer * box->stride_bytes[2] + middle * box->stride_bytes[1];
            for (uint32_t inner = 0; inner < run_count; inner++, start += box->stride_bytes[0]) {
                gm_fill_range(allocation, start, start + run_bytes);
            }
        }
    }
}

static void set_bits(uint64_t *bits, uint64_t begin, uint64_t end)
{
    while (begin < end) {
        uint64_t count = MIN(end - begin, 64 - begin % 64);
        bits[begin / 64] |= UINT64_MAX >> (64 - count) << begin % 64;
        begin += count;
    }
}

void gm_note_use(gm_allocation *allocation, gm_use use, uint64_t begin_byte, const isa_box *box)
{
    uint64_t size_bytes = allocation->region.size_bytes;
    if (!allocation->used[use]) {
        allocation->used[use] = g_new0(uint64_t, size_bytes / 64 + 1);
    }
    for (uint64_t outer = 0; outer < box->count[2]; outer++) {
        for (uint64_t middle = 0; middle < box->count[1]; middle++) {
            uint64_t start = begin_byte + outer * box->stride_bytes[2] + middle * box->stride_bytes[1];
            for (uint32_t inner = 0; inner < box->count[0]; inner++, start += box->stride_bytes[0]) {
                set_bits(allocation->used[use], start, MIN(start + box->run_bytes, size_bytes));
            }
        }
    }
}

bool gm_add_constant(global_memory *memory, const char *name, const void *constant, uint64_t size_bytes)
{
    if (gm_pointer_to_copy(memory, (uintptr_t)constant) != (uintptr_t)constant) {
        return true;
    }
    gm_allocation *allocation = gm_allocate(memory, name, size_bytes);
    if (allocation) {
        memcpy(allocation->data, constant, size_bytes);
        allocation->constant = constant;
        allocation->region.starts_defined = true;
    }
    return allocation != NULL;
}

uint64_t gm_pointer_to_copy(const global_memory *memory, uint64_t pointer)
{
    for (int number = 0; pointer >= ADDRESS_SPACE_END && number < gm_count(memory); number++) {
        const gm_allocation *allocation = gm_at(memory, number);
        uint64_t offset_bytes = pointer - (uintptr_t)allocation->constant;
        if (allocation->constant && offset_bytes < allocation->region.size_bytes) {
            return (uintptr_t)allocation->data + offset_bytes;
        }
    }
    return pointer;
}

gm_allocation *gm_find(const global_memory *memory, uint64_t pointer)
{
    if (pointer < ADDRESS_SPACE_GM_BEGIN || pointer >= memory->next_pointer + WIDE_GAP_BYTES ||
        memory->allocations->len == 0) {
        return NULL;
    }
    int low = 0;
    int high = gm_count(memory) - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        const gm_allocation *below = gm_at(memory, middle);
        uint64_t below_end = (uintptr_t)below->data + below->region.size_bytes;
        if (pointer < (below_end + (uintptr_t)gm_at(memory, middle + 1)->data) / 2) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return gm_at(memory, low);
}

int gm_count(const global_memory *memory)
{
    return (int)memory->allocations->len;
}

gm_allocation *gm_at(const global_memory *memory, int number)
{
    return memory->allocations->pdata[number];
}
