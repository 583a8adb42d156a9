// The shape that a kernel may attach to a tensor.
#pragma once

#include "ascendc/base.h"
#include "ascendc/data_format.h"

namespace AscendC
{

constexpr int32_t K_MAX_DIM = 8;

struct ShapeInfo {
    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[K_MAX_DIM];
    uint32_t originalShape[K_MAX_DIM];
    DataFormat dataFormat = DataFormat::ND;

    AICSIM_CALL ShapeInfo()
    {
    }

    ShapeInfo(uint8_t inputShapeDim, const uint32_t inputShape[], uint8_t inputOriginalShapeDim,
              const uint32_t inputOriginalShape[], DataFormat inputFormat)
        : shapeDim(inputShapeDim), originalShapeDim(inputOriginalShapeDim), dataFormat(inputFormat)
    {
        if (shapeDim > K_MAX_DIM || originalShapeDim > K_MAX_DIM) {
            aicsim_stop("range", "shape", NULL, "a ShapeInfo holds at most %d dimensions", K_MAX_DIM);
        }
        for (int i = 0; i < shapeDim; i++) {
            shape[i] = inputShape[i];
        }
        for (int i = 0; i < originalShapeDim; i++) {
            originalShape[i] = inputOriginalShape[i];
        }
    }

    ShapeInfo(uint8_t inputShapeDim, const uint32_t inputShape[], DataFormat inputFormat = DataFormat::ND)
        : ShapeInfo(inputShapeDim, inputShape, inputShapeDim, inputShape, inputFormat)
    {
    }
};

inline int GetShapeSize(const ShapeInfo &shapeInfo)
{
    int size = 1;
    for (int i = 0; i < shapeInfo.shapeDim; i++) {
        size *= shapeInfo.shape[i];
    }
    return size;
}

} // namespace AscendC
