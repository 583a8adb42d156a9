// What the vector calls share: their strides, their types, and the way from a call's three forms to an instruction.
// Counts and repeats arrive in 64 bits, so a value that the vendor's parameter would cut short is reported.
#pragma once

#include "ascendc/tensor.h"
#include "ascendc/vector/masks.h"

namespace aicsim
{

// Fields of the vendor's structs that no chip reads.
struct reserved_fields {
    uint32_t blockNumber = AscendC::DEFAULT_BLK_NUM;
    bool repeatStrideMode = false, strideSizeMode = false;
};
struct reserved_source_fields : reserved_fields {
    uint8_t src0BlkStride = 1, src1BlkStride = 1, src0RepStride = 8, src1RepStride = 8;
};

} // namespace aicsim

namespace AscendC
{

struct UnaryRepeatParams : aicsim::reserved_fields {
    uint16_t dstBlkStride = DEFAULT_BLK_STRIDE, srcBlkStride = DEFAULT_BLK_STRIDE;
    uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE, srcRepStride = DEFAULT_REPEAT_STRIDE;
    bool halfBlock = false; // reserved

    constexpr UnaryRepeatParams() = default;
    constexpr UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep, bool half = false)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep), halfBlock(half)
    {
    }
};

struct BinaryRepeatParams : aicsim::reserved_fields {
    uint8_t dstBlkStride = DEFAULT_BLK_STRIDE, src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
    uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE, src0RepStride = DEFAULT_REPEAT_STRIDE,
            src1RepStride = DEFAULT_REPEAT_STRIDE;

    constexpr BinaryRepeatParams() = default;
    constexpr BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep,
                                 uint8_t src1Rep)
        : dstBlkStride(dstBlk), src0BlkStride(src0Blk), src1BlkStride(src1Blk), dstRepStride(dstRep),
          src0RepStride(src0Rep), src1RepStride(src1Rep)
    {
    }
};

} // namespace AscendC

namespace aicsim::vector
{

using AscendC::BinaryRepeatParams;
using AscendC::LocalTensor;
using AscendC::PrimT;
using AscendC::UnaryRepeatParams;

template <class T> constexpr bool is_real = is_one_of<T, half, float>;
template <class T> constexpr bool is_number = is_one_of<T, half, float, int16_t, int32_t>;
template <class T> constexpr bool is_integer = is_one_of<T, int16_t, uint16_t, int32_t, uint32_t>;
template <class T> constexpr bool is_16_or_32_bits = sizeof(T) == 2 || sizeof(T) == 4;
template <class Source, class Target> struct from_to;

template <class T> constexpr int64_t per_block = AscendC::ONE_BLK_SIZE / sizeof(T);
template <class T> constexpr int64_t per_repeat = AscendC::ONE_REPEAT_BYTE_SIZE / sizeof(T);

// The unsigned type of T's size, for instructions that only move elements.
template <size_t size_bytes> struct word {
    using type = uint32_t;
};
template <> struct word<2> {
    using type = uint16_t;
};
template <class T> using word_of = typename word<sizeof(T)>::type;

// Admits an overload only where U is the element of a tensor of T, which may be a TensorTrait.
template <class Element, class U> struct if_same {
};
template <class U> struct if_same<U, U> {
    using type = bool;
};
template <class T, class U> using if_element = typename if_same<PrimT<T>, U>::type;

// A vector call does nothing on a cube core, so that both halves of a mixed kernel can run one source.
AICSIM_CALL bool on_vector_core()
{
    aicsim_needs_vector_core();
    return ASCEND_IS_AIV;
}

template <class T> AICSIM_CALL PrimT<T> *operand(const LocalTensor<T> &tensor)
{
    return pointer(tensor);
}

template <class T> AICSIM_CALL T operand(T value)
{
    return value;
}

// The forms of a call. `Instruction::issue` takes the operands, and then either a count, or a repeat and strides.
template <class Instruction> struct forms {
    // Leaves the mask full, and in normal mode.
    template <class... Operands> AICSIM_CALL static void by_count(int64_t count, const Operands &...operands)
    {
        if (on_vector_core()) {
            Instruction::issue(operand(operands)..., count);
            AscendC::ResetMask();
        }
    }

    // The count form of the few calls that may leave the count to the caller's mask.
    template <bool sets_mask, class... Operands>
    AICSIM_CALL static void by_count_or_mask(int64_t count, const Operands &...operands)
    {
        if constexpr (sets_mask) {
            by_count(count, operands...);
        } else {
            by_repeat<false>(0, 1, UnaryRepeatParams(), operands...);
        }
    }

    // Leaves `mask` in place. The arguments end with the instruction's repeat and strides.
    template <bool sets_mask, class... Arguments>
    AICSIM_CALL static void masked(lane_mask mask, const Arguments &...arguments)
    {
        if (on_vector_core()) {
            if constexpr (sets_mask) {
                mask.set();
            }
            Instruction::issue(operand(arguments)...);
        }
    }

    // The count form of an instruction that has none of its own.
    template <class... Arguments> AICSIM_CALL static void in_counter_mode(uint32_t count, const Arguments &...arguments)
    {
        asc_set_mask_count();
        masked<true>({count, 0}, arguments...);
        asc_set_mask_norm();
        AscendC::ResetMask();
    }

    template <bool sets_mask, class... Operands>
    AICSIM_CALL static void by_repeat(lane_mask mask, int64_t repeats, const UnaryRepeatParams &strides,
                                      const Operands &...operands)
    {
        masked<sets_mask>(mask, operands..., repeats, strides.dstBlkStride, strides.srcBlkStride, strides.dstRepStride,
                          strides.srcRepStride);
    }

    template <bool sets_mask, class... Operands>
    AICSIM_CALL static void by_repeat(lane_mask mask, int64_t repeats, const BinaryRepeatParams &strides,
                                      const Operands &...operands)
    {
        masked<sets_mask>(mask, operands..., repeats, strides.dstBlkStride, strides.src0BlkStride,
                          strides.src1BlkStride, strides.dstRepStride, strides.src0RepStride, strides.src1RepStride);
    }
};

} // namespace aicsim::vector
