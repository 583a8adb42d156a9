// The norms along the last axis.
#pragma once

#include "ascendc/advanced/norms/moments.h"

namespace AscendC
{

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T> &dstLocal, const LocalTensor<T> &srcLocal, const LocalTensor<T> &gammaLocal,
             const LocalTensor<uint8_t> &sharedTmpBuffer, const T epsilon, const RmsNormTiling &tiling)
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("RmsNorm", tiling.loopRound * tiling.mainBsLength + tiling.tailBsLength, tiling.hLength,
                        tiling.mainBsLength);
    require_between(shape.call, "originalHLength", tiling.originalHLength, 1, shape.columns);
    check_basic_block(shape.call, isBasicBlock, shape.rows, shape.columns);
    temporary space(shape.call, sharedTmpBuffer, sizes::rms_norm(shape.rows, shape.columns, sizeof(T)).least_bytes);
    extent target = shape.all_of("dstLocal", dstLocal), gamma("gammaLocal", gammaLocal, shape.columns);
    forbid_overlap(shape.call, target, gamma);
    in_rounds(space, shape.plan(), {target, shape.all_of("srcLocal", srcLocal), gamma}, [&](row_round part) {
        statistics<> row(part, part.take(shape.columns));
        matrix<float> y = part.floats_for(shape.of(dstLocal)), x = widen(part.of(shape.of(srcLocal)), y);
        matrix<float> square =
            mean_squares(row, x, {tiling.originalHLength, shape.columns, tiling.reciprocalOfHLength});
        divide(y, x, deviation(square, square, epsilon));
        weigh_columns<T>(y, &gammaLocal, nullptr, row.area);
        convert(part.of(shape.of(dstLocal)), y);
    });
}

template <class T, bool isBasicBlock = false>
void RmsNorm(const LocalTensor<T> &dstLocal, const LocalTensor<T> &srcLocal, const LocalTensor<T> &gammaLocal,
             const T epsilon, const RmsNormTiling &tiling)
{
    RmsNorm<T, isBasicBlock>(dstLocal, srcLocal, gammaLocal, aicsim::advanced::stack_space(), epsilon, tiling);
}

template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T> &output, const LocalTensor<T> &outputMean, const LocalTensor<T> &outputVariance,
               const LocalTensor<T> &inputX, const LocalTensor<T> &gamma, const LocalTensor<T> &beta,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const T epsilon, const LayerNormTiling &tiling)
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("LayerNorm", tiling.loopRound * tiling.bsCurLength + tiling.meanVarTailSize, tiling.hLength,
                        tiling.bsCurLength);
    require_between(shape.call, "originalHLength", tiling.originalHLength, 1, shape.columns);
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::layer_norm(shape.rows, shape.columns, sizeof(T), isReuseSource).least_bytes);
    extent target = shape.all_of("output", output), source = shape.all_of("inputX", inputX);
    forbid_partial_overlap(shape.call, target, source);
    forbid_overlap(shape.call, {"outputMean", outputMean, shape.rows}, source);
    forbid_overlap(shape.call, {"outputVariance", outputVariance, shape.rows}, source);
    forbid_overlap(shape.call, target, {"gamma", gamma, shape.columns});
    forbid_overlap(shape.call, target, {"beta", beta, shape.columns});
    in_rounds(space, shape.plan(), {target, source}, [&](row_round part) {
        statistics<> row(part, part.take(shape.columns));
        matrix<float> y = part.floats_for(shape.of(output)), x = widen(part.of(shape.of(inputX)), y);
        standardise(row, y, x, {tiling.originalHLength, shape.columns, tiling.lastDimValueBack}, epsilon,
                    part.of(shape.each_row(outputMean)), part.of(shape.each_row(outputVariance)));
        weigh_columns(y, &gamma, &beta, row.area);
        convert(part.of(shape.of(output)), y);
    });
}

template <class T, bool isReuseSource = false>
void LayerNorm(const LocalTensor<T> &output, const LocalTensor<T> &outputMean, const LocalTensor<T> &outputVariance,
               const LocalTensor<T> &inputX, const LocalTensor<T> &gamma, const LocalTensor<T> &beta, const T epsilon,
               const LayerNormTiling &tiling)
{
    LayerNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta,
                                aicsim::advanced::stack_space(), epsilon, tiling);
}

// LayerNorm of alpha * src + gx. Despite its name, rstdLocal gets the variance, as it does on a card.
template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T> &dstLocal, const LocalTensor<T> &meanLocal, const LocalTensor<T> &rstdLocal,
              const LocalTensor<T> &srcLocal, const LocalTensor<T> &gxLocal, const LocalTensor<T> &betaLocal,
              const LocalTensor<T> &gammaLocal, const LocalTensor<uint8_t> &sharedTmpBuffer, const T alpha,
              const T epsilon, const DeepNormTiling &tiling)
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("DeepNorm", tiling.loopRound * tiling.bsCurLength + tiling.meanVarTailSize, tiling.hLength,
                        tiling.bsCurLength);
    require_between(shape.call, "hLength", shape.columns, 1, sizes::MOST_DEEP_NORM_COLUMNS);
    require_between(shape.call, "originalHLength", tiling.originalHLength, 1, shape.columns);
    check_basic_block(shape.call, isBasicBlock, shape.rows, shape.columns);
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::layer_norm(shape.rows, shape.columns, sizeof(T), isReuseSrc).least_bytes);
    extent target = shape.all_of("dstLocal", dstLocal), source = shape.all_of("srcLocal", srcLocal);
    if (!isReuseSrc) {
        forbid_overlap(shape.call, target, source);
    }
    in_rounds(space, shape.plan(), {target, source, shape.all_of("gxLocal", gxLocal)}, [&](row_round part) {
        statistics<> row(part, part.take(shape.columns));
        matrix<float> y = part.floats_for(shape.of(dstLocal));
        scale(row.area, widen(part.of(shape.of(srcLocal)), row.area), alpha);
        add(y, row.area, widen(part.of(shape.of(gxLocal)), y));
        standardise(row, y, y, {tiling.originalHLength, shape.columns, tiling.lastDimValueBack}, epsilon,
                    part.of(shape.each_row(meanLocal)), part.of(shape.each_row(rstdLocal)));
        weigh_columns(y, &gammaLocal, &betaLocal, row.area);
        convert(part.of(shape.of(dstLocal)), y);
    });
}

template <class T, bool isReuseSrc = false, bool isBasicBlock = false>
void DeepNorm(const LocalTensor<T> &dstLocal, const LocalTensor<T> &meanLocal, const LocalTensor<T> &rstdLocal,
              const LocalTensor<T> &srcLocal, const LocalTensor<T> &gxLocal, const LocalTensor<T> &betaLocal,
              const LocalTensor<T> &gammaLocal, const T alpha, const T epsilon, const DeepNormTiling &tiling)
{
    DeepNorm<T, isReuseSrc, isBasicBlock>(dstLocal, meanLocal, rstdLocal, srcLocal, gxLocal, betaLocal, gammaLocal,
                                          aicsim::advanced::stack_space(), alpha, epsilon, tiling);
}

} // namespace AscendC
