// Follows undefined bytes through copies and arithmetic, and reports those that reach the scalar code or are in an
// output when the launch ends. It needs no values.
#pragma once

#include "sim/check/gm_history.h"
#include "sim/check/repeats.h"

typedef struct definedness definedness;

definedness *definedness_create(const checker_setup *setup);
void definedness_destroy(definedness *bytes);

// On-chip memory holds nothing that a block may rely on.
void definedness_begin_block(definedness *bytes, int core);
// There is a touch and a number (see repeats.h) for each box of the footprint.
void definedness_follow(definedness *bytes, const isa_instruction *instruction, const touch *touches,
                        const uint8_t *numbers, int count);
void definedness_check_outputs(const definedness *bytes, const gm_history *history);
GArray *definedness_defined_ranges(const definedness *bytes, int tensor);
