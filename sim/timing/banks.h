// UB bank conflicts of the vector unit. Transfers, which also use the banks, are not counted.
#pragma once

#include "sim/timing/constants.h"
#include "sim/timing/totals.h"

// A kernel that walks all of UB in small tiles has several hundred patterns.
enum { BANK_MEMO_SIZE = 8192 };

// Loops repeat a few address patterns, so answers are kept by a hash of the pattern.
typedef struct {
    bank_layout layout;
    uint64_t keys[BANK_MEMO_SIZE];
    double cycles[BANK_MEMO_SIZE];
} bank_memo;

void bank_memo_init(bank_memo *memo, const timing_constants *constants);
// Keeps only the operands that walk the banks.
bank_walk bank_walk_of(const isa_instruction *instruction, double repeat_cycles);
// The mean cycles of a repeat, with its conflicts.
double bank_walk_cycles(const bank_layout *layout, const bank_walk *walk);
// The same for an instruction whose repeats would take `repeat_cycles` without conflicts.
double bank_repeat_cycles(bank_memo *memo, const isa_instruction *instruction, double repeat_cycles);
