#include "isa/numbers.h"

#include <math.h>

typedef struct {
    int exponent_bits, fraction_bits;
} real_format;

static real_format format_of(isa_type type)
{
    switch (type) {
    case ISA_HALF:
        return (real_format){5, 10};
    case ISA_BFLOAT16:
        return (real_format){8, 7};
    default:
        return (real_format){8, 23};
    }
}

// Whether a magnitude that was cut to `kept` must grow by one. `lost` holds the bits cut off, at its top.
static bool rounds_outward(uint64_t kept, uint64_t lost, bool negative, isa_rounding rounding)
{
    const uint64_t tie = UINT64_C(1) << 63;
    switch (rounding) {
    case ISA_ROUND_EVEN:
        return lost > tie || (lost == tie && (kept & 1));
    case ISA_ROUND_AWAY:
        return lost >= tie;
    case ISA_ROUND_DOWN:
        return lost && negative;
    case ISA_ROUND_UP:
        return lost && !negative;
    case ISA_ROUND_ODD:
        return lost && !(kept & 1);
    default:
        return false;
    }
}

// Encodes significand * 2^exponent.
static uint32_t encode(bool negative, uint64_t significand, int exponent, real_format format, isa_rounding rounding)
{
    uint32_t sign = (uint32_t)negative << (format.exponent_bits + format.fraction_bits);
    if (significand == 0) {
        return sign;
    }
    int leading_zeros = __builtin_clzll(significand);
    significand <<= leading_zeros;
    int biased = exponent + 63 - leading_zeros + (1 << (format.exponent_bits - 1)) - 1;
    int cut = 63 - format.fraction_bits + (biased < 1 ? 1 - biased : 0);
    uint64_t kept = cut < 64 ? significand >> cut : 0;
    uint64_t lost = cut <= 64 ? significand << (64 - cut) : 1;
    // The leading bit adds one to the exponent field, and so does a carry out of the fraction.
    uint64_t magnitude = kept + ((uint64_t)(biased < 1 ? 0 : biased - 1) << format.fraction_bits);
    uint64_t infinity = ((UINT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits;
    if (magnitude >= infinity) {
        magnitude = infinity - 1;
        lost = UINT64_MAX;
    }
    return sign | (uint32_t)(magnitude + rounds_outward(magnitude, lost, negative, rounding));
}

static uint32_t encode_special(float special, isa_type type)
{
    if (type == ISA_FLOAT) {
        return isa_float_bits(special);
    }
    return type == ISA_HALF ? isa_float_to_half(special) : isa_float_to_bfloat16(special);
}

uint32_t isa_round_real(double value, isa_type type, isa_rounding rounding)
{
    if (!isfinite(value)) {
        return encode_special((float)value, type);
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7ff);
    uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1);
    if (biased == 0) {
        return encode(signbit(value), fraction, -1074, format_of(type), rounding);
    }
    return encode(signbit(value), fraction | UINT64_C(1) << 52, biased - 1075, format_of(type), rounding);
}

uint32_t isa_round_integer(int64_t value, isa_type type, isa_rounding rounding)
{
    return encode(value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0, format_of(type), rounding);
}

double isa_round_to_whole(double value, isa_rounding rounding)
{
    if (!(fabs(value) < 0x1p52)) {
        return value;
    }
    uint64_t kept = (uint64_t)fabs(value);
    double fraction = fabs(value) - (double)kept;
    uint64_t lost = (uint64_t)(fraction * 0x1p63) << 1;
    if (fraction > 0 && lost == 0) {
        lost = 1;
    }
    return copysign((double)(kept + rounds_outward(kept, lost, signbit(value), rounding)), value);
}

float isa_real_value(uint32_t bits, isa_type type)
{
    if (type == ISA_FLOAT) {
        return isa_float_from_bits(bits);
    }
    return type == ISA_HALF ? isa_half_to_float(bits) : isa_bfloat16_to_float(bits);
}

static bool is_unsigned(isa_type type)
{
    return type == ISA_UINT8 || type == ISA_UINT16 || type == ISA_UINT32 || type == ISA_UINT64;
}

int64_t isa_integer_value(uint64_t bits, isa_type type)
{
    unsigned spare = 64 - isa_type_bits(type);
    return is_unsigned(type) ? (int64_t)(bits << spare >> spare) : (int64_t)(bits << spare) >> spare;
}

int64_t isa_clamp_integer(int64_t value, isa_type type)
{
    unsigned magnitude_bits = is_unsigned(type) ? isa_type_bits(type) : isa_type_bits(type) - 1;
    int64_t highest = (int64_t)(UINT64_MAX >> (64 - magnitude_bits));
    int64_t lowest = is_unsigned(type) ? 0 : -highest - 1;
    if (value > highest) {
        return highest;
    }
    return value < lowest ? lowest : value;
}

int64_t isa_clamp_whole(double whole, isa_type type)
{
    if (isnan(whole)) {
        return 0;
    }
    if (whole >= 0x1p63) {
        return isa_clamp_integer(INT64_MAX, type);
    }
    return isa_clamp_integer(whole < -0x1p63 ? INT64_MIN : (int64_t)whole, type);
}
