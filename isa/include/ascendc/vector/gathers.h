// Moving elements within UB: under a mask, by offsets, or by a pattern of bits.
#pragma once

#include "ascendc/vector/steps.h"

namespace AscendC
{

struct CopyRepeatParams {
    uint16_t dstStride = DEFAULT_BLK_STRIDE, srcStride = DEFAULT_BLK_STRIDE;
    uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE, srcRepeatSize = DEFAULT_REPEAT_STRIDE;

    constexpr CopyRepeatParams() = default;
    constexpr CopyRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint16_t dstRep, uint16_t srcRep)
        : dstStride(dstBlk), srcStride(srcBlk), dstRepeatSize(dstRep), srcRepeatSize(srcRep)
    {
    }
};

struct GatherRepeatParams : aicsim::reserved_source_fields {
    uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
    uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;

    constexpr GatherRepeatParams() = default;
    constexpr GatherRepeatParams(uint8_t dstBlk, uint8_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep)
    {
    }
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
    uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
    uint16_t repeatTimes = 0;
    uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
    uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;

    constexpr GatherMaskParams() = default;
    constexpr GatherMaskParams(uint8_t src0Blk, uint16_t repeats, uint16_t src0Rep, uint8_t src1Rep)
        : src0BlockStride(src0Blk), repeatTimes(repeats), src0RepeatStride(src0Rep), src1RepeatStride(src1Rep)
    {
    }
};

} // namespace AscendC

namespace aicsim::vector
{

struct copy : forms<copy> {
    template <class T, class... Fields> AICSIM_CALL static void issue(T *dst, T *src, Fields... fields)
    {
        static_assert(is_16_or_32_bits<T>, "Copy takes a type of 16 or 32 bits");
        asc_copy((word_of<T> *)dst, (word_of<T> *)src, fields...);
    }
};

struct gather : forms<gather> {
    // The intrinsic, because the table of asc_gather must start on a block.
    template <class T>
    AICSIM_CALL static void issue(T *dst, T *src, uint32_t base_bytes, uint32_t *offsets, uint16_t dst_stride,
                                  uint8_t repeats)
    {
        static_assert(is_16_or_32_bits<T>, "Gather takes a type of 16 or 32 bits");
        vgather((word_of<T> *)dst, offsets, (uint64_t)src + base_bytes, dst_stride, repeats);
    }
};

// Declared pure so that the wait goes, as it does for a card, from the many kernels that never use the count.
__attribute__((pure, noinline)) inline uint64_t wait_for_kept_count()
{
    wait_for_vector_pipe();
    return asc_get_rsvd_count();
}

// Packs the elements that a built-in pattern picks, or with pattern 0 those that `bits` picks.
template <AscendC::GatherMaskMode mode, class T>
AICSIM_CALL void compact(T *dst, T *src, const void *bits, int pattern, bool counts, uint32_t count,
                         const AscendC::GatherMaskParams &strides, uint64_t &kept)
{
    static_assert(is_16_or_32_bits<T>, "GatherMask takes a type of 16 or 32 bits");
    static_assert(mode == AscendC::defaultGatherMaskMode, "GatherMask has only VERSION_V2 on arch 2201");
    if (!on_vector_core()) {
        return;
    }
    if (counts) {
        asc_set_mask_count();
    } else {
        asc_set_mask_norm();
    }
    asc_set_vector_mask(0, count);
    asc_reduce((word_of<T> *)dst, (word_of<T> *)src, bits, strides.repeatTimes, strides.src0BlockStride, pattern,
               strides.src0RepeatStride, strides.src1RepeatStride);
    kept = wait_for_kept_count();
    asc_set_mask_norm();
}

} // namespace aicsim::vector

namespace AscendC
{

template <class T, bool isSetMask = true>
AICSIM_CALL void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask, int64_t repeatTime,
                      const CopyRepeatParams &repeatParams)
{
    aicsim::vector::copy::masked<isSetMask>(mask, dst, src, repeatTime, repeatParams.dstStride, repeatParams.srcStride,
                                            repeatParams.dstRepeatSize, repeatParams.srcRepeatSize);
}

template <class T>
AICSIM_CALL void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &srcOffset,
                        uint32_t srcBaseOffset, uint32_t count)
{
    aicsim::vector::gather::in_counter_mode(count, dst, src, srcBaseOffset, srcOffset, DEFAULT_REPEAT_STRIDE, 1);
}

template <class T>
AICSIM_CALL void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &srcOffset,
                        uint32_t srcBaseOffset, aicsim::lane_mask mask, uint8_t repeatTime, uint16_t dstRepStride)
{
    aicsim::vector::gather::masked<true>(mask, dst, src, srcBaseOffset, srcOffset, dstRepStride, repeatTime);
}

template <class T>
AICSIM_CALL void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offset,
                         int64_t repeatTime, const GatherRepeatParams &repeatParams)
{
    static_assert(aicsim::vector::is_16_or_32_bits<PrimT<T>>, "Gatherb takes a type of 16 or 32 bits");
    using word = aicsim::vector::word_of<PrimT<T>>;
    if (aicsim::vector::on_vector_core()) {
        ResetMask();
        asc_gather_datablock(aicsim::pointer_as<word>(dst), aicsim::pointer_as<word>(src), aicsim::pointer(offset),
                             repeatParams.dstRepStride, repeatParams.dstBlkStride, repeatTime);
    }
}

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
AICSIM_CALL void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<U> &src1Pattern,
                            bool reduceMode, uint32_t mask, const GatherMaskParams &gatherMaskParams, uint64_t &rsvdCnt)
{
    aicsim::vector::compact<mode>(aicsim::pointer(dst), aicsim::pointer(src0), aicsim::pointer(src1Pattern), 0,
                                  reduceMode, mask, gatherMaskParams, rsvdCnt);
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
AICSIM_CALL void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, uint8_t src1Pattern, bool reduceMode,
                            uint32_t mask, const GatherMaskParams &gatherMaskParams, uint64_t &rsvdCnt)
{
    if (src1Pattern == 0) {
        aicsim_stop("range", "pattern", nullptr, "GatherMask: src1Pattern is 0, but the built-in patterns are 1 to 7");
    }
    aicsim::vector::compact<mode>(aicsim::pointer(dst), aicsim::pointer(src0), nullptr, src1Pattern, reduceMode, mask,
                                  gatherMaskParams, rsvdCnt);
}

} // namespace AscendC
