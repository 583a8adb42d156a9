// Filling a tensor with one value, with a block for each value, or with rising numbers.
#pragma once

#include "ascendc/vector/steps.h"

namespace aicsim::vector
{

struct duplicate : forms<duplicate> {
    template <class T, class... Rest> AICSIM_CALL static void issue(T *dst, Rest... rest)
    {
        static_assert(is_integer<T> || is_one_of<T, half, bfloat16_t, float>,
                      "Duplicate takes half, bfloat16_t, float, or an integer of 16 or 32 bits");
        asc_duplicate(dst, rest...);
    }
};

// Rising numbers. The scalar unit writes the first few, and each later stretch is the one before it plus its length.
template <class T> struct ramp {
    static_assert(is_number<T>, "CreateVecIndex takes half, float, int16_t or int32_t");

    T *dst;
    int64_t block_stride, repeat_stride;

    T *at(int64_t repeat, int64_t lane) const
    {
        return dst + (repeat * repeat_stride + lane / per_block<T> * block_stride) * per_block<T> + lane % per_block<T>;
    }

    void write_first_repeat(T first, lane_mask mask) const
    {
        int64_t leading = 0;
        while (leading < per_repeat<T> && mask.has(leading)) {
            leading++;
        }
        for (int64_t lane = 0; lane < per_repeat<T>; lane++) {
            if (mask.has(lane) && (lane < per_block<T> || lane >= leading)) {
                *at(0, lane) = T(first + T(lane));
            }
        }
        order<AscendC::HardEvent::S_V>();
        for (int64_t lane = per_block<T>; lane < leading; lane += per_block<T>) {
            lane_mask(min(per_block<T>, leading - lane)).set();
            asc_add_scalar(at(0, lane), at(0, lane - per_block<T>), per_block<T>, 1, 1, 1, 8, 8);
            barrier();
        }
    }

    void write_repeat(int64_t repeat, lane_mask mask) const
    {
        if (repeat > 1) {
            barrier();
        }
        mask.set();
        asc_add_scalar(at(repeat, 0), at(repeat - 1, 0), per_repeat<T>, 1, block_stride, block_stride, 8, 8);
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T> AICSIM_CALL void Duplicate(const LocalTensor<T> &dst, const T &scalarValue, int64_t count)
{
    aicsim::vector::duplicate::by_count(count, dst, scalarValue);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void Duplicate(const LocalTensor<T> &dst, const T &scalarValue, aicsim::lane_mask mask, int64_t repeatTime,
                           uint16_t dstBlockStride, uint8_t dstRepeatStride)
{
    aicsim::vector::duplicate::masked<isSetMask>(mask, dst, scalarValue, repeatTime, dstBlockStride, dstRepeatStride);
}

struct BrcbRepeatParams : aicsim::reserved_source_fields {
    uint16_t dstBlkStride = DEFAULT_BLK_STRIDE, dstRepStride = DEFAULT_REPEAT_STRIDE;

    constexpr BrcbRepeatParams() = default;
    constexpr BrcbRepeatParams(uint16_t dstBlk, uint16_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep)
    {
    }
};

template <class T>
AICSIM_CALL void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t repeatTime,
                      const BrcbRepeatParams &repeatParams)
{
    static_assert(aicsim::vector::is_16_or_32_bits<PrimT<T>>, "Brcb takes a type of 16 or 32 bits");
    using word = aicsim::vector::word_of<PrimT<T>>;
    if (aicsim::vector::on_vector_core()) {
        ResetMask();
        asc_brcb(aicsim::pointer_as<word>(dst), aicsim::pointer_as<word>(src), repeatParams.dstBlkStride,
                 repeatParams.dstRepStride, repeatTime);
    }
}

template <class T> void CreateVecIndex(const LocalTensor<T> &dst, const T &firstValue, int64_t count)
{
    constexpr int64_t lanes = aicsim::vector::per_repeat<T>;
    if (aicsim::vector::on_vector_core() && count > 0) {
        aicsim::vector::ramp<T> ramp{aicsim::pointer(dst), DEFAULT_BLK_STRIDE, DEFAULT_REPEAT_STRIDE};
        SetMaskNorm();
        ramp.write_first_repeat(firstValue, count);
        for (int64_t repeat = 1; repeat * lanes < count; repeat++) {
            ramp.write_repeat(repeat, count - repeat * lanes);
        }
        ResetMask();
    }
}

template <class T>
void CreateVecIndex(const LocalTensor<T> &dst, const T &firstValue, aicsim::lane_mask mask, uint8_t repeatTime,
                    uint16_t dstBlkStride, uint8_t dstRepStride)
{
    if (aicsim::vector::on_vector_core() && repeatTime > 0) {
        aicsim::vector::ramp<T> ramp{aicsim::pointer(dst), dstBlkStride, dstRepStride};
        ramp.write_first_repeat(firstValue, mask);
        for (int64_t repeat = 1; repeat < repeatTime; repeat++) {
            ramp.write_repeat(repeat, mask);
        }
    }
}

} // namespace AscendC
