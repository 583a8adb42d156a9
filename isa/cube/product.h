// The behaviour of mmad. Each sum adds its products in ascending k, floats with a fused multiply-add.
#pragma once

#include "isa/cube/cube.h"
#include "isa/cube/levels.h"

enum { CUBE_C, CUBE_A, CUBE_B, CUBE_BIAS };

typedef enum { CUBE_FROM_ZERO, CUBE_FROM_BIAS, CUBE_FROM_C } cube_start;
typedef enum { CUBE_FULL_FLOATS, CUBE_HF32_TIES_TO_EVEN, CUBE_HF32_TIES_TO_ZERO } cube_float_mode;

typedef struct {
    uint32_t m, k, n;
    uint32_t a_row_bytes, b_column_bytes; // the live bytes along k
    uint32_t a_block_step_bytes;          // along k: a fractal, or a block if m is 1
    uint32_t a_band_step_bytes;           // from one band of 16 rows to the next
    uint32_t b_block_step_bytes;
    uint32_t c_band_step_bytes; // from one band of 16 columns to the next
    isa_type type;
    cube_start start;
    cube_float_mode float_mode;
    bool sparse;
    bool saturates; // an infinite sum becomes the largest float, and NaN becomes 0
} cube_product;

static inline bool cube_product_is_integer(const cube_product *product)
{
    return product->type == ISA_INT8 || product->type == ISA_INT4;
}

static inline size_t cube_a_offset(const cube_product *product, size_t row, size_t block)
{
    return row / CUBE_SIDE * product->a_band_step_bytes + block * product->a_block_step_bytes +
           row % CUBE_SIDE * ISA_BLOCK_BYTES;
}

static inline size_t cube_b_offset(const cube_product *product, size_t column, size_t block)
{
    return block * product->b_block_step_bytes + column * ISA_BLOCK_BYTES;
}

extern const isa_behaviour cube_product_behaviour;

typedef void cube_multiplier(const isa_instruction *instruction, const isa_context *context);
cube_multiplier cube_multiply_portable, cube_multiply_avx2, cube_multiply_avx512;
