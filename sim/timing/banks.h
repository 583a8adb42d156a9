// UB bank conflicts of the vector unit. Transfers, which also use the banks, are not counted.
#pragma once

#include "isa/instruction.h"
#include "sim/timing/constants.h"

// A kernel that walks all of UB in small tiles has several hundred patterns.
enum { BANK_MEMO_SIZE = 8192 };

// Loops repeat a few address patterns, so answers are kept by a hash of the pattern.
typedef struct {
    uint64_t groups, blocks_per_row; // a row is one bank of every group
    double turnaround_cycles;
    uint64_t keys[BANK_MEMO_SIZE];
    double cycles[BANK_MEMO_SIZE];
} bank_memo;

void bank_memo_init(bank_memo *memo, const timing_constants *constants);
// The mean cycles of a repeat that would take `repeat_cycles` without conflicts.
double bank_repeat_cycles(bank_memo *memo, const isa_instruction *instruction, double repeat_cycles);
