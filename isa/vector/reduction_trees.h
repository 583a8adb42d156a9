// The behaviour of a reduction: each group of lanes is folded as a tree over neighbours.
#pragma once

#include "isa/vector/formula.h"

typedef enum { OVER_PAIRS, OVER_BLOCKS, OVER_REPEATS } reduction_scope;
typedef enum { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX } result_order; // as in Order_t

typedef struct {
    uint8_t op;          // vector_op
    uint8_t scope;       // reduction_scope
    uint8_t order;       // result_order
    bool to_accumulator; // and not to the target
} reduction;

typedef struct {
    vector_walk walk;
    vector_formula formula;
    reduction kind;
} reduction_detail;

// The second leaves its sum in the accumulator.
extern const isa_behaviour vector_reduction_behaviour, vector_accumulation_behaviour;
