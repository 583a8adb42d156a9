// Sums and means along the last axis, which add in pairs as ReduceSum does.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"

namespace AscendC
{

struct SumParams {
    uint32_t outter = 1, inner, n;
};

struct MeanParams {
    uint32_t outter = 1, inner, n;
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

// Sums each repeat of a row into `partials`, and then those. Whenever they are full, they become one partial sum.
template <class T> void sum_long_row(T *result, T *row, int64_t count, const matrix<T> &partials)
{
    int64_t held = 0;
    for (int64_t done = 0; done < count;) {
        if (held == partials.columns) {
            fold_short_rows<fold::SUM>(partials.data, partials);
            held = 1;
        }
        int64_t width = lesser(per_repeat<T>, count - done);
        int64_t repeats = lesser((count - done) / width, partials.columns - held);
        fold_short_rows<fold::SUM>(partials.data + held, matrix<T>{row + done, repeats, width, per_repeat<T>});
        held += repeats;
        done += repeats * width;
    }
    fold_short_rows<fold::SUM>(result, partials.some_columns(0, held));
}

template <class T> struct summed_rows {
    static_assert(is_real<T>, "Sum and Mean take half or float");

    matrix<T> source;
    extent operands[2];

    template <class Params>
    summed_rows(const char *call, const LocalTensor<T> &dst, const LocalTensor<T> &src, const Params &params)
        : source{pointer(src), params.outter, params.n, params.inner},
          operands{{"dstTensor", dst, params.outter}, {"srcTensor", src, params.outter * params.inner}}
    {
        require_whole_blocks<T>(call, "inner", params.inner);
        require_between(call, "n", params.n, 1, params.inner);
        forbid_overlap(call, operands[0], operands[1]);
    }

    template <class U> matrix<U> take_partials(temporary &space) const
    {
        int64_t wanted = lesser(parts_of(source.columns, per_repeat<U>), per_repeat<U>);
        matrix<U> partials = take_matrix<U>(space, 1, lesser(wanted, space.free_bytes() / sizeof(U)));
        keep_apart(space, operands);
        return partials;
    }

    void sum_into(T *results, temporary space) const
    {
        if (source.columns <= per_repeat<T>) {
            fold_short_rows<fold::SUM>(results, source);
            return;
        }
        matrix<T> partials = take_partials<T>(space);
        for (int64_t row = 0; row < source.rows; row++) {
            sum_long_row(results + row, source.at(row), source.columns, partials);
        }
    }

    void average_as_floats(T *results, temporary space) const
    {
        matrix<float> copy = take_matrix<float>(space, 1, padded(source.columns, sizeof(T)));
        matrix<float> partials = take_partials<float>(space), sum = partials.some_columns(0, 1);
        matrix<T> mean{(T *)copy.data, 1, 1};
        for (int64_t row = 0; row < source.rows; row++) {
            sum_long_row(sum.data, widen(source.some_rows(row, 1), copy).data, source.columns, partials);
            scale(sum, sum, 1.0f / source.columns);
            convert(mean, sum);
            fold_short_rows<fold::SUM>(results + row, mean);
        }
    }
};

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const LocalTensor<uint8_t> &sharedTmpBuffer,
         const SumParams &sumParams)
{
    using namespace aicsim_rowwise;
    static_assert(reduceDim == -1, "Sum has only reduceDim = -1");
    if (on_vector_core()) {
        temporary space("Sum", sharedTmpBuffer, sizes::sum(sumParams.n, sizeof(T)));
        summed_rows<T>("Sum", dstTensor, srcTensor, sumParams).sum_into(pointer(dstTensor), space);
    }
}

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const SumParams &sumParams)
{
    Sum<T, reduceDim, isReuseSource, isBasicBlock>(dstTensor, srcTensor, aicsim::advanced::stack_space(), sumParams);
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const LocalTensor<uint8_t> &sharedTmpBuffer,
          const MeanParams &meanParams)
{
    using namespace aicsim_rowwise;
    static_assert(reduceDim == -1, "Mean has only reduceDim = -1");
    static_assert(is_one_of<accType, T, float>, "Mean takes an accType that is T or float");
    if (!on_vector_core()) {
        return;
    }
    temporary space("Mean", sharedTmpBuffer, sizes::mean(meanParams.n, sizeof(T), sizeof(accType)));
    summed_rows<T> rows("Mean", dstTensor, srcTensor, meanParams);
    matrix<T> means = rows_of(dstTensor, 1, meanParams.outter);
    if constexpr (is_same<T, accType>) {
        rows.sum_into(means.data, space);
        scale(means, means, 1.0f / meanParams.n);
    } else {
        rows.average_as_floats(means.data, space);
    }
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const MeanParams &meanParams)
{
    Mean<T, accType, isReuseSource, isBasicBlock, reduceDim>(dstTensor, srcTensor, aicsim::advanced::stack_space(),
                                                             meanParams);
}

// The sum of src0 ^ src1, which saturates.
template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T> &dstTensor, const LocalTensor<T> &src0Tensor, const LocalTensor<T> &src1Tensor,
                  const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t calCount)
{
    using namespace aicsim_rowwise;
    static_assert(is_same<T, int16_t>, "ReduceXorSum takes int16_t");
    if (!on_vector_core()) {
        return;
    }
    const char *call = "ReduceXorSum";
    extent operands[] = {
        {"dstTensor", dstTensor, 1}, {"src0Tensor", src0Tensor, calCount}, {"src1Tensor", src1Tensor, calCount}};
    forbid_overlap(call, operands[0], operands[1]);
    forbid_overlap(call, operands[0], operands[2]);
    temporary space(call, sharedTmpBuffer, sizes::xor_sum(calCount, sizeof(T), isReuseSource));
    matrix<float> total = take_matrix<float>(space, 1, 1), sum = take_matrix<float>(space, 1, 1);
    fill(total, 0.0f);
    in_stretches(space, calCount, 2, operands, [&](row_round part, int64_t first, int64_t count) {
        matrix<T> a = rows_of(src0Tensor[first], 1, count), b = rows_of(src1Tensor[first], 1, count);
        matrix<T> either = part.take<T>(count), both = part.take<T>(count);
        combine<fold::ANY>(either, a, b);
        combine<fold::ALL>(both, a, b);
        subtract(either, either, both);
        matrix<float> terms = widen(either, part.take(count));
        fold_rows<fold::SUM>(sum.data, terms, terms);
        add(total, total, sum);
    });
    convert(rows_of(dstTensor, 1, 1), total);
}

template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T> &dstTensor, const LocalTensor<T> &src0Tensor, const LocalTensor<T> &src1Tensor,
                  uint32_t calCount)
{
    ReduceXorSum<T, isReuseSource>(dstTensor, src0Tensor, src1Tensor, aicsim::advanced::stack_space(), calCount);
}

} // namespace AscendC
