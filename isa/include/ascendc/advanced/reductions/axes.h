// The reductions of a matrix along either axis. Its rows are padded to whole blocks.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"

namespace AscendC::Pattern::Reduce
{
// Arch 2201 lacks the patterns of one axis, and of more than two.
struct AR {
};
struct RA {
};
} // namespace AscendC::Pattern::Reduce

namespace AscendC::aicsim_rowwise
{

// No instruction multiplies the lanes of a repeat. So a row is folded to one block, whose lanes become blocks again.
template <class T> void multiply_rows(T *results, const matrix<T> &source, temporary &space, bool reuses_source)
{
    int64_t blocks = source.columns / per_block<T>, lanes = lesser(source.columns, per_block<T>);
    matrix<T> factors = take_matrix<T>(space, per_block<T>, per_block<T>);
    T *spare = reuses_source ? nullptr : take_matrix<T>(space, 1, per_block<T>).data;
    for (int64_t row = 0; row < source.rows; row++) {
        T *block = reuses_source ? source.at(row) : spare;
        fold_columns<fold::PRODUCT>(block, matrix<T>{source.at(row), greater(blocks, 1), lanes, per_block<T>});
        if (blocks > 0) {
            accumulate<fold::PRODUCT>(
                block, matrix<T>{source.at(row, blocks * per_block<T>), 1, source.columns % per_block<T>});
        }
        spread(factors.data, block, lanes, factors.rows);
        fold_columns<fold::PRODUCT>(factors.data, factors.some_rows(0, lanes));
        fold_short_rows<fold::MAXIMUM>(results + row, matrix<T>{factors.data, 1, 1});
    }
}

// Bytes of 0 or 1 are compared as halves.
template <fold kind> void fold_byte_rows(uint8_t *results, const matrix<uint8_t> &source, temporary &space)
{
    matrix<half> copy = take_matrix<half>(space, 1, source.columns), found = take_matrix<half>(space, 1, source.rows);
    for (int64_t row = 0; row < source.rows; row++) {
        convert(copy, source.some_rows(row, 1));
        fold_rows<kind>(found.data + row, copy, copy);
    }
    convert(matrix<uint8_t>{results, 1, source.rows}, found);
}

template <fold kind, class T>
void fold_along_rows(T *results, const matrix<T> &source, temporary &space, bool reuses_source)
{
    if constexpr (sizeof(T) == 1) {
        fold_byte_rows<kind>(results, source, space);
    } else if constexpr (kind == fold::PRODUCT) {
        multiply_rows(results, source, space, reuses_source);
    } else if (reuses_source || source.columns <= per_repeat<T>) {
        fold_rows<kind>(results, source, source);
    } else {
        fold_rows<kind>(results, source, take_matrix<T>(space, source.rows, per_repeat<T>));
    }
}

template <fold kind, class Pattern, bool reuses_source, class T>
void reduce_axis(const char *call, const LocalTensor<T> &dst, const LocalTensor<T> &src,
                 const LocalTensor<uint8_t> &buffer, const uint32_t shape[], bool is_padded)
{
    using namespace AscendC::Pattern::Reduce;
    static_assert(is_one_of<Pattern, AR, RA>, "the reductions take Pattern::Reduce::AR or RA");
    if (!on_vector_core()) {
        return;
    }
    constexpr bool along_rows = is_same<Pattern, AR>;
    require_between(call, "srcShape[0]", shape[0], 1, UINT32_MAX);
    require_between(call, "srcShape[1]", shape[1], 1, UINT32_MAX);
    if (!is_padded) {
        require_whole_blocks<T>(call, "without srcInnerPad, srcShape[1]", shape[1]);
    }
    matrix<T> source{pointer(src), shape[0], shape[1], padded(shape[1], sizeof(T))};
    matrix<T> results = rows_of(dst, 1, shape[along_rows ? 0 : 1]);
    extent operands[] = {{"dstTensor", dst, uint64_t(results.columns)},
                         {"srcTensor", src, uint64_t(source.rows * source.row_stride)}};
    forbid_overlap(call, operands[0], operands[1]);
    sizes::reduction size{shape[0], shape[1], sizeof(T), reuses_source};
    temporary space(call, buffer, along_rows ? size.along_rows(kind) : size.down_columns());
    if constexpr (along_rows) {
        fold_along_rows<kind>(results.data, source, space, reuses_source);
    } else if constexpr (sizeof(T) == 1) {
        matrix<uint16_t> pairs{(uint16_t *)source.data, source.rows, parts_of(source.columns, 2),
                               source.row_stride / 2};
        fold_columns<kind == fold::MAXIMUM ? fold::ANY : fold::ALL>((uint16_t *)results.data, pairs);
    } else {
        fold_columns<kind>(results.data, source);
    }
    keep_apart(space, operands);
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T, class pattern, bool isReuseSource = false>
void ReduceSum(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad)
{
    using namespace aicsim_rowwise;
    static_assert(is_same<T, float>, "ReduceSum with a pattern takes float");
    reduce_axis<fold::SUM, pattern, isReuseSource>("ReduceSum", dstTensor, srcTensor, sharedTmpBuffer, srcShape,
                                                   srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceSum(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const uint32_t srcShape[],
               bool srcInnerPad)
{
    ReduceSum<T, pattern, isReuseSource>(dstTensor, srcTensor, aicsim::advanced::stack_space(), srcShape, srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceMean(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
                const LocalTensor<uint8_t> &sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad)
{
    using namespace aicsim_rowwise;
    static_assert(is_same<T, float>, "ReduceMean with a pattern takes float");
    reduce_axis<fold::SUM, pattern, isReuseSource>("ReduceMean", dstTensor, srcTensor, sharedTmpBuffer, srcShape,
                                                   srcInnerPad);
    if (on_vector_core()) {
        constexpr int summed_axis = is_same<pattern, Pattern::Reduce::AR> ? 1 : 0;
        matrix<T> means = rows_of(dstTensor, 1, srcShape[1 - summed_axis]);
        scale(means, means, 1.0f / srcShape[summed_axis]);
    }
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceMean(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const uint32_t srcShape[],
                bool srcInnerPad)
{
    ReduceMean<T, pattern, isReuseSource>(dstTensor, srcTensor, aicsim::advanced::stack_space(), srcShape, srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceProd(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
                const LocalTensor<uint8_t> &sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad)
{
    using namespace aicsim_rowwise;
    static_assert(is_same<T, float>, "ReduceProd with a pattern takes float");
    reduce_axis<fold::PRODUCT, pattern, isReuseSource>("ReduceProd", dstTensor, srcTensor, sharedTmpBuffer, srcShape,
                                                       srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceProd(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const uint32_t srcShape[],
                bool srcInnerPad)
{
    ReduceProd<T, pattern, isReuseSource>(dstTensor, srcTensor, aicsim::advanced::stack_space(), srcShape, srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceMax(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad)
{
    using namespace aicsim_rowwise;
    static_assert(is_real<T>, "ReduceMax with a pattern takes half or float");
    reduce_axis<fold::MAXIMUM, pattern, isReuseSource>("ReduceMax", dstTensor, srcTensor, sharedTmpBuffer, srcShape,
                                                       srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceMax(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const uint32_t srcShape[],
               bool srcInnerPad)
{
    ReduceMax<T, pattern, isReuseSource>(dstTensor, srcTensor, aicsim::advanced::stack_space(), srcShape, srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceMin(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad)
{
    using namespace aicsim_rowwise;
    static_assert(is_real<T>, "ReduceMin with a pattern takes half or float");
    reduce_axis<fold::MINIMUM, pattern, isReuseSource>("ReduceMin", dstTensor, srcTensor, sharedTmpBuffer, srcShape,
                                                       srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceMin(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const uint32_t srcShape[],
               bool srcInnerPad)
{
    ReduceMin<T, pattern, isReuseSource>(dstTensor, srcTensor, aicsim::advanced::stack_space(), srcShape, srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceAny(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad)
{
    using namespace aicsim_rowwise;
    static_assert(is_one_of<T, uint8_t, float>, "ReduceAny with a pattern takes uint8_t or float");
    reduce_axis<fold::MAXIMUM, pattern, isReuseSource>("ReduceAny", dstTensor, srcTensor, sharedTmpBuffer, srcShape,
                                                       srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceAny(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const uint32_t srcShape[],
               bool srcInnerPad)
{
    ReduceAny<T, pattern, isReuseSource>(dstTensor, srcTensor, aicsim::advanced::stack_space(), srcShape, srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceAll(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const uint32_t srcShape[], bool srcInnerPad)
{
    using namespace aicsim_rowwise;
    static_assert(is_one_of<T, uint8_t, float>, "ReduceAll with a pattern takes uint8_t or float");
    reduce_axis<fold::MINIMUM, pattern, isReuseSource>("ReduceAll", dstTensor, srcTensor, sharedTmpBuffer, srcShape,
                                                       srcInnerPad);
}

template <class T, class pattern, bool isReuseSource = false>
void ReduceAll(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const uint32_t srcShape[],
               bool srcInnerPad)
{
    ReduceAll<T, pattern, isReuseSource>(dstTensor, srcTensor, aicsim::advanced::stack_space(), srcShape, srcInnerPad);
}

} // namespace AscendC
