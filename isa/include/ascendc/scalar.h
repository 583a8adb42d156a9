// Work on single numbers: bits, conversions, limits and rounding up.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/round_mode.h"
#include "ascendc/std/type_traits.h"

namespace aicsim
{

// Beyond the range it saturates, and NaN gives 0.
template <AscendC::RoundMode mode> inline int32_t round_to_int32(float value)
{
    using AscendC::RoundMode;
    if (value != value) {
        return 0;
    }
    if (value >= 0x1p31F || value <= -0x1p31F) {
        return value > 0 ? INT32_MAX : INT32_MIN;
    }
    int32_t whole = (int32_t)value;
    float rest = __builtin_fabsf(value - (float)whole);
    bool goes_outward = false;
    if constexpr (mode == RoundMode::CAST_FLOOR) {
        goes_outward = rest > 0 && value < 0;
    } else if constexpr (mode == RoundMode::CAST_CEIL) {
        goes_outward = rest > 0 && value > 0;
    } else if constexpr (mode == RoundMode::CAST_ROUND) {
        goes_outward = rest >= 0.5F;
    } else {
        static_assert(mode == RoundMode::CAST_RINT,
                      "a float becomes an int32_t by CAST_ROUND, CAST_CEIL, CAST_FLOOR or CAST_RINT");
        goes_outward = rest > 0.5F || (rest == 0.5F && whole % 2 != 0);
    }
    int32_t outward = value < 0 ? -1 : 1;
    return goes_outward ? whole + outward : whole;
}

// Of the two halves round an inexact value, the one whose last bit is set.
inline half round_to_odd_half(float value)
{
    half nearest = (half)value;
    uint16_t bits = __builtin_bit_cast(uint16_t, nearest);
    if (value == value && (float)nearest != value && bits % 2 == 0) {
        bits += __builtin_fabsf((float)nearest) > __builtin_fabsf(value) ? -1 : 1;
    }
    return __builtin_bit_cast(half, bits);
}

template <class T> using bits_type = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;

template <class T> constexpr int fraction_bits = 23;
template <> inline constexpr int fraction_bits<half> = 10;
template <> inline constexpr int fraction_bits<bfloat16_t> = 7;

template <class T> class float_limits
{
    static constexpr uint32_t sign = 1U << (bits_of<T> - 1), least_normal = 1U << fraction_bits<T>;
    static constexpr uint32_t infinity = sign - least_normal;

    static constexpr T with_bits(uint32_t bits)
    {
        return __builtin_bit_cast(T, (bits_type<T>)bits);
    }

  public:
    static constexpr T Max()
    {
        return with_bits(infinity - 1);
    }
    static constexpr T Lowest()
    {
        return with_bits(sign | (infinity - 1));
    }
    static constexpr T Min()
    {
        return with_bits(least_normal);
    }
    static constexpr T DeNormMin()
    {
        return with_bits(1);
    }
    static constexpr T Infinity()
    {
        return with_bits(infinity);
    }
    static constexpr T NegativeInfinity()
    {
        return with_bits(sign | infinity);
    }
    static constexpr T QuietNaN()
    {
        return with_bits(infinity | least_normal / 2);
    }
    static constexpr T SignalingNaN()
    {
        return with_bits(infinity | least_normal / 4);
    }
};

template <class T> struct integer_limits {
    static constexpr T Max()
    {
        return (T)(UINT64_MAX >> (64 - bits_of<T> + std::is_signed_v<T>));
    }
    static constexpr T Lowest()
    {
        return (T)~Max();
    }
    static constexpr T Min()
    {
        return Lowest();
    }
};

} // namespace aicsim

namespace AscendC
{

template <class T>
struct NumericLimits : Std::conditional_t<Std::is_integral_v<T>, aicsim::integer_limits<T>, aicsim::float_limits<T>> {
};

template <int countValue> AICSIM_CALL int64_t GetBitCount(uint64_t valueIn)
{
    static_assert(countValue == 0 || countValue == 1, "GetBitCount counts 0s or 1s");
    return countValue ? asc_popc(valueIn) : asc_zero_bits_cnt(valueIn);
}

template <int countValue> AICSIM_CALL int64_t GetSFFValue(uint64_t valueIn)
{
    static_assert(countValue == 0 || countValue == 1, "GetSFFValue finds a 0 or a 1");
    return countValue ? asc_ffs(valueIn) : asc_ffz(valueIn);
}

AICSIM_CALL int64_t CountLeadingZero(uint64_t valueIn)
{
    return asc_clz(valueIn);
}

AICSIM_CALL int64_t CountBitsCntSameAsSignBit(int64_t valueIn)
{
    return asc_sflbits(valueIn);
}

template <class T, class U, RoundMode roundMode> AICSIM_CALL U Cast(T valueIn)
{
    static_assert(aicsim::is_same<T, float> && aicsim::is_one_of<U, half, int32_t>,
                  "a scalar Cast makes a float into a half or an int32_t");
    if constexpr (aicsim::is_same<U, half>) {
        static_assert(roundMode == RoundMode::CAST_ODD, "a float becomes a half by CAST_ODD");
        return aicsim::round_to_odd_half(valueIn);
    } else {
        return aicsim::round_to_int32<roundMode>(valueIn);
    }
}

AICSIM_CALL bfloat16_t Cast(const float &fVal)
{
    return fVal;
}

AICSIM_CALL float Cast(const bfloat16_t &bVal)
{
    return bVal;
}

template <class T, class U = Std::conditional_t<sizeof(T) == 8, uint64_t, aicsim::bits_type<T>>>
AICSIM_CALL U GetScalarBitcodeValue(T scalarValue)
{
    U bits = 0;
    __builtin_memcpy(&bits, &scalarValue, sizeof(T) < sizeof(U) ? sizeof(T) : sizeof(U));
    return bits;
}

AICSIM_CALL constexpr int32_t CeilDivision(int32_t num1, int32_t num2)
{
    return num2 == 0 ? 0 : (num1 + num2 - 1) / num2;
}

// Kernels often have functions of these names too, so only the vendor's parameter types leave a call unambiguous.
AICSIM_CALL constexpr uint32_t ConstCeil(uint32_t a, uint32_t b)
{
    return DivCeil(a, b);
}

AICSIM_CALL uint32_t Ceil(uint32_t a, uint32_t b)
{
    return DivCeil(a, b);
}

template <class T> AICSIM_CALL T Ceil(T num1, T num2)
{
    return (num1 + num2 - 1) / num2;
}

AICSIM_CALL uint16_t CeilDiv(uint16_t num1, uint16_t num2)
{
    return DivCeil(num1, num2);
}

AICSIM_CALL uint16_t CeilAlign(uint16_t num1, uint16_t num2)
{
    return AlignUp(num1, num2);
}

template <class T> AICSIM_CALL T CeilAlign(T num1, T num2)
{
    return Ceil(num1, num2) * num2;
}

// The older spellings.
template <int countValue> AICSIM_CALL int64_t ScalarGetCountOfValue(uint64_t valueIn)
{
    return GetBitCount<countValue>(valueIn);
}

template <int countValue> AICSIM_CALL int64_t ScalarGetSFFValue(uint64_t valueIn)
{
    return GetSFFValue<countValue>(valueIn);
}

AICSIM_CALL int64_t ScalarCountLeadingZero(uint64_t valueIn)
{
    return CountLeadingZero(valueIn);
}

template <class T, class U, RoundMode roundMode> AICSIM_CALL U ScalarCast(T valueIn)
{
    return Cast<T, U, roundMode>(valueIn);
}

AICSIM_CALL float ToFloat(const bfloat16_t &bVal)
{
    return bVal;
}

AICSIM_CALL bfloat16_t ToBfloat16(const float &fVal)
{
    return fVal;
}

} // namespace AscendC
