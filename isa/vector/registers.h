// Registers that only the vector calls use.
#pragma once

#include <stdint.h>

// Written by the scalar unit.
typedef struct {
    uint64_t copy_pad_bits;
} isa_vector_registers;

// Written by the vector pipe, as its instructions take effect.
typedef struct {
    uint64_t compare_mask[2];
} isa_vector_results;
