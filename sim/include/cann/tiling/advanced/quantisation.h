// How much temporary space AscendQuant, AscendDequant and AscendAntiQuant need. The figures are a card's.
#pragma once

#include "tiling/advanced/elements.h"

namespace AscendC
{

inline void GetAscendQuantMaxMinTmpSize(const TensorShape &srcShape, uint32_t, uint32_t &maxValue, uint32_t &minValue)
{
    give_range(aicsim_elements::space::QUANT, srcShape, 2, maxValue, minValue);
    maxValue = (maxValue + 31) / 32 * 32;
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t &maxLiveNodeCount, uint32_t &extraBuf)
{
    maxLiveNodeCount = 2;
    extraBuf = 0;
}

inline void GetAscendDequantMaxMinTmpSize(const TensorShape &srcShape, uint32_t, uint32_t &maxValue, uint32_t &minValue)
{
    uint32_t width = srcShape.GetDim(srcShape.GetDimNum() - 1);
    maxValue = aicsim_elements::space::dequant_bytes(srcShape.GetDimNum() == 2 ? srcShape.GetDim(0) : 1, width);
    minValue = aicsim_elements::space::dequant_bytes(1, width);
}

// Both results count elements. The scales of a single row are as many as its sums.
inline void GetAscendDequantTmpBufferFactorSize(const TensorShape &srcShape, uint32_t &maxLiveNodeCount,
                                                uint32_t &extraBuf)
{
    bool has_rows = srcShape.GetDimNum() == 2;
    maxLiveNodeCount = has_rows ? 1 : 2;
    extraBuf = aicsim_elements::space::dequant_bytes(0, has_rows ? srcShape.GetDim(1) : 0) / sizeof(float);
}

inline void GetAscendAntiQuantMaxMinTmpSize(const TensorShape &srcShape, const TensorShape &scaleShape,
                                            bool isTranspose, TensorDataType, TensorDataType outputDataType,
                                            uint32_t &maxValue, uint32_t &minValue)
{
    if (outputDataType == ge::DT_FLOAT16) {
        maxValue = minValue = 0;
    } else if (scaleShape.GetShapeSize() <= 1) {
        give_range(aicsim_elements::space::ANTIQUANT_BY_SCALAR, srcShape, 1, maxValue, minValue);
    } else {
        maxValue = minValue =
            aicsim_elements::space::antiquant_bytes(isTranspose, scaleShape.GetShapeSize(), srcShape.GetDim(0));
    }
}

inline uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape &srcShape, const TensorShape &scaleShape,
                                             bool isTranspose, TensorDataType inputDataType,
                                             TensorDataType outputDataType)
{
    uint32_t most, least;
    GetAscendAntiQuantMaxMinTmpSize(srcShape, scaleShape, isTranspose, inputDataType, outputDataType, most, least);
    return most;
}

inline uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape &srcShape, const TensorShape &scaleShape,
                                             bool isTranspose, TensorDataType inputDataType,
                                             TensorDataType outputDataType)
{
    uint32_t most, least;
    GetAscendAntiQuantMaxMinTmpSize(srcShape, scaleShape, isTranspose, inputDataType, outputDataType, most, least);
    return least;
}

inline void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape &srcShape, const TensorShape &scaleShape,
                                                  bool isTranspose, TensorDataType inputDataType,
                                                  TensorDataType outputDataType, uint32_t &maxLiveNodeCount,
                                                  uint32_t &extraBuf)
{
    uint32_t least = GetAscendAntiQuantMinTmpSize(srcShape, scaleShape, isTranspose, inputDataType, outputDataType);
    bool is_per_tensor = scaleShape.GetShapeSize() <= 1;
    maxLiveNodeCount = is_per_tensor && least > 0 ? 1 : 0;
    extraBuf = is_per_tensor ? 0 : least;
}

} // namespace AscendC
