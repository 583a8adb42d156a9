// Conversions between types.
#pragma once

#include "ascendc/round_mode.h"
#include "ascendc/vector/forms.h"

namespace aicsim::vector
{

using AscendC::RoundMode;

// Each pair of types that can lose precision has five instructions, whose names differ in a suffix.
#define AICSIM_ISSUE_ROUNDED(stem)                                                                                     \
    switch (mode) {                                                                                                    \
    case RoundMode::CAST_RINT:                                                                                         \
        stem##_rn(arguments...);                                                                                       \
        return true;                                                                                                   \
    case RoundMode::CAST_FLOOR:                                                                                        \
        stem##_rd(arguments...);                                                                                       \
        return true;                                                                                                   \
    case RoundMode::CAST_CEIL:                                                                                         \
        stem##_ru(arguments...);                                                                                       \
        return true;                                                                                                   \
    case RoundMode::CAST_ROUND:                                                                                        \
        stem##_rna(arguments...);                                                                                      \
        return true;                                                                                                   \
    case RoundMode::CAST_TRUNC:                                                                                        \
        stem##_rz(arguments...);                                                                                       \
        return true;                                                                                                   \
    default:                                                                                                           \
        return false;                                                                                                  \
    }

// Both give false, having issued nothing, where the chip has no such instruction.
template <class Pair, class... Arguments> AICSIM_CALL bool convert_rounded(RoundMode mode, Arguments... arguments)
{
    if constexpr (is_same<Pair, from_to<float, half>>) {
        if (mode == RoundMode::CAST_ODD) {
            asc_float2half_ro(arguments...);
            return true;
        }
        AICSIM_ISSUE_ROUNDED(asc_float2half)
    } else if constexpr (is_same<Pair, from_to<float, bfloat16_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_float2bfloat16)
    } else if constexpr (is_same<Pair, from_to<float, float>>) {
        AICSIM_ISSUE_ROUNDED(asc_float2float)
    } else if constexpr (is_same<Pair, from_to<float, int16_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_float2int16)
    } else if constexpr (is_same<Pair, from_to<float, int32_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_float2int32)
    } else if constexpr (is_same<Pair, from_to<float, int64_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_float2int64)
    } else if constexpr (is_same<Pair, from_to<half, int4b_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_half2int4)
    } else if constexpr (is_same<Pair, from_to<half, int8_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_half2int8)
    } else if constexpr (is_same<Pair, from_to<half, uint8_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_half2uint8)
    } else if constexpr (is_same<Pair, from_to<half, int16_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_half2int16)
    } else if constexpr (is_same<Pair, from_to<half, int32_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_half2int32)
    } else if constexpr (is_same<Pair, from_to<bfloat16_t, int32_t>>) {
        AICSIM_ISSUE_ROUNDED(asc_bfloat162int32)
    } else if constexpr (is_same<Pair, from_to<int16_t, half>>) {
        AICSIM_ISSUE_ROUNDED(asc_int162half)
    } else if constexpr (is_same<Pair, from_to<int32_t, float>>) {
        AICSIM_ISSUE_ROUNDED(asc_int322float)
    } else if constexpr (is_same<Pair, from_to<int64_t, float>>) {
        AICSIM_ISSUE_ROUNDED(asc_int642float)
    }
    return false;
}

#undef AICSIM_ISSUE_ROUNDED

template <class Pair, class... Arguments> AICSIM_CALL bool convert_plainly(Arguments... arguments)
{
    if constexpr (is_same<Pair, from_to<float, half>>) {
        asc_float2half(arguments...);
    } else if constexpr (is_same<Pair, from_to<half, float>>) {
        asc_half2float(arguments...);
    } else if constexpr (is_same<Pair, from_to<half, int4b_t>>) {
        asc_half2int4(arguments...);
    } else if constexpr (is_same<Pair, from_to<half, int8_t>>) {
        asc_half2int8(arguments...);
    } else if constexpr (is_same<Pair, from_to<half, uint8_t>>) {
        asc_half2uint8(arguments...);
    } else if constexpr (is_same<Pair, from_to<bfloat16_t, float>>) {
        asc_bfloat162float(arguments...);
    } else if constexpr (is_same<Pair, from_to<int4b_t, half>>) {
        asc_int42half(arguments...);
    } else if constexpr (is_same<Pair, from_to<int8_t, half>>) {
        asc_int82half(arguments...);
    } else if constexpr (is_same<Pair, from_to<uint8_t, half>>) {
        asc_uint82half(arguments...);
    } else if constexpr (is_same<Pair, from_to<int16_t, half>>) {
        asc_int162half(arguments...);
    } else if constexpr (is_same<Pair, from_to<int16_t, float>>) {
        asc_int162float(arguments...);
    } else if constexpr (is_same<Pair, from_to<int32_t, float>>) {
        asc_int322float(arguments...);
    } else if constexpr (is_same<Pair, from_to<int32_t, int16_t>>) {
        asc_int322int16(arguments...);
    } else if constexpr (is_same<Pair, from_to<int32_t, int64_t>>) {
        asc_int322int64(arguments...);
    } else if constexpr (is_same<Pair, from_to<int64_t, int32_t>>) {
        asc_int642int32(arguments...);
    } else {
        return false;
    }
    return true;
}

// By aicsim_type_code.
constexpr const char *TYPE_NAMES[] = {"this type", "int4b_t",    "int8_t",   "uint8_t", "int16_t",
                                      "uint16_t",  "int32_t",    "uint32_t", "int64_t", "uint64_t",
                                      "half",      "bfloat16_t", "float",    "double"};
constexpr const char *ROUND_MODE_NAMES[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                            "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

// The vendor compiles a Cast between any two types, and kernels keep such calls in branches that they never take. So a
// missing conversion is a fault only once it runs.
struct cast : forms<cast> {
    template <class T, class U, class... Fields>
    AICSIM_CALL static void issue(T *dst, U *src, RoundMode mode, Fields... fields)
    {
        using pair = from_to<U, T>;
        if constexpr (is_same<pair, from_to<int32_t, half>>) {
            asc_deq_int322half(dst, src, fields...); // in every mode
        } else if (mode == RoundMode::CAST_NONE ? !convert_plainly<pair>(dst, src, fields...)
                                                : !convert_rounded<pair>(mode, dst, src, fields...)) {
            aicsim_stop("unsupported", "cast",
                        "a conversion that is exact takes CAST_NONE, and one that rounds takes CAST_RINT. "
                        "docs/calls/vector.md lists the pairs of types; others go through half or float",
                        "Cast: arch 2201 has no conversion from %s to %s with %s, so a card would not write dst",
                        TYPE_NAMES[aicsim_pointee_code<U *>], TYPE_NAMES[aicsim_pointee_code<T *>],
                        ROUND_MODE_NAMES[(unsigned)mode % 8]);
        }
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T, class U>
AICSIM_CALL void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, int64_t count)
{
    aicsim::vector::cast::by_count(count, dst, src, roundMode);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, aicsim::lane_mask mask,
                      int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::cast::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, roundMode);
}

} // namespace AscendC
