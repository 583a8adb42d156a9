// The host side of the reductions.
#pragma once

#include "ascendc/advanced/sizes/reductions.h"
#include "tiling/advanced/rows.h"

namespace AscendC::aicsim_sizes
{

inline uint32_t reduction_bytes(fold kind, const ge::Shape &shape, ge::DataType type, AscendC::ReducePattern pattern,
                                bool reuses_source)
{
    reduction sizes{dimension(shape, 0), dimension(shape, 1), static_cast<uint32_t>(ge::GetSizeByDataType(type)),
                    reuses_source};
    return pattern == AscendC::ReducePattern::AR ? sizes.along_rows(kind) : sizes.down_columns();
}

} // namespace AscendC::aicsim_sizes

namespace AscendC
{

inline void GetReduceSumMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern pattern,
                                      [[maybe_unused]] bool isSrcInnerPad, bool isReuseSource, uint32_t &maxValue,
                                      uint32_t &minValue)
{
    using namespace aicsim_sizes;
    maxValue = minValue = reduction_bytes(fold::SUM, srcShape, dataType, pattern, isReuseSource);
}

inline void GetReduceMeanMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern pattern,
                                       [[maybe_unused]] bool isSrcInnerPad, bool isReuseSource, uint32_t &maxValue,
                                       uint32_t &minValue)
{
    using namespace aicsim_sizes;
    maxValue = minValue = reduction_bytes(fold::SUM, srcShape, dataType, pattern, isReuseSource);
}

inline void GetReduceProdMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern pattern,
                                       [[maybe_unused]] bool isSrcInnerPad, bool isReuseSource, uint32_t &maxValue,
                                       uint32_t &minValue)
{
    using namespace aicsim_sizes;
    maxValue = minValue = reduction_bytes(fold::PRODUCT, srcShape, dataType, pattern, isReuseSource);
}

inline void GetReduceMaxMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern pattern,
                                      [[maybe_unused]] bool isSrcInnerPad, bool isReuseSource, uint32_t &maxValue,
                                      uint32_t &minValue)
{
    using namespace aicsim_sizes;
    maxValue = minValue = reduction_bytes(fold::MAXIMUM, srcShape, dataType, pattern, isReuseSource);
}

inline void GetReduceMinMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern pattern,
                                      [[maybe_unused]] bool isSrcInnerPad, bool isReuseSource, uint32_t &maxValue,
                                      uint32_t &minValue)
{
    using namespace aicsim_sizes;
    maxValue = minValue = reduction_bytes(fold::MINIMUM, srcShape, dataType, pattern, isReuseSource);
}

inline void GetReduceAnyMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern pattern,
                                      [[maybe_unused]] bool isSrcInnerPad, bool isReuseSource, uint32_t &maxValue,
                                      uint32_t &minValue)
{
    using namespace aicsim_sizes;
    maxValue = minValue = reduction_bytes(fold::ANY, srcShape, dataType, pattern, isReuseSource);
}

inline void GetReduceAllMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern pattern,
                                      [[maybe_unused]] bool isSrcInnerPad, bool isReuseSource, uint32_t &maxValue,
                                      uint32_t &minValue)
{
    using namespace aicsim_sizes;
    maxValue = minValue = reduction_bytes(fold::ALL, srcShape, dataType, pattern, isReuseSource);
}

inline void GetReduceXorSumMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, bool isReuseSource,
                                         uint32_t &maxValue, uint32_t &minValue)
{
    maxValue = minValue =
        aicsim_sizes::xor_sum(static_cast<uint32_t>(srcShape.GetShapeSize()), typeSize, isReuseSource);
}

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, [[maybe_unused]] bool isReuseSource, uint32_t &maxSize,
                                uint32_t &minSize)
{
    maxSize = minSize = aicsim_sizes::sum(n, typeSize);
}

inline void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize,
                                 [[maybe_unused]] bool isReuseSource, uint32_t &maxSize, uint32_t &minSize)
{
    maxSize = minSize = aicsim_sizes::mean(n, srcTypeSize, accTypeSize);
}

inline void GetMeanTmpBufferFactorSize([[maybe_unused]] uint32_t typeSize, uint32_t &maxLiveNodeCount,
                                       uint32_t &extraBuffer)
{
    maxLiveNodeCount = 1;
    extraBuffer = 0;
}

} // namespace AscendC
