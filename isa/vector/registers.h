// Registers that only the vector calls use.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VECTOR_MAX_LANES = 128, VECTOR_VA_REGISTERS = 8, VECTOR_VA_ADDRESSES = 8, VECTOR_MERGE_LISTS = 4 };

// Written by the scalar unit.
typedef struct {
    uint64_t copy_pad_bits;
    uint64_t deq_scale;
    uint64_t deq_table; // a kernel's pointer, or 0 while the register holds a scale and not an address
    uint64_t va[VECTOR_VA_REGISTERS][VECTOR_VA_ADDRESSES]; // a kernel's pointers
    bool copy_pad_is_set;
} isa_vector_registers;

// Written by the vector pipe, as its instructions take effect.
typedef struct {
    uint8_t compare_mask[VECTOR_MAX_LANES]; // a byte for each bit
    uint8_t compare_tags[VECTOR_MAX_LANES];
    uint32_t extreme_bits, extreme_index;
    uint64_t kept_count;
    uint16_t merged_counts[VECTOR_MERGE_LISTS];
} isa_vector_results;
