// The operands of calls.cpp, as the tests hold them.
#pragma once

#include "tests/cpp/vector/rows.h"

#include "tests/cpp/math/calls.h"

typedef struct {
    uint8_t x[OPERAND_BYTES], y[OPERAND_BYTES], z[OPERAND_BYTES];
} stage;

// Runs with no inserted syncs, so a call must bring its own.
cJSON *stage_run(stage *operands, struct order asked);
void stage_run_clean(stage *operands, struct order asked);
// Sets every element to a seeded whole number from `least` to `most`.
void fill_whole(uint8_t *bytes, isa_type type, int least, int most);
