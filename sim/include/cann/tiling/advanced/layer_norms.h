// The host side of LayerNorm, its gradients, Normalize and Welford's method. With too little space, a tiling is left
// as it was.
#pragma once

#include "tiling/advanced/norm_loops.h"

namespace AscendC
{

// The shape is [B, S, H, original H].
inline void GetLayerNormMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, bool isReuseSource,
                                      uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(layer_norm(rows_of(srcShape), dimension(srcShape, 2), typeSize, isReuseSource), maxValue, minValue);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, Tiling &result)
{
    using namespace aicsim_sizes;
    two_moment_loop loop(rows_of(srcShape), dimension(srcShape, 2), stackBufferSize, typeSize, isReuseSource);
    if (loop.round_rows > 0) {
        tiling::LayerNormTiling plain;
        describe_shape(plain, srcShape, dimension(srcShape, 3));
        loop.describe(plain);
        plain.lastDimValueBack = 1.0f / plain.originalHLength;
        hand_over(plain, result);
    }
}

// The old spelling.
inline void GetLayerNormNDTillingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool isReuseSource, optiling::LayerNormTiling &tilling)
{
    GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, tilling);
}

// The shape is [A, R].
inline void GetLayerNormMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, [[maybe_unused]] bool isReuseSource,
                                      [[maybe_unused]] bool isComputeRstd, [[maybe_unused]] bool isOnlyOutput,
                                      uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(layer_norm_with_rstd(dimension(srcShape, 0), padded(dimension(srcShape, 1), typeSize), typeSize),
              maxValue, minValue);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              [[maybe_unused]] bool isReuseSource, [[maybe_unused]] bool isComputeRstd, Tiling &result)
{
    using namespace aicsim_sizes;
    tiling::LayerNormSeparateTiling plain;
    plain.aLength = dimension(srcShape, 0);
    plain.rLength = dimension(srcShape, 1);
    uint32_t variance_floats = round_up(plain.aLength, BLOCK_FLOATS);
    norm_loop loop(plain.aLength, padded(plain.rLength, typeSize), stackBufferSize, variance_floats, 2);
    if (loop.round_rows > 0) {
        describe_rounds(plain, loop, stackBufferSize, variance_floats, 2);
        plain.arCurLength = loop.round_size();
        plain.aCurLength = loop.round_rows;
        plain.rValueBack = 1.0f / plain.rLength;
        hand_over(plain, result);
    }
}

inline void GetNormalizeMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSizeU, uint32_t typeSizeT,
                                      [[maybe_unused]] bool isReuseSource, [[maybe_unused]] bool isComputeRstd,
                                      [[maybe_unused]] bool isOnlyOutput, uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(normalize(dimension(srcShape, 0), padded(dimension(srcShape, 1), typeSizeT), typeSizeU), maxValue,
              minValue);
}

inline void GetLayerNormGradMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, bool isReuseSource,
                                          uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(layer_norm_gradient(rows_of(srcShape), dimension(srcShape, 2), typeSize, isReuseSource), maxValue,
              minValue);
}

template <class Tiling>
void GetLayerNormGradNDTilingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool isReuseSource, Tiling &result)
{
    using namespace aicsim_sizes;
    tiling::LayerNormGradTiling plain;
    describe_shape(plain, srcShape, dimension(srcShape, 3));
    uint32_t copies = layer_norm_gradient_copies(typeSize, isReuseSource);
    norm_loop loop(UINT32_MAX, plain.hLength, stackBufferSize, 0, copies);
    loop.rows = rows_of(srcShape);
    loop.round_rows = padded(greater(loop.round_rows, 1), typeSize);
    plain.stackBufferSize = stackBufferSize;
    plain.oneCalSize = loop.round_size();
    plain.nohCalSize = loop.round_rows;
    plain.loopNum = loop.rounds();
    plain.tailSize = loop.tail_size();
    plain.nohTailSize = loop.tail_rows();
    plain.tmpTensorBSHSize = plain.pdVarTensorSize = plain.pdMeanTensorSize = plain.oneCalSize;
    plain.x1TensorSize = plain.x2TensorSize = plain.x3TensorSize = plain.oneCalSize;
    plain.tmpTensorSize = plain.tmpTensor1Size = plain.tmpTensor2Size = plain.oneCalSize;
    // The copies follow each other. Those that the call does without stay at 0.
    std::vector<uint32_t *> positions = {&plain.tmpTensorBSHPos, &plain.pdVarTensorPos, &plain.pdMeanTensorPos,
                                         &plain.x1TensorPos,     &plain.x2TensorPos,    &plain.x3TensorPos,
                                         &plain.tmpTensorPos,    &plain.tmpTensor1Pos,  &plain.tmpTensor2Pos};
    if (isReuseSource && typeSize == FLOAT_BYTES) {
        positions[3] = &plain.x3TensorPos;
    }
    for (uint32_t copy = 0; copy < copies; copy++) {
        *positions[copy] = copy * plain.oneCalSize;
    }
    plain.lastDimValueBack = __builtin_bit_cast(uint32_t, 1.0f / plain.originalHLength);
    plain.lastDimValueBackMulTwo = __builtin_bit_cast(uint32_t, 2.0f / plain.originalHLength);
    hand_over(plain, result);
}

inline void GetLayerNormGradBetaMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize,
                                              [[maybe_unused]] bool isReuseSource, uint32_t &maxValue,
                                              uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(layer_norm_gradient_beta(rows_of(srcShape), dimension(srcShape, 2), typeSize), maxValue, minValue);
}

template <class Tiling>
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      [[maybe_unused]] bool isReuseSource, Tiling &result)
{
    using namespace aicsim_sizes;
    tiling::LayerNormGradBetaTiling plain;
    describe_shape(plain, srcShape, dimension(srcShape, 3));
    bool is_half = typeSize == HALF_BYTES;
    plain.numberOfTmpBuf = is_half ? 2 : 1;
    norm_loop loop(rows_of(srcShape), plain.hLength, stackBufferSize, is_half ? 2 * plain.hLength : 0,
                   plain.numberOfTmpBuf);
    if (loop.round_rows == 0) {
        return;
    }
    plain.stackBufferSize = stackBufferSize / FLOAT_BYTES;
    plain.bshLength = loop.rows * loop.columns;
    plain.bsLength = loop.rows;
    plain.oneCalSize = plain.bshCurLength = loop.round_size();
    plain.bsCurLength = loop.round_rows;
    plain.loopRound = loop.rounds();
    plain.inputTailSize = loop.tail_size();
    plain.inputTailPos = loop.tail_position();
    plain.bsTailSize = loop.tail_rows();
    if (is_half) {
        plain.betaTempTensorPos = plain.hLength;
        plain.inputDyTmpTensorPos = 2 * plain.hLength;
        plain.resForGammaTmpTensorPos = plain.inputDyTmpTensorPos + plain.oneCalSize;
    }
    hand_over(plain, result);
}

inline void GetWelfordUpdateMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSizeT,
                                          [[maybe_unused]] uint32_t typeSizeU, bool isReuseSource,
                                          [[maybe_unused]] bool isInplace, uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(welford_update(dimension(srcShape, 0) * dimension(srcShape, 1), typeSizeT, isReuseSource), maxValue,
              minValue);
}

inline void GetWelfordFinalizeMaxMinTmpSize(const ge::Shape &srcShape, [[maybe_unused]] uint32_t typeSize,
                                            [[maybe_unused]] bool isReuseSource, uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(welford_finalize(dimension(srcShape, 0)), maxValue, minValue);
}

} // namespace AscendC
