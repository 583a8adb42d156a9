// How much temporary space Select, DropOut, CumSum and Arange need. The figures are a card's.
#pragma once

#include "tiling/advanced/elements.h"

namespace AscendC
{

// The source that is a scalar has a shape of one element, or of no axes.
inline void GetSelectMaxMinTmpSize(const TensorShape &src0Shape, const TensorShape &src1Shape, uint32_t,
                                   const TensorShape &maskShape, uint32_t maskTypeSize, bool isReuseMask,
                                   uint32_t &maxValue, uint32_t &minValue)
{
    using aicsim_elements::space::select_bytes, aicsim_elements::space::SELECT_LEAST_COUNT;
    const TensorShape &source = src0Shape.GetShapeSize() <= 1 ? src1Shape : src0Shape;
    uint32_t count = source.GetShapeSize();
    bool is_padded = maskShape.GetDim(maskShape.GetDimNum() - 1) != source.GetDim(source.GetDimNum() - 1);
    uint32_t mask_copy_bytes = is_padded && !isReuseMask ? (count * maskTypeSize + 31) / 32 * 32 : 0;
    maxValue = select_bytes(count) + mask_copy_bytes;
    minValue = select_bytes(count < SELECT_LEAST_COUNT ? count : SELECT_LEAST_COUNT) + mask_copy_bytes;
}

inline uint32_t GetSelectMaxTmpSize(const TensorShape &src0Shape, const TensorShape &src1Shape, uint32_t srcTypeSize,
                                    const TensorShape &maskShape, uint32_t maskTypeSize, bool isReuseMask)
{
    uint32_t most, least;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask, most, least);
    return most;
}

inline uint32_t GetSelectMinTmpSize(const TensorShape &src0Shape, const TensorShape &src1Shape, uint32_t srcTypeSize,
                                    const TensorShape &maskShape, uint32_t maskTypeSize, bool isReuseMask)
{
    uint32_t most, least;
    GetSelectMaxMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask, most, least);
    return least;
}

inline uint32_t GetDropOutMaxTmpSize(const TensorShape &srcShape, uint32_t typeSize, bool isReuseSource)
{
    return aicsim_elements::space::DropOut.choose(typeSize, isReuseSource)
        .most_bytes(srcShape.GetShapeSize() * typeSize);
}

inline uint32_t GetDropOutMinTmpSize(const TensorShape &, uint32_t typeSize, bool isReuseSource)
{
    return aicsim_elements::space::DropOut.choose(typeSize, isReuseSource).least_bytes;
}

inline void GetCumSumMaxMinTmpSize(const TensorShape &srcShape, uint32_t typeSize, bool isLastAxis, bool,
                                   uint32_t &maxValue, uint32_t &minValue)
{
    if (isLastAxis) {
        minValue = aicsim_elements::space::cumsum_band_bytes(srcShape.GetDim(1), typeSize);
        maxValue = (srcShape.GetDim(0) + 15) / 16 * minValue;
    } else {
        maxValue = minValue = aicsim_elements::space::cumsum_first_axis_bytes(srcShape.GetShapeSize(), typeSize);
    }
}

inline void GetArangeMaxMinTmpSize(uint32_t &maxValue, uint32_t &minValue)
{
    maxValue = minValue = 0;
}

// The old names.
inline constexpr auto GetSelectWithBytesMaskMaxMinTmpSize = GetSelectMaxMinTmpSize;
inline constexpr auto GetSelectWithBytesMaskMaxTmpSize = GetSelectMaxTmpSize;
inline constexpr auto GetSelectWithBytesMaskMinTmpSize = GetSelectMinTmpSize;
inline constexpr auto GetArithProgressionMaxMinTmpSize = GetArangeMaxMinTmpSize;

} // namespace AscendC
