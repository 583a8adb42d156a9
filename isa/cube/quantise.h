// What the fixpipe does to each sum on its way out of L0C: ReLU, scaling and narrowing.
#pragma once

#include "isa/cube/cube.h"
#include "isa/cube/levels.h"

typedef enum {
    CUBE_KEEP,
    CUBE_CAST_TO_HALF,
    CUBE_CAST_TO_BFLOAT16,
    CUBE_SCALE_TO_HALF,
    CUBE_SCALE_TO_BYTE,
    CUBE_SHIFT_TO_INT16,
} cube_narrowing;

typedef struct {
    cube_narrowing narrowing;
    bool integer_sums;
    bool relu;
    bool leaks;     // a negative sum is multiplied by its column's slope, in place of its scale
    bool saturates; // a cast gives the largest finite value for infinity, and 0 for NaN
} cube_conversion;

// The top 19 bits of a scale word's low half are a float.
static inline uint32_t cube_scale_factor_bits(uint64_t scale)
{
    return (uint32_t)scale & ~UINT32_C(0x1fff);
}

// Its factor is 0 or a normal number.
static inline bool cube_scale_is_allowed(uint64_t scale)
{
    uint32_t magnitude = cube_scale_factor_bits(scale) & INT32_MAX;
    return magnitude == 0 || (magnitude >= 0x00800000 && magnitude < 0x7f800000);
}

typedef struct {
    uint64_t scales[CUBE_SIDE];
    uint32_t slopes[CUBE_SIDE]; // floats, cut as a scale's factor is
} cube_columns;

// Converts `rows` contiguous rows of 16 sums into rows `target_step_bytes` apart.
typedef void cube_converter(const cube_conversion *conversion, const cube_columns *factors, uint8_t *target,
                            size_t target_step_bytes, const uint8_t *sums, size_t rows);
cube_converter cube_convert_portable, cube_convert_avx2, cube_convert_avx512;
