// Compares, which give a bit for each element, in UB or in the compare register.
#pragma once

#include "ascendc/vector/steps.h"

namespace AscendC
{
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
}

namespace aicsim::vector
{

using AscendC::CMPMODE;

template <class... Arguments> AICSIM_CALL void compare_tensors(CMPMODE mode, Arguments... arguments)
{
    switch (mode) {
    case CMPMODE::LT:
        return asc_lt(arguments...);
    case CMPMODE::GT:
        return asc_gt(arguments...);
    case CMPMODE::EQ:
        return asc_eq(arguments...);
    case CMPMODE::LE:
        return asc_le(arguments...);
    case CMPMODE::GE:
        return asc_ge(arguments...);
    case CMPMODE::NE:
        return asc_ne(arguments...);
    }
}

template <class... Arguments> AICSIM_CALL void compare_with_scalar(CMPMODE mode, Arguments... arguments)
{
    switch (mode) {
    case CMPMODE::LT:
        return asc_lt_scalar(arguments...);
    case CMPMODE::GT:
        return asc_gt_scalar(arguments...);
    case CMPMODE::EQ:
        return asc_eq_scalar(arguments...);
    case CMPMODE::LE:
        return asc_le_scalar(arguments...);
    case CMPMODE::GE:
        return asc_ge_scalar(arguments...);
    case CMPMODE::NE:
        return asc_ne_scalar(arguments...);
    }
}

// Into UB. `src1` is a tensor's pointer or a scalar. The instruction takes whole repeats, and no notice of the mask.
struct compare : forms<compare> {
    template <class T, class Second, class... Fields>
    AICSIM_CALL static void issue(void *dst, T *src0, Second src1, CMPMODE mode, Fields... fields)
    {
        static_assert(is_one_of<T, half, float, int32_t>,
                      "Compare and Compares (CompareScalar) take half, float or int32_t");
        if (is_same<T, int32_t> && mode != CMPMODE::EQ) {
            aicsim_stop("unsupported", "compare", "Cast the integers to float first",
                        "arch 2201 compares int32_t only with CMPMODE::EQ");
        }
        if constexpr (is_real<T> && is_same<Second, T *>) {
            compare_tensors(mode, (uint8_t *)dst, src0, src1, fields...);
        } else if constexpr (is_real<T>) {
            compare_with_scalar(mode, (uint8_t *)dst, src0, src1, fields...);
        } else if constexpr (is_same<Second, T *>) {
            asc_eq((uint8_t *)dst, src0, src1, fields...);
        } else {
            asc_eq_scalar((uint8_t *)dst, src0, src1, fields...);
        }
    }

    template <class T, class Second>
    AICSIM_CALL static void whole_repeats(void *dst, T *src0, Second src1, CMPMODE mode, uint32_t count)
    {
        constexpr int64_t lanes = per_repeat<T>;
        if (on_vector_core() && count % lanes != 0) {
            aicsim_warn("range", "compare-count", "round the count up, and make the buffers that long",
                        "a compare takes whole repeats of %d elements, so the last %d of these %u are not compared",
                        int(lanes), int(count % lanes), count);
        }
        for (int64_t first = 0; first < count / lanes; first += BATCH_REPEATS) {
            int64_t repeats = min(BATCH_REPEATS, count / lanes - first);
            uint8_t *bits = (uint8_t *)dst + first * lanes / 8;
            if constexpr (is_same<Second, T *>) {
                by_repeat<false>(0, repeats, BinaryRepeatParams(), bits, src0 + first * lanes, src1 + first * lanes,
                                 mode);
            } else {
                by_repeat<false>(0, repeats, UnaryRepeatParams(), bits, src0 + first * lanes, src1, mode);
            }
        }
    }
};

struct compare_to_register : forms<compare_to_register> {
    template <class T, class... Rest> AICSIM_CALL static void issue(CMPMODE mode, T *src0, Rest... rest)
    {
        static_assert(is_real<T>, "Compare into the compare register takes half or float");
        compare_tensors(mode, src0, rest...);
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T, class U>
AICSIM_CALL void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                         CMPMODE cmpMode, uint32_t count)
{
    aicsim::vector::compare::whole_repeats(aicsim::pointer(dst), aicsim::pointer(src0), aicsim::pointer(src1), cmpMode,
                                           count);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                         CMPMODE cmpMode, aicsim::lane_mask mask, int64_t repeatTime,
                         const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::compare::by_repeat<false>(mask, repeatTime, repeatParams, dst, src0, src1, cmpMode);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode,
                         aicsim::lane_mask mask, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::compare_to_register::by_repeat<isSetMask>(mask, 1, repeatParams, cmpMode, src0, src1);
}

template <class T, class U>
AICSIM_CALL void Compares(const LocalTensor<U> &dst, const LocalTensor<T> &src0, T src1Scalar, CMPMODE cmpMode,
                          uint32_t count)
{
    aicsim::vector::compare::whole_repeats(aicsim::pointer(dst), aicsim::pointer(src0), src1Scalar, cmpMode, count);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void Compares(const LocalTensor<U> &dst, const LocalTensor<T> &src0, T src1Scalar, CMPMODE cmpMode,
                          aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::compare::by_repeat<false>(mask, repeatTime, repeatParams, dst, src0, src1Scalar, cmpMode);
}

// The old name of Compares.
template <class T, class U>
AICSIM_CALL void CompareScalar(const LocalTensor<U> &dst, const LocalTensor<T> &src0, T src1Scalar, CMPMODE cmpMode,
                               uint32_t count)
{
    aicsim::vector::compare::whole_repeats(aicsim::pointer(dst), aicsim::pointer(src0), src1Scalar, cmpMode, count);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void CompareScalar(const LocalTensor<U> &dst, const LocalTensor<T> &src0, T src1Scalar, CMPMODE cmpMode,
                               aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::compare::by_repeat<false>(mask, repeatTime, repeatParams, dst, src0, src1Scalar, cmpMode);
}

template <class T> AICSIM_CALL void GetCmpMask(const LocalTensor<T> &dst)
{
    if (aicsim::vector::on_vector_core()) {
        asc_get_cmp_mask(aicsim::pointer(dst));
    }
}

template <class T> AICSIM_CALL void SetCmpMask(const LocalTensor<T> &src)
{
    if (aicsim::vector::on_vector_core()) {
        asc_set_cmp_mask(aicsim::pointer(src));
    }
}

} // namespace AscendC
