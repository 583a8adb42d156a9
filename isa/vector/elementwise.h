// Calls that make each element of the target from the same lane of their sources.
#pragma once

#include "isa/vector/formula.h"

typedef struct {
    uint8_t op;       // vector_op
    uint8_t rounding; // isa_rounding
    bool negates_scalar;
} vector_elementwise;

#define ELEMENTWISE_ROWS(name_, mnemonic_, shape_, types_, ...)                                                        \
    VECTOR_ROWS(name_, mnemonic_, shape_, types_, vector_decode_elementwise,                                           \
                (&(const vector_elementwise){.op = __VA_ARGS__}))

bool vector_decode_elementwise(isa_instruction *instruction, isa_call *call);
