#include "tests/vector/number_model.h"

bool is_real(isa_type type)
{
    return type == ISA_HALF || type == ISA_BFLOAT16 || type == ISA_FLOAT;
}

static bool is_unsigned(isa_type type)
{
    return type == ISA_UINT8 || type == ISA_UINT16 || type == ISA_UINT32;
}

static int fraction_bits(isa_type type)
{
    if (type == ISA_HALF) {
        return 10;
    }
    return type == ISA_BFLOAT16 ? 7 : 23;
}

static int bias(isa_type type)
{
    return type == ISA_HALF ? 15 : 127;
}

static uint64_t top_bit(isa_type type)
{
    return 1ULL << (bits_of(type) - 1);
}

static uint64_t all_bits(isa_type type)
{
    return 2 * top_bit(type) - 1;
}

static uint64_t infinity_bits(isa_type type)
{
    return (uint64_t)(2 * bias(type) + 1) << fraction_bits(type);
}

number value_of(uint64_t bits, isa_type type)
{
    uint64_t magnitude = bits & (top_bit(type) - 1);
    bool top = bits & top_bit(type);
    if (!is_real(type)) {
        return (number)magnitude + (number)top_bit(type) * (!top ? 0 : is_unsigned(type) ? 1 : -1);
    }
    uint64_t one = 1ULL << fraction_bits(type);
    int exponent = (int)(magnitude / one);
    double value =
        ldexp((double)(magnitude % one + (exponent ? one : 0)), MAX(exponent, 1) - bias(type) - fraction_bits(type));
    if (magnitude >= infinity_bits(type)) {
        value = magnitude > infinity_bits(type) ? NAN : INFINITY;
    }
    return top ? -value : value;
}

number whole(number value, rounding mode)
{
    switch (mode) {
    case TO_EVEN:
        return rintl(value);
    case TIES_AWAY:
        return roundl(value);
    case DOWNWARD:
        return floorl(value);
    case UPWARD:
        return ceill(value);
    case TO_ZERO:
        return truncl(value);
    default:
        return fmodl(floorl(value), 2) != 0 ? floorl(value) : ceill(value);
    }
}

uint64_t real_bits(number value, isa_type type, rounding mode)
{
    if (isnan(value)) {
        return top_bit(type) - 1;
    }
    uint64_t sign = signbit(value) ? top_bit(type) : 0;
    if (isinf(value) || value == 0) {
        return sign | (value == 0 ? 0 : infinity_bits(type));
    }
    int exponent = MAX(ilogbl(value), 1 - bias(type));
    uint64_t steps = (uint64_t)fabsl(whole(value * ldexp(1, fraction_bits(type) - exponent), mode));
    uint64_t magnitude = ((uint64_t)(exponent + bias(type) - 1) << fraction_bits(type)) + steps;
    bool may_overflow = mode == TO_EVEN || mode == TIES_AWAY || mode == (sign ? DOWNWARD : UPWARD);
    return sign | MIN(magnitude, infinity_bits(type) - !may_overflow);
}

number held_as(number value, isa_type type, bool saturates)
{
    number held = value_of(real_bits(value, type, TO_EVEN), type);
    if (!saturates || type == ISA_FLOAT || isfinite(held)) {
        return held;
    }
    return isnan(held) ? 0 : copysignl(value_of(infinity_bits(type) - 1, type), held);
}

uint64_t clamped_bits(number whole_value, isa_type type)
{
    number lowest = is_unsigned(type) ? 0 : -(number)top_bit(type);
    number highest = lowest + (number)all_bits(type);
    return isnan(whole_value) ? 0 : (uint64_t)(int64_t)CLAMP(whole_value, lowest, highest) & all_bits(type);
}

uint64_t wrapped_bits(number whole_value, isa_type type)
{
    number low = fmodl(whole_value, 0x1p64L);
    return (uint64_t)(low < 0 ? low + 0x1p64L : low) & all_bits(type);
}

uint64_t random_bits(GRand *random, isa_type type)
{
    uint32_t choice = g_rand_int(random);
    uint64_t noise = g_rand_int(random) * 0x9e3779b97f4a7c15ULL;
    uint64_t sign = choice & 16 ? top_bit(type) : 0;
    uint32_t detail = choice >> 8;
    if (choice % 16 < 3) {
        return noise >> (64 - bits_of(type));
    }
    if (!is_real(type)) {
        uint64_t limits[] = {0, 1, all_bits(type), top_bit(type), top_bit(type) - 1};
        // Clearing low bits makes ties for the conversions to real types.
        uint64_t some = noise >> (64 - bits_of(type)) >> detail % bits_of(type) & ~0ULL << (detail >> 8) % 12;
        return choice % 16 == 3 ? limits[detail % 5] : (sign ? -some : some) & all_bits(type);
    }
    if (choice % 16 == 3) {
        uint64_t specials[] = {0, 0, 1, infinity_bits(type) - 1, infinity_bits(type), infinity_bits(type) + 5};
        return sign | specials[detail % 6];
    }
    uint64_t fraction = noise >> (64 - fraction_bits(type)) & ~0ULL << (detail >> 8) % fraction_bits(type);
    return sign | (uint64_t)(bias(type) - 6 + detail % 16) << fraction_bits(type) | fraction;
}
