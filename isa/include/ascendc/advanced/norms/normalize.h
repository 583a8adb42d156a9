// The LayerNorm that gives the reciprocal of the standard deviation, and its second half, Normalize.
#pragma once

#include "ascendc/advanced/norms/moments.h"

namespace AscendC
{

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
constexpr NormalizeConfig NLCFG_NORM = {}, NLCFG_NOBETA = {ReducePattern::AR, -1, true, false},
                          NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true},
                          NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};

struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

// Finishes rows from which the mean has been taken: y / deviation * gamma + beta.
template <class Config, class U>
void normalise(const statistics<> &row, const matrix<float> &y, const matrix<float> &variance, float epsilon,
               const matrix<float> &reciprocals, const Config &config, const LocalTensor<U> &gamma,
               const LocalTensor<U> &beta)
{
    matrix<float> reciprocal = deviation(row.slot(0), variance, epsilon);
    fill(row.spare, 1.0f);
    divide(reciprocal, row.spare, reciprocal);
    row.store(reciprocals, reciprocal);
    multiply(y, y, reciprocal);
    weigh_columns(y, config.isNoGamma ? nullptr : &gamma, config.isNoBeta ? nullptr : &beta, row.area);
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class U, class T, bool isReuseSource = false, const LayerNormConfig &config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T> &output, const LocalTensor<float> &outputMean, const LocalTensor<float> &outputRstd,
               const LocalTensor<T> &inputX, const LocalTensor<U> &gamma, const LocalTensor<U> &beta, float epsilon,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const LayerNormPara &para,
               const LayerNormSeparateTiling &tiling)
{
    using namespace aicsim_rowwise;
    static_assert(is_one_of<U, T, float>, "LayerNorm takes gamma and beta of the input's type, or float");
    static_assert(!config.isOnlyOutput && config.isOutputRstd,
                  "LayerNorm has only isOnlyOutput = false and isOutputRstd = true on arch 2201");
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("LayerNorm", para.aLength, para.rLengthWithPadding, tiling.aCurLength);
    require_between(shape.call, "rLength", para.rLength, 1, shape.columns);
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::layer_norm_with_rstd(shape.rows, shape.columns, sizeof(T)).least_bytes);
    extent target = shape.all_of("output", output), source = shape.all_of("inputX", inputX);
    forbid_overlap(shape.call, target, source);
    in_rounds(space, shape.plan(), {target, source}, [&](row_round part) {
        statistics<> row(part, part.take(shape.columns));
        matrix<float> y = part.floats_for(shape.of(output)), x = widen(part.of(shape.of(inputX)), y);
        matrix<float> variance =
            centre(row, y, x, {para.rLength, shape.columns, 1.0f / para.rLength}, part.of(shape.each_row(outputMean)));
        normalise(row, y, variance, epsilon, part.of(shape.each_row(outputRstd)), config, gamma, beta);
        convert(part.of(shape.of(output)), y);
    });
}

template <class U, class T, bool isReuseSource = false, const LayerNormConfig &config = LNCFG_NORM>
void LayerNorm(const LocalTensor<T> &output, const LocalTensor<float> &outputMean, const LocalTensor<float> &outputRstd,
               const LocalTensor<T> &inputX, const LocalTensor<U> &gamma, const LocalTensor<U> &beta, float epsilon,
               const LayerNormPara &para, const LayerNormSeparateTiling &tiling)
{
    LayerNorm<U, T, isReuseSource, config>(output, outputMean, outputRstd, inputX, gamma, beta, epsilon,
                                           aicsim::advanced::stack_space(), para, tiling);
}

template <class U, class T, bool isReuseSource = false, const NormalizeConfig &config = NLCFG_NORM>
void Normalize(const LocalTensor<T> &output, const LocalTensor<float> &outputRstd, const LocalTensor<float> &inputMean,
               const LocalTensor<float> &inputVariance, const LocalTensor<T> &inputX, const LocalTensor<U> &gamma,
               const LocalTensor<U> &beta, const LocalTensor<uint8_t> &sharedTmpBuffer, float epsilon,
               const NormalizePara &para)
{
    using namespace aicsim_rowwise;
    static_assert(is_one_of<U, T, float>, "Normalize takes gamma and beta of the input's type, or float");
    static_assert(config.reducePattern == ReducePattern::AR && !config.isOnlyOutput,
                  "Normalize has only ReducePattern::AR and isOnlyOutput = false");
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("Normalize", para.aLength, para.rLengthWithPadding, 0);
    if (config.aLength != -1) {
        require_between(shape.call, "para.aLength", para.aLength, config.aLength, config.aLength);
    }
    temporary space(shape.call, sharedTmpBuffer, sizes::normalize(shape.rows, shape.columns, sizeof(U)).least_bytes);
    extent target = shape.all_of("output", output), source = shape.all_of("inputX", inputX);
    forbid_overlap(shape.call, target, source);
    int64_t area_floats = greater(BLOCK_FLOATS, copy_floats<U>(shape.columns));
    round_plan plan{shape.rows, area_floats + BLOCK_FLOATS + copy_floats<T>(shape.columns)};
    in_rounds(space, plan, {target, source}, [&](row_round part) {
        statistics<> row(part, part.take(area_floats));
        matrix<float> y = part.floats_for(shape.of(output)), x = widen(part.of(shape.of(inputX)), y);
        subtract(y, x, row.load(part.of(shape.each_row(inputMean)), 0));
        normalise(row, y, row.load(part.of(shape.each_row(inputVariance)), 0), epsilon,
                  part.of(shape.each_row(outputRstd)), config, gamma, beta);
        convert(part.of(shape.of(output)), y);
    });
}

template <class U, class T, bool isReuseSource = false, const NormalizeConfig &config = NLCFG_NORM>
void Normalize(const LocalTensor<T> &output, const LocalTensor<float> &outputRstd, const LocalTensor<float> &inputMean,
               const LocalTensor<float> &inputVariance, const LocalTensor<T> &inputX, const LocalTensor<U> &gamma,
               const LocalTensor<U> &beta, float epsilon, const NormalizePara &para)
{
    Normalize<U, T, isReuseSource, config>(output, outputRstd, inputMean, inputVariance, inputX, gamma, beta,
                                           aicsim::advanced::stack_space(), epsilon, para);
}

} // namespace AscendC
