// Fill, once called InitConstValue: one value into runs of L1, L0A or L0B.
#pragma once

#include "ascendc/cube/core.h"

namespace AscendC
{

// A block is 32 bytes in L1, and a fractal of 512 in L0A and L0B.
template <class T> struct InitConstValueParams {
    uint16_t repeatTimes = 0;
    uint16_t blockNum = 0;
    uint16_t dstGap = 0;
    T initValue{};

    InitConstValueParams() = default;
    AICSIM_CALL InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap_blocks, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap_blocks), initValue(value)
    {
    }
    AICSIM_CALL InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value)
    {
    }
};

template <class T, class U = PrimT<T>>
AICSIM_CALL void Fill(const LocalTensor<T> &dst, const InitConstValueParams<U> &params)
{
    static_assert(aicsim::is_same<PrimT<T>, U>, "Fill takes a value of the tensor's own type");
    if (!aicsim::on_cube_core()) {
        return;
    }
    aicsim::require_width<T>(16, 32, "Fill");
    if ((params.repeatTimes | params.blockNum | params.dstGap) > INT16_MAX) {
        aicsim_stop("range", "fill-fields", NULL,
                    "repeatTimes, blockNum and dstGap are %u, %u and %u; each is at most %d", params.repeatTimes,
                    params.blockNum, params.dstGap, INT16_MAX);
    }
    asc_fill_value_config runs;
    runs.repeat = params.repeatTimes;
    runs.blk_num = params.blockNum;
    runs.dst_gap = params.dstGap;
    uint32_t pattern = aicsim::raw_bits(params.initValue) * (sizeof(U) == 2 ? 0x10001 : 1);
    uint32_t *words = aicsim::pointer_as<uint32_t>(dst);
    switch (aicsim::memory(dst)) {
    case Hardware::L1:
        return asc_fill_l1(words, pattern, runs);
    case Hardware::L0A:
        return asc_fill_l0a(words, pattern, runs);
    case Hardware::L0B:
        return asc_fill_l0b(words, pattern, runs);
    default:
        aicsim_stop("range", "wrong-position", "fill UB with Duplicate",
                    "dst is a tensor in %s, but it must be in A1, B1, A2 or B2",
                    aicsim::name_of(aicsim::position(dst)));
    }
}

template <class T, class U = PrimT<T>>
AICSIM_CALL void InitConstValue(const LocalTensor<T> &dst, const InitConstValueParams<U> &params)
{
    Fill(dst, params);
}

} // namespace AscendC
