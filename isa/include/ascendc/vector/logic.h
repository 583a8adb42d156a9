// Bitwise logic and shifts.
#pragma once

#include "ascendc/vector/forms.h"

namespace aicsim::vector
{

// A count form also takes 32-bit integers, but its count is still of 16-bit elements.
template <class T, class... Fields>
constexpr bool is_bitwise = is_integer<T> && (sizeof(T) == 2 || sizeof...(Fields) == 1);

struct bitwise_and : forms<bitwise_and> {
    template <class T, class... Fields> AICSIM_CALL static void issue(T *dst, T *src0, T *src1, Fields... fields)
    {
        static_assert(is_bitwise<T, Fields...>,
                      "And takes int16_t or uint16_t, and with a count also int32_t or uint32_t");
        asc_and((uint16_t *)dst, (uint16_t *)src0, (uint16_t *)src1, fields...);
    }
};

struct bitwise_or : forms<bitwise_or> {
    template <class T, class... Fields> AICSIM_CALL static void issue(T *dst, T *src0, T *src1, Fields... fields)
    {
        static_assert(is_bitwise<T, Fields...>,
                      "Or takes int16_t or uint16_t, and with a count also int32_t or uint32_t");
        asc_or((uint16_t *)dst, (uint16_t *)src0, (uint16_t *)src1, fields...);
    }
};

struct bitwise_not : forms<bitwise_not> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_one_of<T, int16_t, uint16_t>, "Not takes int16_t or uint16_t");
        asc_not(dst, rest...);
    }
};

struct shift_left : forms<shift_left> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_integer<T>, "ShiftLeft takes int16_t, uint16_t, int32_t or uint32_t");
        asc_shiftleft(dst, rest...);
    }
};

struct shift_right : forms<shift_right> {
    template <class T, class... Fields>
    AICSIM_CALL static void issue(T *dst, T *src, T distance, bool rounds, Fields... fields)
    {
        static_assert(is_integer<T>, "ShiftRight takes int16_t, uint16_t, int32_t or uint32_t");
        if constexpr (is_one_of<T, int16_t, int32_t>) {
            if (rounds) {
                asc_shiftright_round(dst, src, distance, fields...);
                return;
            }
        }
        asc_shiftright(dst, src, distance, fields...);
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T>
AICSIM_CALL void And(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::bitwise_and::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void And(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::bitwise_and::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void Or(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::bitwise_or::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Or(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                    aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::bitwise_or::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T> AICSIM_CALL void Not(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::bitwise_not::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Not(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                     const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::bitwise_not::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void ShiftLeft(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, int64_t count)
{
    aicsim::vector::shift_left::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void ShiftLeft(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue,
                           aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::shift_left::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void ShiftLeft(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::shift_left::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void ShiftLeft(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue,
                           aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::shift_left::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, int64_t count)
{
    aicsim::vector::shift_right::by_count_or_mask<isSetMask>(count, dst, src, scalarValue, false);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue,
                            aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams,
                            bool roundEn = false)
{
    aicsim::vector::shift_right::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue, roundEn);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::shift_right::by_count_or_mask<isSetMask>(count, dst, src, scalarValue, false);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue,
                            aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams,
                            bool roundEn = false)
{
    aicsim::vector::shift_right::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue, roundEn);
}

} // namespace AscendC
