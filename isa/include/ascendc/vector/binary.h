// Arithmetic on two tensors.
#pragma once

#include "ascendc/vector/forms.h"

namespace aicsim::vector
{

struct add : forms<add> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Add takes half, float, int16_t or int32_t");
        asc_add(dst, rest...);
    }
};

struct subtract : forms<subtract> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Sub takes half, float, int16_t or int32_t");
        asc_sub(dst, rest...);
    }
};

struct multiply : forms<multiply> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Mul takes half, float, int16_t or int32_t");
        asc_mul(dst, rest...);
    }
};

struct divide : forms<divide> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "Div takes half or float");
        asc_div(dst, rest...);
    }
};

struct maximum : forms<maximum> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Max takes half, float, int16_t or int32_t");
        asc_max(dst, rest...);
    }
};

struct minimum : forms<minimum> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Min takes half, float, int16_t or int32_t");
        asc_min(dst, rest...);
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T>
AICSIM_CALL void Add(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::add::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Add(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::add::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void Sub(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::subtract::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Sub(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::subtract::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void Mul(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::multiply::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Mul(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::multiply::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void Div(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::divide::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Div(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::divide::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void Max(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::maximum::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Max(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::maximum::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void Min(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count)
{
    aicsim::vector::minimum::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Min(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                     aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::minimum::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

} // namespace AscendC
