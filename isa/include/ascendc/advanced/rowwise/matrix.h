// A matrix in UB, and the way from one step on whole matrices to vector instructions.
#pragma once

#include "ascendc/advanced/sizes/rows.h"
#include "ascendc/advanced/temporary.h"

// One copy of a step serves all its uses, which keeps a kernel quick to compile.
#define AICSIM_OUT_OF_LINE __attribute__((noinline))

namespace AscendC::aicsim_rowwise
{

namespace sizes = aicsim_sizes;
namespace vector = aicsim::vector;
using aicsim::is_one_of, aicsim::is_same, aicsim::lane_mask, aicsim::order, aicsim::pointer, aicsim::pointer_as;
using aicsim::advanced::extent, aicsim::advanced::temporary;
using aicsim::advanced::forbid_overlap, aicsim::advanced::forbid_partial_overlap;
using sizes::BLOCK_BYTES, sizes::BLOCK_FLOATS, sizes::FRACTAL, sizes::MOST_REPEATS, sizes::REPEAT_FLOATS;
using sizes::greater, sizes::lesser, sizes::padded, sizes::parts_of, sizes::round_down, sizes::round_up;
using vector::barrier, vector::is_real, vector::on_vector_core, vector::per_block, vector::per_repeat, vector::word_of;

constexpr int64_t MOST_STRIDE_BLOCKS = 255; // a repeat stride has 8 bits

// Strides are in elements, and every row starts on a block. The NZ format keeps the columns in panels of 16.
template <class T> struct matrix {
    T *data = nullptr;
    int64_t rows = 0, columns = 0, row_stride = columns, panel_stride = 0;

    T *at(int64_t row, int64_t column = 0) const
    {
        int64_t offset = panel_stride ? column / FRACTAL * panel_stride + column % FRACTAL : column;
        return data + row * row_stride + offset;
    }

    matrix some_rows(int64_t first, int64_t count) const
    {
        return {at(first), count, columns, row_stride, panel_stride};
    }

    matrix some_columns(int64_t first, int64_t count) const
    {
        return {at(0, first), rows, count, row_stride, count > FRACTAL ? panel_stride : 0};
    }

    template <class U> matrix<U> as() const
    {
        static_assert(sizeof(U) == sizeof(T));
        return {(U *)data, rows, columns, row_stride, panel_stride};
    }
};

template <class T> matrix<T> rows_of(const LocalTensor<T> &tensor, int64_t rows, int64_t columns)
{
    return {pointer(tensor), rows, columns};
}

template <class T> matrix<T> panels_of(T *data, int64_t rows, int64_t columns)
{
    return {data, rows, columns, FRACTAL, rows * FRACTAL};
}

template <class T> matrix<T> take_matrix(temporary &space, int64_t rows, int64_t columns)
{
    return rows_of(space.take<T>(rows * columns), rows, columns);
}

// An operand as instructions see it. One that is smaller than the target is repeated: its one row for every row, or
// the first block of each row all along that row.
template <class T> struct stream {
    matrix<T> elements;
    int64_t block_stride;

    template <class U>
    stream(const matrix<T> &operand, const matrix<U> &target)
        : elements(operand), block_stride(operand.columns >= target.columns ? 1 : 0)
    {
        if (operand.rows == 1) {
            elements.row_stride = 0;
        }
    }

    T *at(int64_t row, int64_t column) const
    {
        return elements.at(row, column * block_stride);
    }

    bool is_dense(int64_t columns) const
    {
        return block_stride == 1 && elements.row_stride == columns && !elements.panel_stride;
    }

    int64_t row_blocks() const
    {
        return elements.row_stride / per_block<T>;
    }
};

template <class... T> constexpr int64_t lanes_of = ((sizeof(T) == 4) || ...) ? per_repeat<float> : per_repeat<half>;

// One instruction for each row, in counter mode.
template <class Issue, class... T>
void issue_by_rows(Issue issue, int64_t rows, int64_t columns, bool accumulates, const stream<T> &...operands)
{
    asc_set_mask_count();
    asc_set_vector_mask(0, columns);
    for (int64_t row = 0; row < rows; row++) {
        if (accumulates && row > 0) {
            barrier();
        }
        issue(operands.at(row, 0)..., 1, operands.block_stride...,
              (operands.block_stride * lanes_of<T...> / per_block<T>)...);
    }
    asc_set_mask_norm();
}

// One instruction for each strip of columns, with a repeat for each row.
template <class Issue, class... T>
void issue_by_strips(Issue issue, int64_t rows, int64_t columns, int64_t strip, int64_t most_rows, bool accumulates,
                     const stream<T> &...operands)
{
    asc_set_mask_norm();
    for (int64_t row = 0; row < rows; row += most_rows) {
        if (accumulates && row > 0) {
            barrier();
        }
        for (int64_t column = 0; column < columns; column += strip) {
            if (column == 0 || columns - column < strip) {
                lane_mask(lesser(strip, columns - column)).set();
            }
            issue(operands.at(row, column)..., lesser(most_rows, rows - row), operands.block_stride...,
                  (most_rows > 1 ? operands.row_blocks() : 0)...);
        }
    }
}

template <class Issue, class... T>
void issue_fewest(Issue issue, int64_t rows, int64_t columns, bool accumulates, const stream<T> &...operands)
{
    bool has_panels = (operands.elements.panel_stride || ...);
    bool strides_fit = ((operands.row_blocks() <= MOST_STRIDE_BLOCKS) && ...);
    int64_t strip = has_panels ? FRACTAL : lanes_of<T...>;
    if ((operands.is_dense(columns) && ...)) {
        issue_by_rows(issue, 1, rows * columns, false, operands...);
    } else if (has_panels || (strides_fit && columns <= rows * strip)) {
        issue_by_strips(issue, rows, columns, strip, strides_fit ? MOST_REPEATS : 1, accumulates, operands...);
    } else {
        issue_by_rows(issue, rows, columns, accumulates, operands...);
    }
}

// Ends a step: the next one may use its results, and the mask is as a basic call leaves it.
inline void end_step()
{
    ResetMask();
    barrier();
}

// `issue` takes the operands, a repeat, their block strides and their repeat strides.
template <class Issue, class T, class... U>
AICSIM_OUT_OF_LINE void each(Issue issue, const matrix<T> &target, const matrix<U> &...sources)
{
    if (target.rows > 0 && target.columns > 0) {
        issue_fewest(issue, target.rows, target.columns, target.row_stride == 0, stream<T>(target, target),
                     stream<U>(sources, target)...);
        end_step();
    }
}

} // namespace AscendC::aicsim_rowwise
