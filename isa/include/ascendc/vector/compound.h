// Two operations in one instruction.
#pragma once

#include "ascendc/vector/forms.h"

namespace aicsim::vector
{

struct add_relu : forms<add_relu> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_one_of<T, half, float, int16_t>, "AddRelu takes half, float or int16_t");
        asc_add_relu(dst, rest...);
    }
};

struct subtract_relu : forms<subtract_relu> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_one_of<T, half, float, int16_t>, "SubRelu takes half, float or int16_t");
        asc_sub_relu(dst, rest...);
    }
};

struct add_relu_cast : forms<add_relu_cast> {
    template <class T, class U, class... Rest> AICSIM_CALL static void issue(T *dst, U *src, Rest... rest)
    {
        static_assert(is_one_of<from_to<U, T>, from_to<half, int8_t>, from_to<float, half>, from_to<int16_t, int8_t>>,
                      "AddReluCast takes half to int8_t, float to half, or int16_t to int8_t");
        asc_add_relu(dst, src, rest...);
    }
};

struct subtract_relu_cast : forms<subtract_relu_cast> {
    template <class T, class U, class... Rest> AICSIM_CALL static void issue(T *dst, U *src, Rest... rest)
    {
        static_assert(is_one_of<from_to<U, T>, from_to<half, int8_t>, from_to<float, half>, from_to<int16_t, int8_t>>,
                      "SubReluCast takes half to int8_t, float to half, or int16_t to int8_t");
        asc_sub_relu(dst, src, rest...);
    }
};

struct multiply_cast : forms<multiply_cast> {
    template <class T, class U, class... Rest> AICSIM_CALL static void issue(T *dst, U *src, Rest... rest)
    {
        static_assert(is_one_of<from_to<U, T>, from_to<half, int8_t>, from_to<half, uint8_t>>,
                      "MulCast takes half to int8_t or uint8_t");
        if constexpr (is_same<T, int8_t>) {
            asc_mul_cast_half2int8(dst, src, rest...);
        } else {
            asc_mul_cast_half2uint8(dst, src, rest...);
        }
    }
};

struct add_product : forms<add_product> {
    template <class T, class U, class... Rest> AICSIM_CALL static void issue(T *dst, U *src, Rest... rest)
    {
        static_assert(is_one_of<from_to<U, T>, from_to<half, half>, from_to<float, float>, from_to<half, float>>,
                      "MulAddDst takes half to half, float to float, or half to float");
        asc_fma(dst, src, rest...);
    }
};

struct add_multiple : forms<add_multiple> {
    template <class T, class U, class... Rest> AICSIM_CALL static void issue(T *dst, U *src, Rest... rest)
    {
        static_assert(is_one_of<from_to<U, T>, from_to<half, half>, from_to<float, float>, from_to<half, float>>,
                      "Axpy takes half to half, float to float, or half to float");
        asc_axpy(dst, src, rest...);
    }
};

struct multiply_add : forms<multiply_add> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "FusedMulAdd takes half or float");
        asc_mul_add(dst, rest...);
    }
};

struct multiply_add_relu : forms<multiply_add_relu> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_real<T>, "MulAddRelu (FusedMulAddRelu) takes half or float");
        asc_mul_add_relu(dst, rest...);
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T>
AICSIM_CALL void AddRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                         int64_t count)
{
    aicsim::vector::add_relu::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void AddRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                         aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::add_relu::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void SubRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                         int64_t count)
{
    aicsim::vector::subtract_relu::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void SubRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                         aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::subtract_relu::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T, class U>
AICSIM_CALL void AddReluCast(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                             int64_t count)
{
    aicsim::vector::add_relu_cast::by_count(count, dst, src0, src1);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void AddReluCast(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                             aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::add_relu_cast::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T, class U>
AICSIM_CALL void SubReluCast(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                             int64_t count)
{
    aicsim::vector::subtract_relu_cast::by_count(count, dst, src0, src1);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void SubReluCast(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                             aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::subtract_relu_cast::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T, class U>
AICSIM_CALL void MulCast(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                         int64_t count)
{
    aicsim::vector::multiply_cast::by_count(count, dst, src0, src1);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void MulCast(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                         aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::multiply_cast::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T, class U>
AICSIM_CALL void MulAddDst(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                           int64_t count)
{
    aicsim::vector::add_product::by_count(count, dst, src0, src1);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void MulAddDst(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                           aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::add_product::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T, class U>
AICSIM_CALL void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const U &scalarValue, int64_t count)
{
    aicsim::vector::add_multiple::by_count(count, dst, src, scalarValue);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const U &scalarValue,
                      aicsim::lane_mask mask, int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::add_multiple::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src, scalarValue);
}

template <class T>
AICSIM_CALL void FusedMulAdd(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                             int64_t count)
{
    aicsim::vector::multiply_add::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void FusedMulAdd(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                             aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::multiply_add::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

template <class T>
AICSIM_CALL void MulAddRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                            int64_t count)
{
    aicsim::vector::multiply_add_relu::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void MulAddRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                            aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::multiply_add_relu::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

// The old name of MulAddRelu.
template <class T>
AICSIM_CALL void FusedMulAddRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                                 int64_t count)
{
    aicsim::vector::multiply_add_relu::by_count(count, dst, src0, src1);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void FusedMulAddRelu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                                 aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::multiply_add_relu::by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst, src0, src1);
}

} // namespace AscendC
