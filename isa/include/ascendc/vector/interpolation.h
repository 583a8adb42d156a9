// BilinearInterpolation: gathers blocks, weights them, and adds each `hRepeat` repeats into one.
#pragma once

#include "ascendc/vector/steps.h"

namespace AscendC
{

template <class T>
void BilinearInterpolation(const LocalTensor<T> &dst, const LocalTensor<T> &src0,
                           const LocalTensor<uint32_t> &src0Offset, const LocalTensor<T> &src1, aicsim::lane_mask mask,
                           uint8_t hRepeat, bool repeatMode, uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                           const LocalTensor<uint8_t> &sharedTmpBuffer)
{
    using aicsim::pointer_as;
    using aicsim::vector::barrier, aicsim::vector::BATCH_REPEATS, aicsim::vector::groups_of,
        aicsim::vector::on_vector_core, aicsim::vector::per_block, aicsim::vector::per_repeat;
    static_assert(aicsim::is_same<PrimT<T>, half>, "BilinearInterpolation takes half");
    if (!on_vector_core()) {
        return;
    }
    constexpr int64_t lanes = per_repeat<half>;
    int64_t repeats = hRepeat * vRepeat;
    int64_t weights_per_repeat = repeatMode ? 8 : 1;
    int64_t weight_repeats = groups_of(8, repeats * weights_per_repeat);
    half *terms = pointer_as<half>(sharedTmpBuffer);
    half *weights = terms + repeats * lanes;

    for (int64_t first = 0; first < repeats; first += BATCH_REPEATS) {
        asc_gather_datablock((uint16_t *)terms + first * lanes, pointer_as<uint16_t>(src0),
                             aicsim::pointer(src0Offset) + first * 8, 8, 1, Std::min(BATCH_REPEATS, repeats - first));
    }
    for (int64_t first = 0; first < weight_repeats; first += BATCH_REPEATS) {
        asc_brcb((uint16_t *)weights + first * lanes, pointer_as<uint16_t>(src1) + first * 8, 1, 8,
                 Std::min(BATCH_REPEATS, weight_repeats - first));
    }
    barrier();
    mask.set();
    for (int64_t first = 0; first < repeats; first += BATCH_REPEATS) {
        half *batch = terms + first * lanes;
        asc_mul(batch, batch, weights + first * weights_per_repeat * per_block<half>,
                Std::min(BATCH_REPEATS, repeats - first), 1, 1, repeatMode ? 1 : 0, 8, 8, weights_per_repeat);
    }
    for (int64_t row = 0; row < vRepeat; row++) {
        half *sum = terms + row * hRepeat * lanes;
        for (int64_t term = 1; term < hRepeat; term++) {
            barrier();
            asc_add(sum, sum, sum + term * lanes, 1, 1, 1, 1, 8, 8, 8);
        }
        barrier();
        asc_copy(pointer_as<uint16_t>(dst) + row * vROffset, (uint16_t *)sum, 1, dstBlkStride, 1, 8, 8);
    }
}

} // namespace AscendC
