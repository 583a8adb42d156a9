// DataCopy out of L0C, which is the fixpipe's instruction alone, and the registers that it reads.
#pragma once

#include "ascendc/copies/blocks.h"
#include "ascendc/cube/core.h"

namespace AscendC
{

struct DataCopyCO12DstParams {
    uint16_t nSize = 0;
    uint16_t mSize = 0;
    uint32_t dstStride = 0;
    uint16_t srcStride = 0;
    QuantMode_t quantPre = NoQuant;
    uint8_t reluPre = 0;
    bool channelSplit = false;
    bool nz2ndEn = false;
    uint8_t unitFlag = 0;
    // For other chips.
    uint8_t sid = 0;
    uint8_t clipReluPre = 0;
    uint8_t eltWiseOp = 0;

    DataCopyCO12DstParams() = default;
    AICSIM_CALL DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t target_stride, uint16_t source_stride,
                                      QuantMode_t mode, uint8_t relu, bool splits_channels, bool to_nd)
        : nSize(columns), mSize(rows), dstStride(target_stride), srcStride(source_stride), quantPre(mode),
          reluPre(relu), channelSplit(splits_channels), nz2ndEn(to_nd)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

// The sign of a byte is a bit of its scale, so int8_t stands for both.
template <class Tensor> AICSIM_CALL auto *results(const Tensor &tensor)
{
    if constexpr (is_same<typename Tensor::PrimType, uint8_t>) {
        return pointer_as<int8_t>(tensor);
    } else {
        return pointer(tensor);
    }
}

template <class T, class U>
constexpr bool can_narrow = (is_same<U, float> && is_one_of<T, half, bfloat16_t, int8_t, uint8_t>) ||
                            (is_same<U, int32_t> && is_one_of<T, half, int16_t, int8_t, uint8_t>);

AICSIM_CALL void warn_of_options(const AscendC::DataCopyCO12DstParams &params)
{
    warn_if_set(params.clipReluPre, "clipReluPre");
    warn_if_set(params.eltWiseOp, "eltWiseOp");
}

[[noreturn]] inline void refuse_write_out_types(const char *target, const char *unchanged)
{
    aicsim_stop("range", "write-out-types", NULL,
                "from CO1 to %s, arch 2201 turns float into half, bfloat16_t or a byte, and int32_t into half, int16_t "
                "or a byte; %s",
                target, unchanged);
}

// Where a table starts in the fixpipe's buffer. An empty tensor gives none, and so does one in CO1, which is passed to
// clear the unit flags alone.
template <class T> AICSIM_CALL uint64_t table_address(const AscendC::LocalTensor<T> &table, const char *operand)
{
    if (position(table) == TPosition::MAX || memory(table) == Hardware::L0C) {
        return 0;
    }
    require_memory(table, TPosition::C2PIPE2GM, operand);
    return (uint64_t)table.GetPhyAddr();
}

} // namespace aicsim

namespace AscendC
{

template <class T, class U>
AICSIM_CALL void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyCO12DstParams &params)
{
    if (!aicsim::on_cube_core()) {
        return;
    }
    aicsim::require_memory(src, TPosition::CO1, "src");
    aicsim::warn_of_options(params);
    constexpr bool keeps_type = aicsim::is_same<PrimT<T>, PrimT<U>> && aicsim::is_one_of<PrimT<U>, float, int32_t>;
    if constexpr (keeps_type || aicsim::can_narrow<PrimT<T>, PrimT<U>>) {
        asc_copy_l0c2gm(aicsim::results(dst), aicsim::pointer(src), params.nSize, params.mSize, params.dstStride,
                        params.srcStride, params.unitFlag, params.quantPre, params.reluPre, params.channelSplit,
                        params.nz2ndEn);
    } else {
        aicsim::refuse_write_out_types("GM", "either may also stay as it is");
    }
}

template <class T, class U>
AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyCO12DstParams &params)
{
    if (!aicsim::on_cube_core()) {
        return;
    }
    if (aicsim::memory(src) != Hardware::L0C || aicsim::memory(dst) != Hardware::L1) {
        aicsim::refuse_path(aicsim::position(src), aicsim::position(dst),
                            "write CO1 to GM or L1. A vector core reads the result from GM");
    }
    aicsim::warn_of_options(params);
    if constexpr (aicsim::can_narrow<PrimT<T>, PrimT<U>>) {
        asc_copy_l0c2l1(aicsim::results(dst), aicsim::pointer(src), params.nSize, params.mSize, params.dstStride,
                        params.srcStride, params.unitFlag, params.quantPre, params.reluPre, params.channelSplit,
                        params.nz2ndEn);
    } else {
        aicsim::refuse_write_out_types("L1", "neither can stay as it is");
    }
}

template <class T>
AICSIM_CALL void SetFixPipeConfig(const LocalTensor<T> &reluPre, const LocalTensor<T> &quantPre,
                                  bool isUnitFlag = false)
{
    constexpr uint32_t slope_block_bytes = 64;
    if ASCEND_IS_AIC {
        asc_set_l0c2gm_config(aicsim::table_address(reluPre, "reluPre") / slope_block_bytes,
                              aicsim::table_address(quantPre, "quantPre") / aicsim::scale_block_bytes, isUnitFlag);
    }
}

template <class T, bool setRelu = false>
AICSIM_CALL void SetFixPipeConfig(const LocalTensor<T> &preData, bool isUnitFlag = false)
{
    LocalTensor<T> none;
    SetFixPipeConfig(setRelu ? preData : none, setRelu ? none : preData, isUnitFlag);
}

AICSIM_CALL void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride)
{
    if ASCEND_IS_AIC {
        asc_set_l0c_copy_params(ndNum, srcNdStride, dstNdStride);
    }
}

AICSIM_CALL void SetFixpipePreQuantFlag(uint64_t config)
{
    if ASCEND_IS_AIC {
        asc_set_l0c_copy_prequant(config);
    }
}

} // namespace AscendC
