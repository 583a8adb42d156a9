// Which instructions of a launch each store to GM depends on, found from their footprints alone. It may name more
// than a store needs, and never fewer.
#pragma once

#include "sim/values/gm_reach.h"

#include <glib.h>

typedef struct dataflow dataflow;

// Bytes that one instruction wrote.
typedef struct {
    isa_box box; // its offset is an address
    gm_reach reach;
    // A hash of all the instructions that led to them: their lines, sizes, strides and addresses on the chip, but not
    // their addresses in GM. So the full tiles of a kernel are of a few kinds, and each tail is of another.
    uint64_t kind;
    uint32_t step; // the instruction, in the order of effects
    int core;
    bool is_atomic;
} written_bytes;

dataflow *dataflow_create(void);
void dataflow_destroy(dataflow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dataflow, dataflow_destroy)

// For each instruction that touches memory, when it takes effect.
void dataflow_record(dataflow *flow, int core, uint64_t sequence, const isa_instruction *instruction,
                     const isa_footprint *footprint);
// False if it gave up, because following this kernel would take more than a little time and memory for each
// instruction.
bool dataflow_is_whole(const dataflow *flow);
// A compare under a mask keeps the other lanes of the compare register, and those are not followed. If this is true, a
// sample can be wrong where the whole is right.
bool dataflow_may_lack_sources(const dataflow *flow);
// The written_bytes of a tensor, oldest first. Those that a later store has covered may be left out.
const GArray *dataflow_stores(dataflow *flow, int tensor);

// Asks for the values that those bytes of a tensor hold at the end of the launch.
void dataflow_ask(dataflow *flow, int tensor, const written_bytes *bytes);
// Finds all that they depend on, and gives its share of the instructions.
double dataflow_find_needed(dataflow *flow);
bool dataflow_is_needed(const dataflow *flow, int core, uint64_t sequence);

static inline uint64_t kind_with(uint64_t kind, uint64_t word)
{
    kind = (kind ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return kind ^ (kind >> 29);
}

// With its sizes and strides, but not its address.
uint64_t kind_with_shape(uint64_t kind, const isa_box *box);
