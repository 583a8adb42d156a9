// Reducing each row of a matrix, or each column, to one value.
#pragma once

#include "ascendc/advanced/rowwise/steps.h"
#include "ascendc/advanced/sizes/reductions.h"

namespace AscendC::aicsim_rowwise
{

using sizes::fold;

template <fold kind, class T> void combine(const matrix<T> &target, const matrix<T> &a, const matrix<T> &b)
{
    if constexpr (kind == fold::SUM) {
        add(target, a, b);
    } else if constexpr (kind == fold::PRODUCT) {
        multiply(target, a, b);
    } else if constexpr (kind == fold::MAXIMUM) {
        each([](auto... arguments) { asc_max(arguments...); }, target, a, b);
    } else if constexpr (kind == fold::MINIMUM) {
        each([](auto... arguments) { asc_min(arguments...); }, target, a, b);
    } else if constexpr (kind == fold::ANY) {
        each([](auto... arguments) { asc_or(arguments...); }, target, a, b);
    } else {
        each([](auto... arguments) { asc_and(arguments...); }, target, a, b);
    }
}

// Combines every row of `source` into the one row at `totals`.
template <fold kind, class T> void accumulate(T *totals, const matrix<T> &source)
{
    // A repeat may read what the one before it wrote, but not in a logical instruction.
    int64_t step = kind == fold::ANY || kind == fold::ALL ? 1 : source.rows;
    for (int64_t row = 0; row < source.rows; row += step) {
        matrix<T> again{totals, step, source.columns, 0};
        combine<kind>(again, source.some_rows(row, step), again);
    }
}

template <fold kind, class T> void fold_columns(T *results, const matrix<T> &source)
{
    convert(matrix<T>{results, 1, source.columns}, source.some_rows(0, 1));
    accumulate<kind>(results, source.some_rows(1, source.rows - 1));
}

// For rows of at most one repeat. The results follow each other, and need not start on a block.
template <fold kind, class T> AICSIM_OUT_OF_LINE void fold_short_rows(T *results, const matrix<T> &source)
{
    int64_t row_blocks = source.row_stride / per_block<T>;
    asc_set_mask_norm();
    lane_mask(source.columns).set();
    for (int64_t row = 0; row < source.rows; row += MOST_REPEATS) {
        int64_t repeats = lesser(MOST_REPEATS, source.rows - row);
        if constexpr (kind == fold::SUM) {
            asc_repeat_reduce_sum(results + row, source.at(row), repeats, 1, 1, row_blocks);
        } else if constexpr (kind == fold::MAXIMUM) {
            asc_repeat_reduce_max_only_value(results + row, source.at(row), repeats, 1, 1, row_blocks);
        } else {
            asc_repeat_reduce_min_only_value(results + row, source.at(row), repeats, 1, 1, row_blocks);
        }
    }
    end_step();
}

// Combines the strips of a matrix into one, in `partials`, which may be the matrix itself.
template <fold kind, class T>
AICSIM_OUT_OF_LINE matrix<T> fold_strips(const matrix<T> &source, const matrix<T> &partials)
{
    int64_t width = source.panel_stride ? FRACTAL : per_repeat<T>;
    if (source.columns <= width) {
        return source;
    }
    int64_t strips = source.columns / width, rest = source.columns % width;
    matrix<T> totals = partials.some_columns(0, width);
    if (strips == 1) {
        convert(totals, source.some_columns(0, width));
    } else {
        combine<kind>(totals, source.some_columns(0, width), source.some_columns(width, width));
    }
    if (!source.panel_stride && source.rows < strips - 2) {
        for (int64_t row = 0; row < source.rows; row++) {
            accumulate<kind>(totals.at(row), matrix<T>{source.at(row, 2 * width), strips - 2, width});
        }
    } else {
        for (int64_t strip = 2; strip < strips; strip++) {
            combine<kind>(totals, source.some_columns(strip * width, width), totals);
        }
    }
    combine<kind>(totals.some_columns(0, rest), source.some_columns(strips * width, rest), totals);
    return totals;
}

template <fold kind, class T> void fold_rows(T *results, const matrix<T> &source, const matrix<T> &partials)
{
    fold_short_rows<kind>(results, fold_strips<kind>(source, partials));
}

} // namespace AscendC::aicsim_rowwise
