// Number formats: half and bfloat16 as their bits, and rounding in each of the machine's modes.
#pragma once

#include "isa/machine.h"

#include <string.h>

typedef enum {
    ISA_ROUND_EVEN, // to nearest, ties to even: `_rn`
    ISA_ROUND_AWAY, // to nearest, ties away from zero: `_rna`
    ISA_ROUND_DOWN, // `_rd`
    ISA_ROUND_UP,   // `_ru`
    ISA_ROUND_ZERO, // `_rz`
    ISA_ROUND_ODD,  // `_ro`
} isa_rounding;

static inline uint32_t isa_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float isa_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Exact. A NaN keeps its payload and comes out quiet, as with the F16C instructions.
static inline float isa_half_to_float(uint16_t half)
{
    uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    uint32_t magnitude = half & 0x7fff;
    if (magnitude >= 0x7c00) {
        return isa_float_from_bits(sign | 0x7f800000 | magnitude << 13 | (magnitude > 0x7c00 ? 0x400000 : 0));
    }
    if (magnitude < 0x400) {
        return isa_float_from_bits(sign | isa_float_bits((float)magnitude * 0x1p-24F));
    }
    return isa_float_from_bits(sign | ((magnitude << 13) + (112U << 23)));
}

static inline float isa_bfloat16_to_float(uint16_t bfloat16)
{
    return isa_float_from_bits((uint32_t)bfloat16 << 16);
}

// Ties to even, with the bits that the F16C instructions give.
static inline uint16_t isa_float_to_half(float value)
{
    uint32_t sign = isa_float_bits(value) >> 16 & 0x8000;
    uint32_t magnitude = isa_float_bits(value) & 0x7fffffff;
    if (magnitude > 0x7f800000) {
        return sign | 0x7e00 | (magnitude >> 13 & 0x3ff);
    }
    if (magnitude >= 0x47800000) {
        return sign | 0x7c00;
    }
    if (magnitude < 0x38800000) {
        // Adding 0.5 leaves the subnormal half, rounded, in the low bits.
        return sign | (isa_float_bits(isa_float_from_bits(magnitude) + 0.5F) - isa_float_bits(0.5F));
    }
    return sign | (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
}

// Ties to even. A NaN keeps the top of its payload and comes out quiet.
static inline uint16_t isa_float_to_bfloat16(float value)
{
    uint32_t bits = isa_float_bits(value);
    if ((bits & 0x7fffffff) > 0x7f800000) {
        return bits >> 16 | 0x40;
    }
    return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

// With CTRL[48] clear, a half or bfloat16 result has the largest finite value for infinity, and zero for NaN.
static inline uint16_t isa_saturate_half(uint16_t half)
{
    unsigned magnitude = half & 0x7fff;
    if (magnitude > 0x7c00) {
        return 0;
    }
    return magnitude == 0x7c00 ? half - 1 : half;
}

static inline uint16_t isa_saturate_bfloat16(uint16_t bfloat16)
{
    unsigned magnitude = bfloat16 & 0x7fff;
    if (magnitude > 0x7f80) {
        return 0;
    }
    return magnitude == 0x7f80 ? bfloat16 - 1 : bfloat16;
}

// The bits of `value` rounded once to `type`: half, bfloat16 or float.
uint32_t isa_round_real(double value, isa_type type, isa_rounding rounding);
uint32_t isa_round_integer(int64_t value, isa_type type, isa_rounding rounding);
// A whole number; infinities and NaNs pass through.
double isa_round_to_whole(double value, isa_rounding rounding);

// The value of the low bits of `bits`, read as half, bfloat16 or float.
float isa_real_value(uint32_t bits, isa_type type);
// The value of the low bits of `bits`, read as an integer type.
int64_t isa_integer_value(uint64_t bits, isa_type type);
// The nearest value that an integer type of up to 32 bits, or int64_t, holds.
int64_t isa_clamp_integer(int64_t value, isa_type type);
// The same for a whole number. NaN gives 0.
int64_t isa_clamp_whole(double whole, isa_type type);

static inline bool isa_is_real(isa_type type)
{
    return type >= ISA_HALF;
}

// Unlike fmaxf and fminf, these return a NaN operand (the first, if both are), and order -0 below +0.
static inline float isa_maximum(float a, float b)
{
    if (a == b) {
        return isa_float_from_bits(isa_float_bits(a) & isa_float_bits(b));
    }
    return __builtin_isnan(a) || a > b ? a : b;
}

static inline float isa_minimum(float a, float b)
{
    if (a == b) {
        return isa_float_from_bits(isa_float_bits(a) | isa_float_bits(b));
    }
    return __builtin_isnan(a) || a < b ? a : b;
}

// The one NaN that arithmetic gives. The host's own choice depends on the order in which a compiler puts operands.
enum { ISA_FLOAT_NAN_BITS = 0x7fffffff };

static inline float isa_canonical(float value)
{
    return __builtin_isnan(value) ? isa_float_from_bits(ISA_FLOAT_NAN_BITS) : value;
}
