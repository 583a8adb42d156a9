// Welford's method: the mean and variance of a long row that arrives in parts. Each lane keeps its own mean and sum of
// squared distances, and the last step joins the lanes.
#pragma once

#include "ascendc/advanced/norms/moments.h"

namespace AscendC
{

struct WelfordUpdateConfig {
    bool isInplace = false;
};
constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {};

struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};

struct WelfordFinalizeConfig {
    bool isCorrection = false;
};
constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {};

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec;
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

// `find_counts(counts, first)` writes how many elements each lane from `first` on has seen. `mean_weight` is the weight
// of one element in the mean.
template <class Counts>
void join_lanes(const LocalTensor<float> &mean, const LocalTensor<float> &variance, const LocalTensor<float> &means,
                const LocalTensor<float> &squares, const LocalTensor<uint8_t> &buffer, const WelfordFinalizePara &para,
                float mean_weight, Counts find_counts)
{
    const char *call = "WelfordFinalize";
    require_whole_blocks<float>(call, "abLength", para.abLength);
    extent operands[] = {{"outputMean", mean, BLOCK_FLOATS},
                         {"outputVariance", variance, BLOCK_FLOATS},
                         {"inputMean", means, para.abLength},
                         {"inputVariance", squares, para.abLength}};
    for (int output = 0; output < 2; output++) {
        forbid_overlap(call, operands[output], operands[2]);
        forbid_overlap(call, operands[output], operands[3]);
    }
    temporary space(call, buffer, sizes::welford_finalize(para.abLength).least_bytes);
    auto sum_over_lanes = [&](const matrix<float> &total, auto find_terms) {
        fill(total, 0.0f);
        in_stretches(space, para.abLength, 3, operands, [&](row_round part, int64_t first, int64_t count) {
            statistics<> row(part, part.take(count));
            matrix<float> counts = part.take(count);
            find_counts(counts, first);
            find_terms(row.area, counts, rows_of(means[first], 1, count), rows_of(squares[first], 1, count));
            add(total, total, row.of<fold::SUM>(row.area));
        });
    };
    using row_of_floats = const matrix<float> &;
    matrix<float> whole_mean = statistic_of(mean, 1), whole_variance = statistic_of(variance, 1);
    sum_over_lanes(whole_mean, [&](row_of_floats terms, row_of_floats counts, row_of_floats own_means, row_of_floats) {
        scale(terms, counts, mean_weight);
        multiply(terms, terms, own_means);
    });
    sum_over_lanes(whole_variance,
                   [&](row_of_floats terms, row_of_floats counts, row_of_floats own_means, row_of_floats own_squares) {
                       subtract(terms, own_means, whole_mean);
                       multiply(terms, terms, terms);
                       multiply(terms, terms, counts);
                       add(terms, terms, own_squares);
                       scale(terms, terms, para.rRec);
                   });
    fill_right(whole_mean, 1, 0.0f);
    fill_right(whole_variance, 1, 0.0f);
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig &config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U> &outputMean, const LocalTensor<U> &outputVariance,
                   const LocalTensor<U> &inputMean, const LocalTensor<U> &inputVariance, const LocalTensor<T> &inputX,
                   const LocalTensor<uint8_t> &sharedTmpBuffer, const WelfordUpdateParam &para)
{
    using namespace aicsim_rowwise;
    static_assert(is_real<T> && is_same<U, float>, "WelfordUpdate takes half or float, with moments of float");
    if (!on_vector_core()) {
        return;
    }
    const char *call = "WelfordUpdate";
    require_between(call, "rnLength", para.rnLength, 1, 1);
    require_whole_blocks<T>(call, "abLength", para.abLength);
    require_between(call, "abComputeLength", para.abComputeLength, 1, para.abLength);
    uint32_t lanes = para.abComputeLength;
    extent operands[] = {{"outputMean", outputMean, lanes},
                         {"outputVariance", outputVariance, lanes},
                         {"inputMean", inputMean, lanes},
                         {"inputVariance", inputVariance, lanes},
                         {"inputX", inputX, lanes}};
    forbid_partial_overlap(call, operands[0], operands[2]);
    forbid_partial_overlap(call, operands[1], operands[3]);
    forbid_overlap(call, operands[0], operands[4]);
    forbid_overlap(call, operands[1], operands[4]);
    temporary space(call, sharedTmpBuffer, sizes::welford_update(para.abLength, sizeof(T), isReuseSource).least_bytes);
    if (config.isInplace && lanes < para.abLength) {
        convert(rows_of(outputMean, 1, para.abLength), rows_of(inputMean, 1, para.abLength));
        convert(rows_of(outputVariance, 1, para.abLength), rows_of(inputVariance, 1, para.abLength));
    }
    in_stretches(space, lanes, is_same<T, float> ? 2 : 3, operands, [&](row_round part, int64_t first, int64_t count) {
        auto stretch = [&](const auto &tensor) { return rows_of(tensor[first], 1, count); };
        matrix<float> x = part.as_floats(stretch(inputX)), distance = part.take(count), step = part.take(count);
        subtract(distance, x, stretch(inputMean));
        scale(step, distance, para.nRec);
        add(stretch(outputMean), stretch(inputMean), step);
        subtract(step, x, stretch(outputMean));
        multiply(step, step, distance);
        add(stretch(outputVariance), stretch(inputVariance), step);
    });
}

template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig &config = WFUPDATE_DEFAULT_CFG>
void WelfordUpdate(const LocalTensor<U> &outputMean, const LocalTensor<U> &outputVariance,
                   const LocalTensor<U> &inputMean, const LocalTensor<U> &inputVariance, const LocalTensor<T> &inputX,
                   const WelfordUpdateParam &para)
{
    WelfordUpdate<T, U, isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance, inputX,
                                               aicsim::advanced::stack_space(), para);
}

template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float> &outputMean, const LocalTensor<float> &outputVariance,
                     const LocalTensor<float> &inputMean, const LocalTensor<float> &inputVariance,
                     const LocalTensor<int32_t> &counts, const LocalTensor<uint8_t> &sharedTmpBuffer,
                     const WelfordFinalizePara &para)
{
    using namespace aicsim_rowwise;
    static_assert(!config.isCorrection, "WelfordFinalize has no isCorrection on arch 2201");
    if (on_vector_core()) {
        join_lanes(outputMean, outputVariance, inputMean, inputVariance, sharedTmpBuffer, para, para.rRec,
                   [&](const auto &seen, int64_t first) { convert(seen, rows_of(counts[first], 1, seen.columns)); });
    }
}

template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float> &outputMean, const LocalTensor<float> &outputVariance,
                     const LocalTensor<float> &inputMean, const LocalTensor<float> &inputVariance,
                     const LocalTensor<int32_t> &counts, const WelfordFinalizePara &para)
{
    WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance, counts,
                                           aicsim::advanced::stack_space(), para);
}

// The first headCountLength lanes have seen headCount elements, and the others tailCount. With no tail, all have seen
// rnLength.
template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float> &outputMean, const LocalTensor<float> &outputVariance,
                     const LocalTensor<float> &inputMean, const LocalTensor<float> &inputVariance,
                     const LocalTensor<uint8_t> &sharedTmpBuffer, const WelfordFinalizePara &para)
{
    using namespace aicsim_rowwise;
    static_assert(!config.isCorrection, "WelfordFinalize has no isCorrection on arch 2201");
    if (!on_vector_core()) {
        return;
    }
    require_between("WelfordFinalize", "headCountLength + tailCountLength", para.headCountLength + para.tailCountLength,
                    para.abLength, para.abLength);
    if (para.tailCount == 0) {
        require_between("WelfordFinalize", "with a tailCount of 0, tailCountLength", para.tailCountLength, 0, 0);
    }
    bool has_tail = para.tailCountLength > 0;
    float mean_weight = has_tail ? para.rRec : para.abRec / para.rnLength;
    join_lanes(outputMean, outputVariance, inputMean, inputVariance, sharedTmpBuffer, para, mean_weight,
               [&](const auto &seen, int64_t first) {
                   fill(seen, float(has_tail ? para.tailCount : para.rnLength));
                   if (has_tail) {
                       fill(seen.some_columns(0, lesser(para.headCountLength - first, seen.columns)),
                            float(para.headCount));
                   }
               });
}

template <bool isReuseSource = false, const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>
void WelfordFinalize(const LocalTensor<float> &outputMean, const LocalTensor<float> &outputVariance,
                     const LocalTensor<float> &inputMean, const LocalTensor<float> &inputVariance,
                     const WelfordFinalizePara &para)
{
    WelfordFinalize<isReuseSource, config>(outputMean, outputVariance, inputMean, inputVariance,
                                           aicsim::advanced::stack_space(), para);
}

} // namespace AscendC
