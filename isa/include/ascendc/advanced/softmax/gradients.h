// The gradient of softmax: (grad - sum(grad * src)) * src. Its front is the sum alone.
#pragma once

#include "ascendc/advanced/softmax/shapes.h"

namespace AscendC::aicsim_rowwise
{

template <class T>
void softmax_gradient(const softmax_shape &shape, const LocalTensor<T> &dst, const LocalTensor<T> &grad,
                      const LocalTensor<T> &src, const LocalTensor<uint8_t> &buffer, bool is_front)
{
    static_assert(is_real<T>, "SoftmaxGrad and SoftmaxGradFront take half or float");
    temporary space(shape.call, buffer,
                    sizes::softmax_gradient(shape.rows, shape.columns, sizeof(T), is_front).range().least_bytes);
    extent target("dstTensor", dst, shape.rows * (is_front ? per_block<T> : shape.columns));
    round_plan plan = shape.plan(shape.columns + 2 * copy_floats<T>(shape.columns));
    in_rounds(space, plan, {target, shape.all_of("gradTensor", grad), shape.all_of("srcTensor", src)},
              [&](row_round part) {
                  statistics<> row(part, part.take(shape.area_floats()));
                  matrix<float> g = part.as_floats(shape.of(grad)), y = part.as_floats(shape.of(src));
                  matrix<float> work = part.take(shape.columns);
                  multiply(work, g, y);
                  matrix<float> sum = row.of<fold::SUM>(work.some_columns(0, shape.real_columns));
                  if (is_front) {
                      row.store(part.of(statistic_of(dst, shape.rows)), sum);
                      return;
                  }
                  subtract(work, g, sum);
                  if constexpr (is_same<T, float>) {
                      multiply(part.of(shape.of(dst)), work, y);
                  } else {
                      multiply(work, work, y);
                      convert(part.of(shape.of(dst)), work);
                  }
              });
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T> &dstTensor, const LocalTensor<T> &gradTensor, const LocalTensor<T> &srcTensor,
                 const LocalTensor<uint8_t> &sharedTmpBuffer, const SoftMaxTiling &tiling, bool isFront = false,
                 const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    using namespace aicsim_rowwise;
    if (on_vector_core()) {
        softmax_shape shape("SoftmaxGrad", srcTensor, softmaxShapeInfo, isDataFormatNZ);
        shape.follow(tiling);
        softmax_gradient(shape, dstTensor, gradTensor, srcTensor, sharedTmpBuffer, isFront);
    }
}

template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>
void SoftmaxGrad(const LocalTensor<T> &dstTensor, const LocalTensor<T> &gradTensor, const LocalTensor<T> &srcTensor,
                 const SoftMaxTiling &tiling, bool isFront = false, const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dstTensor, gradTensor, srcTensor, aicsim::advanced::stack_space(),
                                                  tiling, isFront, softmaxShapeInfo);
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T> &dstTensor, const LocalTensor<T> &gradTensor,
                      const LocalTensor<T> &srcTensor, const LocalTensor<uint8_t> &sharedTmpBuffer,
                      const SoftMaxTiling &tiling, const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    using namespace aicsim_rowwise;
    if (on_vector_core()) {
        softmax_shape shape("SoftmaxGradFront", srcTensor, softmaxShapeInfo, isDataFormatNZ);
        shape.follow(tiling, isBasicBlock);
        softmax_gradient(shape, dstTensor, gradTensor, srcTensor, sharedTmpBuffer, true);
    }
}

template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>
void SoftmaxGradFront(const LocalTensor<T> &dstTensor, const LocalTensor<T> &gradTensor,
                      const LocalTensor<T> &srcTensor, const SoftMaxTiling &tiling,
                      const SoftMaxShapeInfo &softmaxShapeInfo = {})
{
    SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dstTensor, gradTensor, srcTensor, aicsim::advanced::stack_space(),
                                                      tiling, softmaxShapeInfo);
}

} // namespace AscendC
