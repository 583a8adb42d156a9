// The gradients of LayerNorm.
#pragma once

#include "ascendc/advanced/norms/moments.h"

namespace AscendC
{

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

// With z = (x - mean) / deviation, g = dy * gamma / deviation and t = g - z * mean(g * z), the gradient is t - mean(t).
template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T> &outputPdX, const LocalTensor<T> &resForGamma, const LocalTensor<T> &inputDy,
                   const LocalTensor<T> &inputX, const LocalTensor<T> &inputVariance, const LocalTensor<T> &inputMean,
                   const LocalTensor<T> &inputGamma, const LocalTensor<uint8_t> &sharedTmpBuffer, T epsilon,
                   const LayerNormGradTiling &tiling, const LayerNormGradShapeInfo &shapeInfo = {})
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("LayerNormGrad", tiling.loopNum * tiling.nohCalSize + tiling.nohTailSize, tiling.hLength,
                        tiling.nohCalSize);
    require_between(shape.call, "originalHLength", tiling.originalHLength, 1, shape.columns);
    if (shapeInfo.dataFormat != DataFormat::ND) {
        aicsim_stop("range", "format", nullptr, "LayerNormGrad takes only DataFormat::ND");
    }
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::layer_norm_gradient(shape.rows, shape.columns, sizeof(T), isReuseSource).least_bytes);
    channels real{tiling.originalHLength, shape.columns, __builtin_bit_cast(float, tiling.lastDimValueBack)};
    extent operands[] = {shape.all_of("outputPdX", outputPdX), shape.all_of("resForGamma", resForGamma),
                         shape.all_of("inputDy", inputDy), shape.all_of("inputX", inputX)};
    in_rounds(space, {shape.rows, 3 * shape.columns + BLOCK_FLOATS, shape.most_rows}, operands, [&](row_round part) {
        statistics<> row(part, part.take(shape.columns));
        matrix<float> z = part.take(shape.columns), g = part.take(shape.columns);
        subtract(z, widen(part.of(shape.of(inputX)), z), row.load(part.of(shape.each_row(inputMean)), 0));
        matrix<float> spread_of_x =
            deviation(row.slot(0), row.load(part.of(shape.each_row(inputVariance)), 0), epsilon);
        divide(z, z, spread_of_x);
        divide(g, widen(part.of(shape.of(inputDy)), g), spread_of_x);
        weigh_columns<T>(g, &inputGamma, nullptr, row.area);
        convert(part.of(shape.of(resForGamma)), z);
        multiply(row.area, g, z);
        multiply(z, z, row_means(row, row.area, real));
        subtract(g, g, z);
        subtract(g, g, row_means(row, g, real));
        convert(part.of(shape.of(outputPdX)), g);
    });
}

template <class T, bool isReuseSource = false>
void LayerNormGrad(const LocalTensor<T> &outputPdX, const LocalTensor<T> &resForGamma, const LocalTensor<T> &inputDy,
                   const LocalTensor<T> &inputX, const LocalTensor<T> &inputVariance, const LocalTensor<T> &inputMean,
                   const LocalTensor<T> &inputGamma, T epsilon, const LayerNormGradTiling &tiling,
                   const LayerNormGradShapeInfo &shapeInfo = {})
{
    LayerNormGrad<T, isReuseSource>(outputPdX, resForGamma, inputDy, inputX, inputVariance, inputMean, inputGamma,
                                    aicsim::advanced::stack_space(), epsilon, tiling, shapeInfo);
}

// The sums down the columns of dy * resForGamma and of dy.
template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T> &outputPdGamma, const LocalTensor<T> &outputPdBeta,
                       const LocalTensor<T> &resForGamma, const LocalTensor<T> &inputDy,
                       const LocalTensor<uint8_t> &sharedTmpBuffer, const LayerNormGradBetaTiling &tiling)
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("LayerNormGradBeta", tiling.loopRound * tiling.bsCurLength + tiling.bsTailSize, tiling.hLength,
                        tiling.bsCurLength);
    row_round totals{temporary(shape.call, sharedTmpBuffer,
                               sizes::layer_norm_gradient_beta(shape.rows, shape.columns, sizeof(T)).least_bytes),
                     0, 1};
    matrix<T> pd_gamma = rows_of(outputPdGamma, 1, shape.columns), pd_beta = rows_of(outputPdBeta, 1, shape.columns);
    matrix<float> gamma_sums = totals.floats_for(pd_gamma), beta_sums = totals.floats_for(pd_beta);
    fill(gamma_sums, 0.0f);
    fill(beta_sums, 0.0f);
    round_plan plan{shape.rows, shape.columns + copy_floats<T>(shape.columns), shape.most_rows};
    in_rounds(totals.space, plan, {shape.all_of("resForGamma", resForGamma), shape.all_of("inputDy", inputDy)},
              [&](row_round part) {
                  matrix<float> dy = part.as_floats(shape.of(inputDy)), products = part.take(shape.columns);
                  multiply(products, widen(part.of(shape.of(resForGamma)), products), dy);
                  accumulate<fold::SUM>(gamma_sums.data, products);
                  accumulate<fold::SUM>(beta_sums.data, dy);
              });
    convert(pd_gamma, gamma_sums);
    convert(pd_beta, beta_sums);
}

template <class T, bool isReuseSource = false>
void LayerNormGradBeta(const LocalTensor<T> &outputPdGamma, const LocalTensor<T> &outputPdBeta,
                       const LocalTensor<T> &resForGamma, const LocalTensor<T> &inputDy,
                       const LayerNormGradBetaTiling &tiling)
{
    LayerNormGradBeta<T, isReuseSource>(outputPdGamma, outputPdBeta, resForGamma, inputDy,
                                        aicsim::advanced::stack_space(), tiling);
}

} // namespace AscendC
