// The registers of one core.
#pragma once

#include "isa/architecture.h"
#include "isa/cube/registers.h"
#include "isa/vector/registers.h"

enum {
    ISA_CTRL_HF32 = 46,
    ISA_CTRL_HF32_TIES_TO_ZERO = 47,
    ISA_CTRL_KEEP_INF_NAN = 48,
    ISA_CTRL_MMAD_N_FIRST = 51,
    ISA_CTRL_SATURATE_INTEGERS = 53,
    ISA_CTRL_COUNTER_MASK = 56,
    ISA_CTRL_WRAP_CONVERSIONS = 59,
};

typedef enum { ISA_ATOMIC_NONE, ISA_ATOMIC_ADD, ISA_ATOMIC_MAX, ISA_ATOMIC_MIN } isa_atomic_op;

typedef struct {
    uint8_t op;     // isa_atomic_op
    uint8_t type;   // isa_type
    bool saturates; // in an instruction: CTRL[48] was clear
} isa_atomic_mode;

// Written by the scalar unit, in program order. An instruction copies what it needs when it is issued.
typedef struct {
    uint64_t ctrl;
    uint64_t mask[2]; // low word, high word
    isa_atomic_mode atomic;
    uint8_t chosen_atomic_op; // isa_atomic_op: it stays while the mode is off, and is a sum until it is set
    uint64_t store_atomic_config;
    uint64_t system_workspace;
    uint8_t hardware_flags[ISA_PIPE_COUNT][ISA_MEMORY_COUNT]; // by the pipe that sets: a bit for each id
    uint64_t ffts_base_address;
    uint64_t system_ticks;    // at 50 MHz
    uint64_t program_counter; // a number for the calling line: kernels are host code here
    uint64_t status;          // the units write it, as their instructions take effect: see status.h
    isa_vector_registers vector;
    isa_cube_registers cube;

    // Fixed for a block.
    const isa_architecture *architecture;
    isa_core_id core;
    uint64_t block_index, block_count, sub_block_count;
    uint64_t buffer_base; // the pointer to on-chip byte 0
} isa_registers;

// The mode that a store to GM takes when it is issued.
static inline isa_atomic_mode isa_atomic_mode_of(const isa_registers *registers)
{
    isa_atomic_mode mode = registers->atomic;
    mode.saturates = !(registers->ctrl >> ISA_CTRL_KEEP_INF_NAN & 1);
    return mode;
}

// Groups of registers, for the checker to tell state that a kernel set from state that it inherited.
typedef enum {
    ISA_STATE_MASK = 1 << 0,
    ISA_STATE_MASK_MODE = 1 << 1,
    ISA_STATE_MASK_CLOBBERED = 1 << 2, // only ever written: a count form left its count in the mask
    ISA_STATE_ATOMIC = 1 << 3,
    ISA_STATE_COPY_PAD = 1 << 4,
    ISA_STATE_FIXPIPE_ND = 1 << 5,
    ISA_STATE_FIXPIPE_SCALE = 1 << 6,
    ISA_STATE_FIXPIPE_CONFIG = 1 << 7,
    ISA_STATE_FMATRIX = 1 << 8,
    ISA_STATE_DEQ_SCALE = 1 << 9,
    ISA_STATE_FFTS_BASE = 1 << 10,
    ISA_STATE_HF32 = 1 << 11,
    ISA_STATE_LEAKY_SLOPE = 1 << 14,
    // These two are written by the vector pipe, not by the scalar unit.
    ISA_STATE_COMPARE_MASK = 1 << 12,
    ISA_STATE_VECTOR_RESULT = 1 << 13, // what a reduction, a compaction or a merge leaves for a getter
} isa_state;
