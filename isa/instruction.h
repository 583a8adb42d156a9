// The instruction record. Each asc_* call becomes one (a `_sync` twin two), and everything downstream reads only these.
// A record is self-contained: it may be copied and take effect later, on another thread.
#pragma once

#include "isa/include/aicsim/scalar_work.h"
#include "isa/read_ahead.h"
#include "isa/registers.h"

#include <assert.h>

typedef struct isa_form isa_form;
typedef struct isa_behaviour isa_behaviour;
typedef struct isa_call isa_call;

typedef enum {
    ISA_BAD_RANGE,
    ISA_BAD_ALIGNMENT,
    ISA_BAD_OVERLAP, // operands of one instruction overlap in a way that the unit forbids
    ISA_BAD_FLAG,
    ISA_UNSUPPORTED,
    ISA_TRAPPED,
} isa_problem;

typedef enum {
    ISA_DATA,         // runs on `pipe`, with operands, work and a behaviour
    ISA_SCALAR,       // a register setter or getter, or only scalar work: `work.scalar_cycles` and `lead`
    ISA_SCALAR_LOAD,  // plain C access to UB or GM: operands[0] and `work.bytes`
    ISA_SCALAR_STORE, //
    ISA_SET_FLAG,     // on `pipe` = sync.source
    ISA_WAIT_FLAG,    // on `pipe` = sync.target
    ISA_BARRIER,      // on `pipe`
    ISA_BARRIER_ALL,  // the scalar unit waits until every pipe has drained
    ISA_DATA_BARRIER, // asc_sync_data_barrier
    ISA_CROSS_ARRIVE, // on `pipe`, with sync.mode and sync.id
    ISA_CROSS_WAIT,   // holds the scalar unit until counter sync.id is positive
    ISA_POLL, // the scalar code waits on `work.bytes` of GM at operands[0]; it has seen `signal`, unless that is 0
    ISA_CACHE_FLUSH, // the scalar cache: the line of operands[0], or every line if there is no operand
    ISA_BLOCK_END,   // the kernel returned; drains every pipe like ISA_BARRIER_ALL
} isa_kind;

typedef struct {
    uint8_t source, target; // isa_pipe
    uint8_t id;
    uint8_t mode;  // isa_cross_mode
    bool implied;  // part of a `_sync` twin or of asc_sync_mte2, so not a call of its own in the source
    bool inserted; // by the vendor's compiler
} isa_sync;

// The hand-overs of L0C, which are the instructions with a unit flag of 3, are numbered from 1 on each of M and FIX.
typedef struct {
    uint32_t number;  // its own, or 0
    uint32_t awaited; // the other pipe's that it waits for, or 0 if its pipe has waited for that one already
} isa_unit_handover;

typedef struct {
    uint8_t *data;    // host bytes at `address`; set before the behaviour runs
    uint64_t address; // an offset in the on-chip memory, or a device address in GM
    int32_t region;   // the tensor or named array that the pointer belongs to; set by the engine
    uint8_t memory;   // isa_memory
    uint8_t type;     // isa_type
    bool reads, writes;
    // How the vector unit walks this operand, in blocks, for bank conflicts. No blocks: it is not walked that way.
    uint8_t blocks_per_repeat;
    uint32_t block_stride, repeat_stride;
} isa_operand;

// What an instruction asks of its unit, in terms that no chip's rates enter.
typedef struct {
    const char *rate;       // a string literal that names the rate in the chip's profile, such as "vector_exp_fp32"
    uint64_t steps;         // how many times that rate applies: repeats, fractal products, fractals, blocks
    uint64_t bytes;         // payload moved or produced
    uint64_t flops;         // two for a multiply-add
    uint32_t scalar_cycles; // beyond the cost of issuing
    uint32_t nd_row_bytes;  // of a GM transfer that goes ND to NZ, or NZ to ND, row by row; otherwise 0
} isa_work;

// The scalar code that ran since the core's instruction before. Set by the engine.
typedef struct {
    uint32_t operations[AICSIM_OPERATION_COUNT];
    aicsim_step step;
} isa_lead;

enum { ISA_MAX_OPERANDS = 6, ISA_DETAIL_BYTES = 96 };

typedef struct {
    const isa_form *form; // NULL for scalar accesses, declared work and the end of a block
    uint32_t site;        // where the kernel issued it: see sim/diagnostics/sites.h
    uint8_t kind;         // isa_kind
    uint8_t pipe;         // isa_pipe
    uint8_t operand_count;
    // 2 or 3 on an mmad or a fixpipe that takes part. It covers the instruction's L0C footprint.
    uint8_t unit_flag;
    bool clears_unit_flags;
    uint8_t memories; // a bit for the isa_memory of each operand; set by the engine
    // Set by the engine, or 0. Instructions of one launch that have the same number are on the same kind of core, and
    // differ only in `lead`, `unit`, `signal`, their operands' `data`, and the `region` and `address` of one in GM.
    uint32_t decoding;
    uint16_t reads_state, writes_state; // isa_state bits
    isa_sync sync;
    // Who waits for whom. The engine works it out, and the checker and the clock follow.
    isa_cross_route route; // of an arrival
    isa_unit_handover unit;
    uint32_t signal;        // the number, from 1, of a small store to GM that another core may poll for
    bool auto_synced;       // a tensor call, for which the vendor's compiler inserts syncs
    isa_atomic_mode atomic; // on a write to GM

    bool makes_undefined; // it can write undefined bytes although all that it reads is defined
    bool needs_values;    // its footprint, or its returned value, depends on data
    bool picks_by_values; // which of its sources an element comes from, and so its tag, depends on data
    bool is_estimate;     // its results have only 8 good bits
    bool bypasses_cache;  // a scalar access that goes straight to GM
    bool chains_safely; // needs no barrier after an instruction of its pipe that wrote the same destination (big mmad)
    const isa_behaviour *behaviour;
    isa_work work;
    isa_lead lead;

    // Only the first `operand_count` are set. Pointer parameters come first, in the order of the call.
    isa_operand operands[ISA_MAX_OPERANDS];
    // The behaviour's own parameters, as a struct of its family. Not cleared before decoding.
    _Alignas(8) unsigned char detail[ISA_DETAIL_BYTES];
} isa_instruction;

static inline bool isa_uses_memory(const isa_instruction *instruction, isa_memory memory)
{
    return instruction->memories >> memory & 1;
}

// The pipe whose time it takes, which the clock and the timeline must agree on.
static inline isa_pipe isa_occupied_pipe(const isa_instruction *instruction)
{
    switch (instruction->kind) {
    case ISA_DATA:
    case ISA_SET_FLAG:
    case ISA_WAIT_FLAG:
    case ISA_BARRIER:
    case ISA_CROSS_ARRIVE:
        return instruction->pipe < ISA_PIPE_COUNT ? instruction->pipe : ISA_PIPE_S;
    default:
        return ISA_PIPE_S;
    }
}

// Bytes [start, start + run_bytes) for each start = operand address + offset + sum of i[d] * stride_bytes[d].
// Dimension 0 is the innermost. An unused dimension has a count of 1.
typedef struct {
    uint64_t offset_bytes;
    uint64_t run_bytes;
    uint64_t stride_bytes[3];
    uint32_t count[3];
    uint8_t operand;
    bool write;
} isa_box;

enum { ISA_MAX_BOXES = 512 };

// Exactly the bytes that an instruction touches. Masked lanes are not in it.
typedef struct {
    int box_count;
    isa_box boxes[ISA_MAX_BOXES];
} isa_footprint;

// Appends a box, unless it is empty, after folding contiguous dimensions into its run.
__attribute__((always_inline)) static inline void isa_footprint_add(isa_footprint *footprint, isa_box box)
{
    if (box.run_bytes == 0 || box.count[0] == 0 || box.count[1] == 0 || box.count[2] == 0) {
        return;
    }
    assert(footprint->box_count < ISA_MAX_BOXES);
    isa_box *folded = &footprint->boxes[footprint->box_count++];
    *folded = (isa_box){.offset_bytes = box.offset_bytes,
                        .run_bytes = box.run_bytes,
                        .count = {1, 1, 1},
                        .operand = box.operand,
                        .write = box.write};
    int kept = 0;
#pragma GCC unroll 3 // so that the box stays in registers
    for (int d = 0; d < 3; d++) {
        if (box.count[d] == 1) {
            continue;
        }
        if (kept == 0 && box.stride_bytes[d] == folded->run_bytes) {
            folded->run_bytes *= box.count[d];
        } else {
            folded->count[kept] = box.count[d];
            folded->stride_bytes[kept++] = box.stride_bytes[d];
        }
    }
}

// Appends `count` runs that are `stride_bytes` apart.
static inline void isa_footprint_add_rows(isa_footprint *footprint, int operand, bool write, uint64_t offset_bytes,
                                          uint64_t run_bytes, uint32_t count, uint64_t stride_bytes)
{
    isa_footprint_add(footprint, (isa_box){.offset_bytes = offset_bytes,
                                           .run_bytes = run_bytes,
                                           .stride_bytes = {stride_bytes},
                                           .count = {count, 1, 1},
                                           .operand = (uint8_t)operand,
                                           .write = write});
}

// One past the last byte, from the operand's address.
static inline uint64_t isa_box_end(const isa_box *box)
{
    uint64_t end = box->offset_bytes + box->run_bytes;
    for (int d = 0; d < 3; d++) {
        end += (box->count[d] - 1) * box->stride_bytes[d];
    }
    return end;
}

typedef enum { ISA_SIMD_PORTABLE, ISA_SIMD_AVX2, ISA_SIMD_AVX512 } isa_simd_level;

enum { ISA_SCRATCH_BYTES = 4 << 20, ISA_SPARSE_INDEX_BYTES = 16 << 10 };

// What a behaviour may use beside its operands.
typedef struct {
    isa_simd_level simd;
    uint8_t *scratch;            // ISA_SCRATCH_BYTES, 64-byte aligned, private to the running thread
    isa_vector_results *results; // of the instruction's core
    uint8_t *sparse_indices;     // ISA_SPARSE_INDEX_BYTES of the same core, which no kernel can address
    isa_read_ahead *ahead;       // or NULL
} isa_context;

// The best level of this processor, or a lower one named by AICSIM_SIMD (portable, avx2).
isa_simd_level isa_best_simd_level(void);

// Definedness is one tag byte for each data byte: 0 if defined, or else a tag that names where the undefined byte
// came from. An element made from several takes the largest of their tags, in each of its bytes.
typedef struct {
    uint8_t *tags[ISA_MAX_OPERANDS]; // laid out as each operand's `data`; valid over the footprint
    uint8_t own_tag;                 // for the undefined bytes that this instruction makes
    bool lacks_values;               // so the context's compare register and the operands' `data` say nothing
} isa_shadow;

typedef struct {
    isa_problem problem;
    const char *message; // NULL if nothing is wrong
} isa_fault;

struct isa_behaviour {
    // Appends to an empty footprint. It reads `data` only if the instruction `needs_values`, and then only after the
    // bounds of `index_footprint` have passed.
    void (*footprint)(const isa_instruction *instruction, isa_footprint *footprint);
    // Only for `needs_values`: the part of the footprint that is known without data.
    void (*index_footprint)(const isa_instruction *instruction, isa_footprint *footprint);
    // Runs only after the footprint has passed the bounds check, and touches no operand byte outside it.
    void (*execute)(const isa_instruction *instruction, const isa_context *context);
    // Sets the tags of every byte written. Not called when all that is read is defined, unless `makes_undefined`.
    void (*propagate)(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context);
    // Optional: the rules that only the operands' `data` can break. Called before `execute`.
    isa_fault (*judge_values)(const isa_instruction *instruction, const isa_footprint *footprint);
    // In place of the rest, for a call that is a scalar load or store. `bytes` are those of its operand, up to date.
    void (*access)(const isa_instruction *instruction, isa_call *call, uint8_t *bytes);
};
