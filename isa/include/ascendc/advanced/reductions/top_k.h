// TopK: sorts each row, and keeps its first k values and indices. The smallest are the largest of the negated row.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC
{

struct TopKInfo {
    int32_t outter = 1, inner, n;
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

template <class T> struct top_k_call {
    static_assert(is_real<T>, "TopK takes half or float");

    LocalTensor<T> values, source;
    LocalTensor<uint32_t> indices, source_indices;
    int64_t rows, columns, k;
    bool is_largest;

    LocalTensor<uint32_t> make_indices(temporary &space, int64_t index_rows) const
    {
        LocalTensor<int32_t> made = space.take<int32_t>(index_rows * columns);
        vector::wait_for_vector_pipe(); // the scalar unit writes the first of them
        CreateVecIndex(made, 0, columns);
        barrier();
        convert(rows_of(made[columns], index_rows - 1, columns), rows_of(made, 1, columns));
        return made.ReinterpretCast<uint32_t>();
    }

    // The scores to sort by: these `count` elements, or their negatives in `spare`.
    LocalTensor<T> scores_of(const LocalTensor<T> &elements, int64_t count, const LocalTensor<T> &spare) const
    {
        if (is_largest) {
            return elements;
        }
        scale(rows_of(spare, 1, count), rows_of(elements, 1, count), -1);
        return spare;
    }

    // Takes the first k records of each sorted row apart.
    void unzip(T *to_values, uint32_t *to_indices, const LocalTensor<T> &records, int64_t sorted_rows) const
    {
        constexpr int64_t in_record = sizes::SORTED_RECORD_BYTES / sizeof(T);
        pack(to_values, {pointer(records), sorted_rows, k * in_record, columns * in_record},
             in_record == 2 ? FIRST_OF_TWO : FIRST_OF_FOUR);
        pack(to_indices, {pointer_as<uint32_t>(records), sorted_rows, k * 2, columns * 2}, SECOND_OF_TWO);
        if (!is_largest) {
            matrix<T> kept{to_values, 1, sorted_rows * k};
            scale(kept, kept, -1);
        }
    }

    // Each row of the results is padded to whole blocks, and the padding is left as it was.
    void of_long_rows(temporary &space) const
    {
        int64_t value_stride = padded(k, sizeof(T)), index_stride = padded(k, sizeof(uint32_t));
        LocalTensor<T> records = space.take<T>(GetSortLen<T>(columns));
        LocalTensor<T> spare = space.take<T>(GetSortLen<T>(columns));
        for (int64_t row = 0; row < rows; row++) {
            LocalTensor<T> scores = scores_of(source[row * columns], columns, spare);
            Sort<T, true>(records, scores, source_indices, spare, columns / sizes::SORTED_RUN);
            barrier();
            unzip(pointer(values) + row * value_stride, pointer(indices) + row * index_stride, records, 1);
        }
    }

    // Rows of 32, whose results follow each other with no gaps.
    void of_small_rows(temporary &space) const
    {
        LocalTensor<T> records = space.take<T>(GetSortLen<T>(rows * columns));
        LocalTensor<T> scores = scores_of(source, rows * columns, space.take<T>(is_largest ? 0 : rows * columns));
        for (int64_t row = 0; row < rows; row += MOST_REPEATS) {
            int64_t first = row * columns;
            Sort32(records[GetSortOffset<T>(first)], scores[first], source_indices[first],
                   lesser(MOST_REPEATS, rows - row));
        }
        barrier();
        unzip(pointer(values), pointer(indices), records, rows);
    }

    void mark_finished_rows(const LocalTensor<bool> &finished, uint32_t no_index) const
    {
        vector::wait_for_vector_pipe();
        for (int64_t row = 0; row < rows; row++) {
            if (pointer_as<uint8_t>(finished)[row]) {
                fill(rows_of(indices, rows, padded(k, sizeof(uint32_t))).some_rows(row, 1).some_columns(0, k),
                     no_index);
            }
        }
    }
};

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

// As on a card, the padding from n to inner is sorted too.
template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T> &dstValueLocal, const LocalTensor<int32_t> &dstIndexLocal,
          const LocalTensor<T> &srcLocal, const LocalTensor<int32_t> &srcIndexLocal,
          const LocalTensor<bool> &finishLocal, const LocalTensor<uint8_t> &tmpLocal, int32_t k,
          const TopkTiling &tilling, const TopKInfo &topKInfo, bool isLargest = true)
{
    using namespace aicsim_rowwise;
    constexpr bool is_small = topkMode == TopKMode::TOPK_NSMALL;
    if (!on_vector_core()) {
        return;
    }
    if (is_small && isHasfinish) { // the vendor compiles this, so a kernel may hold it in a branch that never runs
        aicsim_stop("unsupported", "top-k-finish", nullptr, "TopK has no isHasfinish in TOPK_NSMALL mode");
    }
    const auto [rows, columns, real_columns] = topKInfo;
    require_filled("TopK", "the tiling's tmpLocalSize", tilling.tmpLocalSize);
    require_between("TopK", "inner", columns, sizes::SORTED_RUN, is_small ? sizes::SORTED_RUN : 4096);
    require_between("TopK", "inner % 32", columns % sizes::SORTED_RUN, 0, 0);
    require_between("TopK", "n", real_columns, 1, columns);
    require_between("TopK", "k", k, 1, real_columns);
    extent operands[] = {{"dstValueLocal", dstValueLocal, uint64_t(rows * k)},
                         {"dstIndexLocal", dstIndexLocal, uint64_t(rows * k)},
                         {"srcLocal", srcLocal, uint64_t(rows * columns)}};
    forbid_overlap("TopK", operands[0], operands[2]);
    forbid_overlap("TopK", operands[1], operands[2]);
    temporary space("TopK", tmpLocal, sizes::top_k(rows, columns, topkMode, isInitIndex, isLargest));
    top_k_call<T> call{dstValueLocal, srcLocal, dstIndexLocal.ReinterpretCast<uint32_t>(), {}, rows, columns, k,
                       isLargest};
    if constexpr (isInitIndex) {
        call.source_indices = srcIndexLocal.ReinterpretCast<uint32_t>();
    } else {
        call.source_indices = call.make_indices(space, is_small ? rows : 1);
    }
    if constexpr (is_small) {
        call.of_small_rows(space);
    } else {
        call.of_long_rows(space);
    }
    keep_apart(space, operands);
    if constexpr (isHasfinish) {
        call.mark_finished_rows(finishLocal, real_columns);
    }
}

template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,
          TopKMode topkMode = TopKMode::TOPK_NORMAL>
void TopK(const LocalTensor<T> &dstValueLocal, const LocalTensor<int32_t> &dstIndexLocal,
          const LocalTensor<T> &srcLocal, const LocalTensor<int32_t> &srcIndexLocal,
          const LocalTensor<bool> &finishLocal, int32_t k, const TopkTiling &tilling, const TopKInfo &topKInfo,
          bool isLargest = true)
{
    TopK<T, isInitIndex, isHasfinish, isReuseSrc, topkMode>(dstValueLocal, dstIndexLocal, srcLocal, srcIndexLocal,
                                                            finishLocal, aicsim::advanced::stack_space(), k, tilling,
                                                            topKInfo, isLargest);
}

} // namespace AscendC
