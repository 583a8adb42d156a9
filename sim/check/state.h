// The checker's state, which only checker.c and touches.c see.
#pragma once

#include "sim/check/chip_history.h"
#include "sim/check/definedness.h"
#include "sim/check/handoffs.h"
#include "sim/check/lists.h"
#include "sim/check/modes.h"
#include "sim/check/scalar_cache.h"

enum { KNOWN_INSTRUCTIONS = 256, MAX_KNOWN_TOUCHES = 4 };

typedef struct {
    uint8_t memory, number, strand;
    const repeat_caller *caller;
} known_touch;

// An instruction that touches only numbered boxes. Any other with the same `decoding` touches them in the same way.
typedef struct {
    uint32_t decoding;
    int count;
    known_touch touches[MAX_KNOWN_TOUCHES];
} known_instruction;

typedef struct {
    uint32_t block;
    chip_history *histories[ISA_MEMORY_COUNT]; // of each on-chip memory, once it is used
    const defined_repeats *known_defined;
    core_order order;
    core_modes modes;
    core_lists lists;
    memory_access first_estimate; // with no form if the core has run none
    memory_access last_gm_access;
    uint64_t last_wait_sequence;       // for another core
    touch last_stores[ISA_PIPE_COUNT]; // to GM, in this block; with no form if there is none
} checked_core;

struct checker {
    checker_setup setup;
    int core_count;
    checked_core *cores;
    sync_table syncs;
    handoffs *cross;
    signal_table *signals;
    GArray *suspects; // suspect_race
    gm_history *gm;
    scalar_cache *cache;
    definedness *defined;
    uint64_t stamp;
    repeat_table *repeats[ISA_MEMORY_COUNT];     // of each on-chip memory, once it is used
    known_instruction known[KNOWN_INSTRUCTIONS]; // by `decoding`, modulo their count
    // Of the current instruction.
    uint8_t numbers[ISA_MAX_BOXES]; // of the touches, as repeats
    touch touches[ISA_MAX_BOXES];
};

// Judges and records all that a data instruction or a scalar access touches.
void touches_execute(checker *check, checked_core *self, const viewpoint *view, const isa_instruction *instruction,
                     const isa_footprint *footprint);
