// Follows undefined bytes through copies and arithmetic, and reports those that reach the scalar code or are in an
// output when the launch ends. It needs no values.
#pragma once

#include "sim/check/gm_history.h"
#include "sim/check/repeats.h"

typedef struct definedness definedness;

// The numbered boxes of one core that were found defined, since the last time that any of its bytes became undefined.
typedef struct {
    bool of_memory[ISA_MEMORY_COUNT][MAX_REPEATS + 1]; // never true for NO_REPEAT
    bool has_any;
} defined_repeats;

definedness *definedness_create(const checker_setup *setup);
void definedness_destroy(definedness *bytes);

// It stays up to date.
const defined_repeats *definedness_known_repeats(const definedness *bytes, int core);

// On-chip memory holds nothing that a block may rely on.
void definedness_begin_block(definedness *bytes, int core);
// There is a touch and a number (see repeats.h) for each box of the footprint.
void definedness_follow(definedness *bytes, const isa_instruction *instruction, const touch *touches,
                        const uint8_t *numbers, int count);
void definedness_check_outputs(const definedness *bytes, const gm_history *history);
GArray *definedness_defined_ranges(const definedness *bytes, int tensor);
