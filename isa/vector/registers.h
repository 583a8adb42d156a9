// Registers that only the vector calls use.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VECTOR_MAX_LANES = 128, VECTOR_VA_REGISTERS = 8, VECTOR_VA_ADDRESSES = 8, VECTOR_MERGE_LISTS = 4 };

// After set_deqscale of an integer, the register holds whatever its reader takes it for.
typedef enum { VECTOR_DEQ_UNSET, VECTOR_DEQ_HALF, VECTOR_DEQ_WORD, VECTOR_DEQ_TABLE, VECTOR_DEQ_RAW } vector_deq_kind;

// Written by the scalar unit.
typedef struct {
    uint64_t copy_pad_bits;
    uint64_t deq_scale;                                    // for a table, a kernel's pointer to it over 32
    uint64_t va[VECTOR_VA_REGISTERS][VECTOR_VA_ADDRESSES]; // a kernel's pointers
    uint8_t va_set;                                        // a bit for each register
    uint8_t deq_kind;                                      // vector_deq_kind
    bool copy_pad_is_set;
    // Of the last maximum or minimum over repeats.
    uint8_t extreme_type; // isa_type
    bool extreme_is_strided;
} isa_vector_registers;

// Written by the vector pipe, as its instructions take effect.
typedef struct {
    uint8_t compare_mask[VECTOR_MAX_LANES]; // a byte for each bit
    uint8_t compare_tags[VECTOR_MAX_LANES];
    uint32_t extreme_bits, extreme_index;
    uint32_t sum_bits;
    uint64_t kept_count;
    uint16_t merged_counts[VECTOR_MERGE_LISTS];
} isa_vector_results;
