// GM: the tensors of a case, or the allocations of a program. It lasts from one launch to the next.
#pragma once

#include "isa/instruction.h"
#include "sim/diagnostics/regions.h"

// What undefined bytes hold, on chip and in GM: a NaN in every float type, so that nothing passes by being zero.
enum { POISON_BYTE = 0xff };

typedef enum { GM_READ, GM_WRITE, GM_ATOMIC, GM_USE_COUNT } gm_use;

typedef struct global_memory global_memory;
// Writes the initial contents of bytes [begin_byte, end_byte) of the allocation with that number.
typedef void gm_filler(void *context, const global_memory *memory, int number, uint64_t begin_byte, uint64_t end_byte);

typedef struct {
    region region;        // its owner sets `starts_defined`, `is_output`, `bypasses_l2` and `element_bytes`
    uint8_t *data;        // the pointer that kernels get; untouched zeros at first
    const void *constant; // in the kernel, if this is the copy of a table that it defines
    bool freed;
    bool written; // by some launch
    int position; // in the region table of the running launch
    // If its owner asks: for each use, a bit for each byte. The first such use allocates them, and the owner frees
    // them.
    bool notes_uses;
    uint64_t *used[GM_USE_COUNT];
    struct gm_unfilled *unfilled; // NULL once every page has its initial contents
} gm_allocation;

global_memory *gm_create(void);
void gm_destroy(global_memory *memory);

// NULL if the host has no room. Device addresses depend only on the order and sizes of the allocations.
gm_allocation *gm_allocate(global_memory *memory, const char *name, uint64_t size_bytes);
// Its addresses are not used again, so a later access is still put down to it.
void gm_free(gm_allocation *allocation);

// A page of these sizes is what the host gives at a touch. Large ones are cheaper by the byte.
enum { GM_SMALL_PAGE_BYTES = 4 << 10, GM_LARGE_PAGE_BYTES = 2 << 20 };

// Leaves each page of an allocation empty until something needs it. `page_bytes` is rounded up to a power of two.
void gm_fill_on_touch(global_memory *memory, int number, uint64_t page_bytes, gm_filler *fill, void *context);
// Whoever touches `data` calls this first.
void gm_fill_range(gm_allocation *allocation, uint64_t begin_byte, uint64_t end_byte);
// The same for a box that starts at `begin_byte`, in an allocation that is still `unfilled`.
void gm_fill_box(gm_allocation *allocation, uint64_t begin_byte, const isa_box *box);

// The box starts at `begin_byte`. Padding is left out.
void gm_note_use(gm_allocation *allocation, gm_use use, uint64_t begin_byte, const isa_box *box);

// Copies a kernel's table of constants into GM, unless it is there already. False if the host has no room.
bool gm_add_constant(global_memory *memory, const char *name, const void *constant, uint64_t size_bytes);
// For a pointer into such a table, the one into its copy. Any other comes back as it is.
uint64_t gm_pointer_to_copy(const global_memory *memory, uint64_t pointer);

// The allocation that a pointer was derived from, even if it points outside it. NULL if it is no GM pointer.
gm_allocation *gm_find(const global_memory *memory, uint64_t pointer);
int gm_count(const global_memory *memory); // the freed ones too
gm_allocation *gm_at(const global_memory *memory, int number);
