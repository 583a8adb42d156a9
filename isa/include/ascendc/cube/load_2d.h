// The loads of whole fractals: plain, transposed and sparse.
#pragma once

#include "ascendc/cube/core.h"

namespace AscendC
{

struct LoadData2DParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint8_t sid = 0;
    uint16_t dstGap = 0;
    bool ifTranspose = false;
    uint8_t addrMode = 0;

    LoadData2DParams() = default;
    AICSIM_CALL LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t source_stride, uint8_t stream,
                                 uint16_t target_gap, bool transposes, uint8_t steps_back)
        : startIndex(first), repeatTimes(repeats), srcStride(source_stride), sid(stream), dstGap(target_gap),
          ifTranspose(transposes), addrMode(steps_back)
    {
    }
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2dTransposeParams {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint16_t dstGap = 0;
    uint16_t dstFracGap = 0;
    uint8_t addrMode = 0;

    LoadData2dTransposeParams() = default;
    AICSIM_CALL LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t source_stride, uint16_t target_gap,
                                          uint16_t fractal_gap, uint8_t steps_back = 0)
        : startIndex(first), repeatTimes(repeats), srcStride(source_stride), dstGap(target_gap),
          dstFracGap(fractal_gap), addrMode(steps_back)
    {
    }
};

template <class T>
AICSIM_CALL void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData2DParams &params)
{
    if (!aicsim::on_cube_core()) {
        return;
    }
    aicsim::warn_if_set(params.addrMode, "addrMode");
    auto *to = aicsim::fractals(dst);
    auto *from = aicsim::fractals(src);
    bool left = aicsim::loads_left(dst, src);
    if (params.ifTranspose) {
        aicsim::require_width<T>(16, 16, "ifTranspose");
        if (left) {
            load_cbuf_to_ca((half *)to, (half *)from, params.startIndex, params.repeatTimes, params.srcStride,
                            params.dstGap, 0, true, inc);
        } else {
            load_cbuf_to_cb((half *)to, (half *)from, params.startIndex, params.repeatTimes, params.srcStride,
                            params.dstGap, 0, true, inc);
        }
    } else if (left) {
        asc_copy_l12l0a(to, from, params.startIndex, params.repeatTimes, params.srcStride, params.dstGap);
    } else {
        asc_copy_l12l0b(to, from, params.startIndex, params.repeatTimes, params.srcStride, params.dstGap);
    }
}

template <class T>
AICSIM_CALL void LoadData(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const LoadData2DParams &params)
{
    if (!aicsim::on_cube_core()) {
        return;
    }
    aicsim::require_width<T>(8, 32, "LoadData from GM");
    aicsim::warn_if_set(params.ifTranspose, "ifTranspose");
    aicsim::warn_if_set(params.addrMode && aicsim::memory(dst) != Hardware::L1, "addrMode");
    auto *to = aicsim::pointer_as<aicsim::stand_in<T>>(dst);
    auto *from = aicsim::pointer_as<aicsim::stand_in<T>>(src);
    switch (aicsim::memory(dst)) {
    case Hardware::L1:
        return load_gm_to_cbuf(to, from, params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, 0,
                               params.addrMode ? dec : inc);
    case Hardware::L0A:
        return asc_copy_gm2l0a(to, from, params.startIndex, params.repeatTimes, params.srcStride, params.dstGap);
    case Hardware::L0B:
        return asc_copy_gm2l0b(to, from, params.startIndex, params.repeatTimes, params.srcStride, params.dstGap);
    default:
        aicsim::refuse_path(TPosition::GM, aicsim::position(dst), "load A1, B1, A2 or B2");
    }
}

template <class T>
AICSIM_CALL void LoadDataWithTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                                       const LoadData2dTransposeParams &params)
{
    if (!aicsim::on_cube_core()) {
        return;
    }
    auto *to = aicsim::pointer_as<aicsim::stand_in<T>>(dst);
    auto *from = aicsim::pointer_as<aicsim::stand_in<T>>(src);
    aicsim::require_width<T>(4, 32, "LoadDataWithTranspose");
    if (aicsim::loads_left(dst, src)) {
        aicsim::require_width<T>(8, 32, "LoadDataWithTranspose to A2");
        asc_copy_l12l0a_trans(to, from, params.startIndex, params.repeatTimes, params.srcStride, params.dstGap,
                              params.addrMode, params.dstFracGap);
    } else if constexpr (aicsim::is_same<PrimT<T>, int4b_t>) {
        load_cbuf_to_cb_transpose_s4((void *)to, (void *)from, params.startIndex, params.repeatTimes, params.srcStride,
                                     params.dstGap, params.addrMode ? dec : inc, params.dstFracGap);
    } else {
        asc_copy_l12l0b_trans(to, from, params.startIndex, params.repeatTimes, params.srcStride, params.dstGap,
                              params.addrMode, params.dstFracGap);
    }
}

// Its fractals lie one after another, so it reads only startIndex and repeatTimes.
template <class T = int8_t, class U = uint8_t>
AICSIM_CALL void LoadDataWithSparse(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &idx,
                                    const LoadData2DParams &params)
{
    static_assert(aicsim::is_same<PrimT<T>, int8_t> && aicsim::is_same<PrimT<U>, uint8_t>,
                  "LoadDataWithSparse takes int8_t weights and uint8_t indices");
    if (!aicsim::on_cube_core()) {
        return;
    }
    aicsim::require_memory(dst, TPosition::B2, "dst");
    aicsim::require_memory(src, TPosition::B1, "src");
    aicsim::require_memory(idx, TPosition::B1, "idx");
    aicsim::warn_if_set(params.srcStride > 1, "srcStride");
    aicsim::warn_if_set(params.dstGap, "dstGap");
    aicsim::warn_if_set(params.ifTranspose, "ifTranspose");
    aicsim::warn_if_set(params.addrMode, "addrMode");
    asc_copy_l12l0b_sparse(aicsim::pointer(dst), aicsim::pointer(src), aicsim::pointer_as<int8_t>(idx),
                           params.startIndex, params.repeatTimes);
}

} // namespace AscendC
