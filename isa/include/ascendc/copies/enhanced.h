// DataCopy with DataCopyEnhancedParams. Its options are for older chips: on arch 2201 it is a plain copy, and the only
// way from L1 to L0C.
#pragma once

#include "ascendc/copies/blocks.h"

namespace AscendC
{

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE,
};

enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0;
    uint64_t deqTensorAddr = 0;

    DataCopyEnhancedParams() = default;
    AICSIM_CALL DataCopyEnhancedParams(BlockMode block_mode, DeqScale scale_mode, uint64_t scale, uint8_t store_mode,
                                       bool relu, pad_t pad_mode, uint64_t pad_value)
        : blockMode(block_mode), deqScale(scale_mode), deqValue(scale), sidStoreMode(store_mode), isRelu(relu),
          padMode(pad_mode), padValue(pad_value)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

AICSIM_CALL void warn_of_options(const AscendC::DataCopyEnhancedParams &options)
{
    warn_if_set(options.deqScale != AscendC::DeqScale::DEQ_NONE, "deqScale");
    warn_if_set(options.isRelu, "isRelu");
    warn_if_set(options.padMode != PAD_NONE, "padMode");
}

template <class T, class U> AICSIM_CALL void copy_into_l0c(T *dst, U *src, bursts moved)
{
    constexpr bool keeps_type = is_same<T, U> && is_one_of<T, half, bfloat16_t, float, int32_t, uint32_t>;
    if constexpr (!keeps_type && !(is_same<U, float> && is_one_of<T, half, bfloat16_t>)) {
        aicsim_stop("range", "l1-to-l0c-types", NULL,
                    "a copy from L1 to CO1 takes half, bfloat16_t, float, int32_t or uint32_t, the same on both sides");
    } else if ASCEND_IS_AIC {
        asc_copy_l12l0c(dst, src, moved.count, moved.length, moved.source_gap, moved.target_gap);
    }
}

} // namespace aicsim

namespace AscendC
{

template <class T>
AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &params,
                          const DataCopyEnhancedParams &options)
{
    aicsim::warn_of_options(options);
    DataCopy(dst, src, params);
}

template <class T>
AICSIM_CALL void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params,
                          const DataCopyEnhancedParams &options)
{
    aicsim::warn_of_options(options);
    DataCopy(dst, src, params);
}

template <class T, class U>
AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyParams &params,
                          const DataCopyEnhancedParams &options)
{
    if (aicsim::memory(src) == Hardware::L0C) {
        aicsim::refuse_path(aicsim::position(src), aicsim::position(dst), "write CO1 to GM or L1 with Fixpipe");
    }
    aicsim::warn_of_options(options);
    if (aicsim::memory(src) == Hardware::L1 && aicsim::memory(dst) == Hardware::L0C) {
        aicsim::copy_into_l0c(aicsim::pointer(dst), aicsim::pointer(src), aicsim::bursts_of(params));
    } else {
        DataCopy(dst, src, params);
    }
}

} // namespace AscendC
