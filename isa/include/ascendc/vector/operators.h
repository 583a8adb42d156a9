// `dst = a + b` and its kin, which work on whole tensors.
#pragma once

#include "ascendc/vector/binary.h"
#include "ascendc/vector/compares.h"
#include "ascendc/vector/logic.h"

namespace aicsim::vector
{

// LocalTensor's operator= calls `assign_to`.
template <class Instruction, class T> struct [[nodiscard]] arithmetic_expression {
    using aicsim_expression = void;
    const LocalTensor<T> &left, &right;

    AICSIM_CALL void assign_to(const LocalTensor<T> &dst) const
    {
        // And and Or count 16-bit elements, whatever the type.
        constexpr int64_t scale = is_one_of<Instruction, bitwise_and, bitwise_or> ? sizeof(PrimT<T>) / 2 : 1;
        Instruction::by_count(dst.GetSize() * scale, dst, left, right);
    }
};

template <CMPMODE mode, class T> struct [[nodiscard]] compare_expression {
    using aicsim_expression = void;
    const LocalTensor<T> &left, &right;

    template <class U> AICSIM_CALL void assign_to(const LocalTensor<U> &dst) const
    {
        AscendC::Compare(dst, left, right, mode, left.GetSize());
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T> AICSIM_CALL auto operator+(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::arithmetic_expression<aicsim::vector::add, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator-(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::arithmetic_expression<aicsim::vector::subtract, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator*(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::arithmetic_expression<aicsim::vector::multiply, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator/(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::arithmetic_expression<aicsim::vector::divide, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator&(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::arithmetic_expression<aicsim::vector::bitwise_and, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator|(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::arithmetic_expression<aicsim::vector::bitwise_or, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator<(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::compare_expression<CMPMODE::LT, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator>(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::compare_expression<CMPMODE::GT, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator==(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::compare_expression<CMPMODE::EQ, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator<=(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::compare_expression<CMPMODE::LE, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator>=(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::compare_expression<CMPMODE::GE, T>{src0, src1};
}

template <class T> AICSIM_CALL auto operator!=(const LocalTensor<T> &src0, const LocalTensor<T> &src1)
{
    return aicsim::vector::compare_expression<CMPMODE::NE, T>{src0, src1};
}

} // namespace AscendC
