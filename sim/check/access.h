// One instruction's read or write of one box.
#pragma once

#include "isa/table.h"
#include "sim/check/box.h"

// A strand is a stream of accesses that end in order: one for each pipe, and these two.
enum {
    // Scalar loads, and scalar accesses to GM. They are over before the next instruction is issued, unlike a scalar
    // store to UB, which is on PIPE_S and needs a flag.
    STRAND_ISSUE = ISA_PIPE_COUNT,
    // A fixpipe's reads of L0C. A unit flag tells that they are over, but not that its stores are.
    STRAND_FIX_READ,
    STRAND_COUNT,
};

typedef struct {
    uint64_t sequence;    // on its core
    uint64_t stamp;       // among all the instructions of the launch, in the order in which they took effect
    const isa_form *form; // NULL for the scalar code
    uint32_t site, block;
    int32_t region; // or -1
    int16_t core;
    uint16_t racer_distance; // in sequence, to the first access of its program that raced with it; 0 if none is known
    uint8_t racer_strand;
    uint8_t strand;
    uint8_t memory; // isa_memory
    bool write;
    bool is_long : 1; // a vector instruction of so many repeats that some hold it to need no barrier after it
    bool auto_synced : 1;
    isa_atomic_mode atomic;
} memory_access;

typedef struct {
    byte_box box;
    memory_access by;
} touch;

static inline isa_pipe access_pipe(const memory_access *by)
{
    if (by->strand < ISA_PIPE_COUNT) {
        return (isa_pipe)by->strand;
    }
    return by->strand == STRAND_ISSUE ? ISA_PIPE_S : ISA_PIPE_FIX;
}

// Equal for accesses of one strand that both read, both write, or both update in one atomic mode.
static inline uint32_t access_use(const memory_access *by)
{
    return by->strand | (by->write ? 1U << 8 : 0) | by->atomic.op << 16 | by->atomic.type << 24;
}

// Whether both come from one block's program on one core.
static inline bool access_same_program(const memory_access *left, const memory_access *right)
{
    return left->core == right->core && left->block == right->block;
}
