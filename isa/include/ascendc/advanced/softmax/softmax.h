// SoftMax, and the calls that are a part of it or follow it.
#pragma once

#include "ascendc/advanced/softmax/shapes.h"

namespace AscendC::aicsim_rowwise
{

// SoftMax, and LogSoftMax if `takes_logarithm`. `sums` and `maxima` may be empty.
template <class T, class U>
void softmax(const softmax_shape &shape, const LocalTensor<T> &dst, const matrix<U> &sums, const matrix<U> &maxima,
             const LocalTensor<T> &src, const LocalTensor<uint8_t> &buffer, bool takes_logarithm = false)
{
    static_assert(is_softmax_pair<T, U>, "SoftMax takes half or float, with sums and maxima of that type or float");
    constexpr float log10_of_e = 0.4342944819f;
    temporary space(shape.call, buffer, sizes::softmax(shape.rows, shape.columns, sizeof(U)).range().least_bytes);
    extent target = shape.all_of("dstTensor", dst), source = shape.all_of("srcTensor", src);
    forbid_partial_overlap(shape.call, target, source);
    in_rounds(space, shape.plan(copy_floats<T>(shape.columns)), {target, source}, [&](row_round part) {
        statistics<> row(part, part.take(shape.area_floats()));
        matrix<float> y = part.floats_for(shape.of(dst)), x = widen(part.of(shape.of(src)), y);
        matrix<float> maximum = row.of<fold::MAXIMUM>(x.some_columns(0, shape.real_columns));
        row.store(part.of(maxima), maximum);
        subtract(y, x, maximum);
        take_exponential(y);
        matrix<float> sum = row.of<fold::SUM>(y.some_columns(0, shape.real_columns));
        row.store(part.of(sums), sum);
        divide(y, y, sum);
        if (takes_logarithm) {
            take_logarithm(y);
            scale(y, y, log10_of_e);
        }
        convert(part.of(shape.of(dst)), y);
    });
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, class U>
void SoftMax(const LocalTensor<T> &dstTensor, const LocalTensor<U> &sumTensor, const LocalTensor<U> &maxTensor,
             const LocalTensor<T> &srcTensor, const LocalTensor<uint8_t> &sharedTmpBuffer, const SoftMaxTiling &tiling,
             const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    using namespace aicsim_rowwise;
    static_assert(config.mode == SoftmaxMode::SOFTMAX_NORMAL, "SoftMax has only SOFTMAX_NORMAL on arch 2201");
    if (on_vector_core()) {
        softmax_shape shape("SoftMax", srcTensor, softmaxShapeInfo, isDataFormatNZ, config);
        shape.follow(tiling, isBasicBlock);
        softmax(shape, dstTensor, statistic_of(sumTensor, shape.rows), statistic_of(maxTensor, shape.rows), srcTensor,
                sharedTmpBuffer);
    }
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, class U>
void SoftMax(const LocalTensor<T> &dstTensor, const LocalTensor<U> &sumTensor, const LocalTensor<U> &maxTensor,
             const LocalTensor<T> &srcTensor, const SoftMaxTiling &tiling,
             const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config, U>(
        dstTensor, sumTensor, maxTensor, srcTensor, aicsim::advanced::stack_space(), tiling, softmaxShapeInfo);
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
             const LocalTensor<uint8_t> &sharedTmpBuffer, const SoftMaxTiling &tiling,
             const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    using namespace aicsim_rowwise;
    if (on_vector_core()) {
        softmax_shape shape("SoftMax", srcTensor, softmaxShapeInfo, false, config);
        shape.follow(tiling, isBasicBlock);
        softmax(shape, dstTensor, matrix<T>(), matrix<T>(), srcTensor, sharedTmpBuffer);
    }
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>
void SoftMax(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const SoftMaxTiling &tiling,
             const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SoftMax<T, isReuseSource, isBasicBlock, config>(dstTensor, srcTensor, aicsim::advanced::stack_space(), tiling,
                                                    softmaxShapeInfo);
}

// The logarithm is to base 10, as the vendor's is.
template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void LogSoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &sum, const LocalTensor<T> &max,
                const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer, const LogSoftMaxTiling &tiling,
                const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    using namespace aicsim_rowwise;
    if (on_vector_core()) {
        softmax_shape shape("LogSoftMax", src, softmaxShapeInfo, isDataFormatNZ);
        shape.follow(tiling);
        forbid_overlap(shape.call, shape.all_of("dst", dst), shape.all_of("src", src));
        softmax(shape, dst, statistic_of(sum, shape.rows), statistic_of(max, shape.rows), src, sharedTmpBuffer, true);
    }
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, class U>
void SimpleSoftMax(const LocalTensor<T> &dstTensor, const LocalTensor<U> &inSumTensor,
                   const LocalTensor<U> &inMaxTensor, const LocalTensor<T> &srcTensor,
                   const LocalTensor<uint8_t> &sharedTmpBuffer, const SoftMaxTiling &tiling,
                   const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    using namespace aicsim_rowwise;
    static_assert(is_softmax_pair<T, U>,
                  "SimpleSoftMax takes half or float, with sums and maxima of that type or float");
    if (!on_vector_core()) {
        return;
    }
    softmax_shape shape("SimpleSoftMax", srcTensor, softmaxShapeInfo, isDataFormatNZ, config);
    shape.follow(tiling, isBasicBlock);
    temporary space(shape.call, sharedTmpBuffer,
                    sizes::softmax(shape.rows, shape.columns, sizeof(U)).range().least_bytes);
    extent target = shape.all_of("dstTensor", dstTensor), source = shape.all_of("srcTensor", srcTensor);
    forbid_partial_overlap(shape.call, target, source);
    in_rounds(space, shape.plan(copy_floats<T>(shape.columns)), {target, source}, [&](row_round part) {
        statistics<> row(part, part.take(BLOCK_FLOATS));
        matrix<float> y = part.floats_for(shape.of(dstTensor)), x = widen(part.of(shape.of(srcTensor)), y);
        subtract(y, x, row.load(part.of(statistic_of(inMaxTensor, shape.rows)), 0));
        take_exponential(y);
        divide(y, y, row.load(part.of(statistic_of(inSumTensor, shape.rows)), 0));
        convert(part.of(shape.of(dstTensor)), y);
    });
}

template <class T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,
          const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, class U>
void SimpleSoftMax(const LocalTensor<T> &dstTensor, const LocalTensor<U> &inSumTensor,
                   const LocalTensor<U> &inMaxTensor, const LocalTensor<T> &srcTensor, const SoftMaxTiling &tiling,
                   const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SimpleSoftMax<T, isReuseSource, isBasicBlock, isDataFormatNZ, config, U>(
        dstTensor, inSumTensor, inMaxTensor, srcTensor, aicsim::advanced::stack_space(), tiling, softmaxShapeInfo);
}

// Fills with `to` each row whose maximum has the bits `from`, and says whether there was one.
template <class T1, class T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T1> &softMaxRes, const LocalTensor<T2> &maxTensor, uint32_t from, T1 to,
                      const SoftMaxShapeInfo &softmaxShapeInfo)
{
    using namespace aicsim_rowwise;
    static_assert(is_real<T1> && is_real<T2>, "AdjustSoftMaxRes takes half or float");
    if (!on_vector_core()) {
        return false;
    }
    softmax_shape shape("AdjustSoftMaxRes", softMaxRes, softmaxShapeInfo, isDataFormatNZ);
    auto maxima = statistic_of(maxTensor, shape.rows, stepSizeMode != 0).template as<word_of<T2>>();
    bool found = false;
    vector::wait_for_vector_pipe();
    for (uint32_t row = 0; row < shape.rows; row++) {
        if (*maxima.at(row) == word_of<T2>(from)) {
            fill(shape.of(softMaxRes).some_rows(row, 1), to);
            found = true;
        }
    }
    return found;
}

} // namespace AscendC
