// The norms over a group of channels, and over the batch.
#pragma once

#include "ascendc/advanced/norms/moments.h"

namespace AscendC
{

// Each channel is padded to whole blocks.
template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T> &output, const LocalTensor<T> &outputMean, const LocalTensor<T> &outputVariance,
               const LocalTensor<T> &inputX, const LocalTensor<T> &gamma, const LocalTensor<T> &beta,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const T epsilon, const GroupNormTiling &tiling)
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> sample("GroupNorm", tiling.g, tiling.dhwAlignSize, tiling.bsCurLength);
    temporary space(sample.call, sharedTmpBuffer,
                    sizes::layer_norm(tiling.n * tiling.g, sample.columns, sizeof(T), isReuseSource).least_bytes);
    for (uint32_t group = 0; group < tiling.n * tiling.g; group += tiling.g) {
        LocalTensor<T> dst = output[group * sample.columns], src = inputX[group * sample.columns];
        in_rounds(space, sample.plan(), {sample.all_of("output", dst), sample.all_of("inputX", src)},
                  [&](row_round part) {
                      statistics<> row(part, part.take(sample.columns));
                      matrix<float> y = part.floats_for(sample.of(dst)), x = widen(part.of(sample.of(src)), y);
                      standardise(row, y, x, {tiling.hw, tiling.hwAlignSize, tiling.factor}, epsilon,
                                  part.of(sample.each_row(outputMean[group])),
                                  part.of(sample.each_row(outputVariance[group])));
                      int64_t channel = part.first * tiling.d;
                      weigh_rows({y.data, part.rows * tiling.d, tiling.hwAlignSize}, pointer(gamma) + channel,
                                 pointer(beta) + channel, row.area.data);
                      convert(part.of(sample.of(dst)), y);
                  });
    }
}

template <class T, bool isReuseSource = false>
void GroupNorm(const LocalTensor<T> &output, const LocalTensor<T> &outputMean, const LocalTensor<T> &outputVariance,
               const LocalTensor<T> &inputX, const LocalTensor<T> &gamma, const LocalTensor<T> &beta, const T epsilon,
               const GroupNormTiling &tiling)
{
    GroupNorm<T, isReuseSource>(output, outputMean, outputVariance, inputX, gamma, beta,
                                aicsim::advanced::stack_space(), epsilon, tiling);
}

// The moments are those of each column, while gamma and beta have a value for each row.
template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T> &output, const LocalTensor<T> &outputMean, const LocalTensor<T> &outputVariance,
               const LocalTensor<T> &inputX, const LocalTensor<T> &gamm, const LocalTensor<T> &beta,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const T epsilon, const BatchNormTiling &tiling)
{
    using namespace aicsim_rowwise;
    if (!on_vector_core()) {
        return;
    }
    norm_shape<T> shape("BatchNorm", tiling.originalBLength, tiling.meanVarSize, 0);
    require_filled(shape.call, "originalBLength", shape.rows);
    check_basic_block(shape.call, isBasicBlock, shape.rows, shape.columns);
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::batch_norm(shape.rows, shape.columns, sizeof(T), isBasicBlock).least_bytes);
    extent target = shape.all_of("output", output), source = shape.all_of("inputX", inputX);
    forbid_partial_overlap(shape.call, target, source);
    // Here a round is some blocks of columns.
    round_plan plan{shape.columns / per_block<T>, (2 * shape.rows + 1) * per_block<T>,
                    tiling.shCurLength / per_block<T>};
    in_rounds(space, plan, {target, source}, [&](row_round part) {
        int64_t first = part.first * per_block<T>, columns = part.rows * per_block<T>;
        matrix<float> y = take_matrix<float>(part.space, shape.rows, columns);
        matrix<float> terms = take_matrix<float>(part.space, shape.rows, columns);
        matrix<float> moment = take_matrix<float>(part.space, 1, columns);
        auto find_moment = [&](const matrix<float> &values, const LocalTensor<T> &result) {
            scale(terms, values, tiling.firstDimValueBack);
            fold_columns<fold::SUM>(moment.data, terms);
            convert(rows_of(result[first], 1, columns), moment);
        };
        matrix<float> x = widen(shape.of(inputX).some_columns(first, columns), y);
        find_moment(x, outputMean);
        subtract(y, x, moment);
        multiply(terms, y, y);
        find_moment(terms, outputVariance);
        divide(y, y, deviation(moment, moment, epsilon));
        weigh_rows(y, pointer(gamm), pointer(beta), terms.data);
        convert(shape.of(output).some_columns(first, columns), y);
    });
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false>
void BatchNorm(const LocalTensor<T> &output, const LocalTensor<T> &outputMean, const LocalTensor<T> &outputVariance,
               const LocalTensor<T> &inputX, const LocalTensor<T> &gamm, const LocalTensor<T> &beta, const T epsilon,
               const BatchNormTiling &tiling)
{
    BatchNorm<T, isReuseSource, isBasicBlock>(output, outputMean, outputVariance, inputX, gamm, beta,
                                              aicsim::advanced::stack_space(), epsilon, tiling);
}

} // namespace AscendC
