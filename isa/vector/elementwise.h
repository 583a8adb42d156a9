// Calls that make each element of the target from the same lane of their sources.
#pragma once

#include "isa/vector/formula.h"

// The profile's rates, for a source of half and for the other types.
typedef struct {
    const char *half_rate, *rate;
} vector_cost;

extern const vector_cost vector_basic_cost;

typedef struct {
    const vector_cost *cost;
    uint8_t op;       // vector_op
    uint8_t rounding; // isa_rounding
    bool rounds_shift;
    bool negates_scalar;
} vector_elementwise;

#define ELEMENTWISE(op_, cost_, ...)                                                                                   \
    (&(const vector_elementwise){.op = VECTOR_##op_, .cost = &vector_##cost_##_cost, __VA_ARGS__})

bool vector_decode_elementwise(isa_instruction *instruction, isa_call *call);
// For a call that chooses its variant by an argument.
bool vector_decode_variant(isa_instruction *instruction, isa_call *call, const vector_elementwise *variant);
// Before it runs, adds the bits of the status register that it will raise. False if it is of another family.
bool vector_elementwise_status(const isa_instruction *instruction, uint64_t *status);
