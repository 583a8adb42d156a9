// GM: the tensors of a case, or the allocations of a program. It lasts from one launch to the next.
#pragma once

#include "isa/instruction.h"
#include "sim/diagnostics/regions.h"

// What undefined bytes hold, on chip and in GM: a NaN in every float type, so that nothing passes by being zero.
enum { POISON_BYTE = 0xff };

typedef enum { GM_READ, GM_WRITE, GM_ATOMIC, GM_USE_COUNT } gm_use;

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
} gm_allocation;

typedef struct global_memory global_memory;

global_memory *gm_create(void);
void gm_destroy(global_memory *memory);

// NULL if the host has no room. Device addresses depend only on the order and sizes of the allocations.
gm_allocation *gm_allocate(global_memory *memory, const char *name, uint64_t size_bytes);
// Its addresses are not used again, so a later access is still put down to it.
void gm_free(gm_allocation *allocation);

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
