// Arithmetic on a tensor and a scalar. The overloads with a U serve tensors of a TensorTrait.
#pragma once

#include "ascendc/vector/forms.h"

namespace aicsim::vector
{

struct add_scalar : forms<add_scalar> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Adds takes half, float, int16_t or int32_t");
        asc_add_scalar(dst, rest...);
    }
};

struct multiply_scalar : forms<multiply_scalar> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Muls takes half, float, int16_t or int32_t");
        asc_mul_scalar(dst, rest...);
    }
};

struct maximum_scalar : forms<maximum_scalar> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Maxs takes half, float, int16_t or int32_t");
        asc_max_scalar(dst, rest...);
    }
};

struct minimum_scalar : forms<minimum_scalar> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_number<T>, "Mins takes half, float, int16_t or int32_t");
        asc_min_scalar(dst, rest...);
    }
};

struct leaky_relu : forms<leaky_relu> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "LeakyRelu takes half or float");
        asc_leakyrelu(dst, rest...);
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T, bool isSetMask = true>
AICSIM_CALL void Adds(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, int64_t count)
{
    aicsim::vector::add_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Adds(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::add_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Adds(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::add_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Adds(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::add_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Muls(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, int64_t count)
{
    aicsim::vector::multiply_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Muls(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::multiply_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Muls(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::multiply_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Muls(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::multiply_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Maxs(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, int64_t count)
{
    aicsim::vector::maximum_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Maxs(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::maximum_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Maxs(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::maximum_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Maxs(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::maximum_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Mins(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, int64_t count)
{
    aicsim::vector::minimum_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Mins(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::minimum_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Mins(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::minimum_scalar::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void Mins(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::minimum_scalar::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void LeakyRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, int64_t count)
{
    aicsim::vector::leaky_relu::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void LeakyRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue,
                           aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::leaky_relu::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void LeakyRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::leaky_relu::by_count_or_mask<isSetMask>(count, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true, aicsim::vector::if_element<T, U> = true>
AICSIM_CALL void LeakyRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src, const U &scalarValue,
                           aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::leaky_relu::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

} // namespace AscendC
