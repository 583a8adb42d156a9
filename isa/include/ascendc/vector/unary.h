// Functions of one tensor.
#pragma once

#include "ascendc/vector/forms.h"

namespace aicsim::vector
{

struct absolute : forms<absolute> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "Abs takes half or float");
        asc_abs(dst, rest...);
    }
};

struct relu : forms<relu> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_one_of<T, half, float, int32_t>, "Relu takes half, float or int32_t");
        asc_relu(dst, rest...);
    }
};

struct exponential : forms<exponential> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "Exp takes half or float");
        asc_exp(dst, rest...);
    }
};

struct logarithm : forms<logarithm> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "Ln takes half or float");
        asc_log(dst, rest...);
    }
};

struct square_root : forms<square_root> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "Sqrt takes half or float");
        asc_sqrt(dst, rest...);
    }
};

struct reciprocal_root : forms<reciprocal_root> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "Rsqrt takes half or float");
        asc_rsqrt(dst, rest...);
    }
};

struct reciprocal : forms<reciprocal> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "Reciprocal takes half or float");
        asc_rcp(dst, rest...);
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T> AICSIM_CALL void Abs(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::absolute::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Abs(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                     const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::absolute::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

template <class T> AICSIM_CALL void Relu(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::relu::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Relu(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                      const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::relu::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

template <class T> AICSIM_CALL void Exp(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::exponential::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Exp(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                     const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::exponential::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

template <class T> AICSIM_CALL void Ln(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::logarithm::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Ln(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                    const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::logarithm::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

template <class T> AICSIM_CALL void Sqrt(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::square_root::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Sqrt(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                      const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::square_root::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

template <class T> AICSIM_CALL void Rsqrt(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::reciprocal_root::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Rsqrt(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                       const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::reciprocal_root::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

template <class T> AICSIM_CALL void Reciprocal(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t count)
{
    aicsim::vector::reciprocal::by_count(count, dst, src);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Reciprocal(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask,
                            int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::reciprocal::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src);
}

} // namespace AscendC
