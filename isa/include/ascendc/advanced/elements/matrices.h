// Steps on matrices whose rows start on whole blocks, and the tiles in which they fit the temporary space.
#pragma once

#include "ascendc/advanced/elements/forms.h"

namespace aicsim::advanced::elements
{

template <class T> struct matrix {
    T *at;
    uint32_t rows, columns;
    uint32_t pitch = columns; // elements from one row to the next

    run<T> row(uint32_t index) const
    {
        return {at + index * pitch, columns};
    }

    // With the gaps between the rows, if there are any.
    run<T> all() const
    {
        return {at, (rows - 1) * pitch + columns};
    }

    uint32_t pitch_blocks() const
    {
        return pitch / vector::per_block<T>;
    }
};

// A second operand that repeats. Its strides are in blocks: along a row, and from one row to the next.
template <class T> struct repeating {
    T *at;
    uint32_t block_stride, row_stride;

    T *element(uint32_t row, uint32_t column) const
    {
        return at + row * row_stride * vector::per_block<T> + column * block_stride;
    }
};

template <class T> repeating<T> same_for_all_rows(T *row)
{
    return {row, 1, 0};
}

// Each block is full of its row's one value.
template <class T> repeating<T> block_for_each_row(T *blocks)
{
    return {blocks, 0, 1};
}

// A strip is as wide as a repeat, and has a repeat for each row. Few or long rows are quicker one by one.
inline bool suits_strips(uint32_t rows, uint32_t columns, uint32_t lanes, uint32_t pitch_blocks)
{
    return pitch_blocks <= UINT8_MAX && AscendC::DivCeil(columns, lanes) < rows;
}

template <class Issue> void for_each_strip(uint32_t rows, uint32_t columns, uint32_t lanes, Issue issue)
{
    for (uint32_t column = 0; column < columns; column += lanes) {
        lane_mask(min(lanes, columns - column)).set();
        for (uint32_t row = 0; row < rows; row += UINT8_MAX) {
            issue(row, column, min<uint32_t>(UINT8_MAX, rows - row));
        }
    }
    AscendC::ResetMask();
}

template <class T, class U> void convert(matrix<T> dst, matrix<U> src)
{
    constexpr RoundMode mode = nearest_mode<T, U>();
    constexpr uint32_t lanes = min(vector::per_repeat<T>, vector::per_repeat<U>);
    if (dst.rows == 1 || (dst.pitch == dst.columns && src.pitch == dst.columns)) {
        vector::cast::issue(dst.at, src.at, mode, dst.all().count);
    } else if (suits_strips(dst.rows, dst.columns, lanes, AscendC::Std::max(dst.pitch_blocks(), src.pitch_blocks()))) {
        for_each_strip(dst.rows, dst.columns, lanes, [&](uint32_t row, uint32_t column, uint32_t repeats) {
            vector::cast::issue(dst.row(row).at + column, src.row(row).at + column, mode, repeats, 1, 1,
                                dst.pitch_blocks(), src.pitch_blocks());
        });
    } else {
        for (uint32_t row = 0; row < dst.rows; row++) {
            vector::cast::issue(dst.row(row).at, src.row(row).at, mode, dst.columns);
        }
    }
    barrier();
}

// In place. `Instruction` is vector::add or vector::multiply.
template <class Instruction, class T> void combine(matrix<T> values, repeating<T> other)
{
    constexpr uint32_t lanes = vector::per_repeat<T>;
    uint32_t pitch = values.pitch_blocks();
    if (suits_strips(values.rows, values.columns, lanes, pitch)) {
        for_each_strip(values.rows, values.columns, lanes, [&](uint32_t row, uint32_t column, uint32_t repeats) {
            T *strip = values.row(row).at + column;
            Instruction::issue(strip, strip, other.element(row, column), repeats, 1, 1, other.block_stride, pitch,
                               pitch, other.row_stride);
        });
    } else {
        for (uint32_t row = 0; row < values.rows; row++) {
            T *line = values.row(row).at;
            Instruction::in_counter_mode(values.columns, line, line, other.element(row, 0), 1, 1, 1, other.block_stride,
                                         8, 8, 8 * other.block_stride);
        }
    }
    barrier();
}

struct tile {
    uint32_t row, column, rows, columns;

    template <class T> matrix<T> of(matrix<T> whole) const
    {
        return {whole.row(row).at + column, rows, columns, whole.pitch};
    }
};

// The largest tile that has at most `capacity` elements together with `extra_rows` more rows: whole rows, or else a
// part of one. The part is whole blocks in any type. If not even that fits, `take` refuses the smallest.
inline tile largest_tile(uint32_t rows, uint32_t columns, uint32_t capacity, uint32_t extra_rows)
{
    constexpr uint32_t step = AscendC::ONE_BLK_SIZE;
    uint32_t fitting_rows = capacity / AscendC::AlignUp(columns, 16);
    if (fitting_rows > extra_rows) {
        return {0, 0, min(rows, fitting_rows - extra_rows), columns};
    }
    return {0, 0, 1, min(columns, AscendC::Std::max(step, capacity / (1 + extra_rows) / step * step))};
}

// In the order of their addresses, so that a narrower result may overwrite its source.
template <class Body> void for_each_tile(uint32_t rows, uint32_t columns, tile size, Body body)
{
    for (uint32_t row = 0; row < rows; row += size.rows) {
        for (uint32_t column = 0; column < columns; column += size.columns) {
            body(tile{row, column, min(size.rows, rows - row), min(size.columns, columns - column)});
        }
    }
    AscendC::ResetMask();
}

// Stops the launch unless a size is a multiple of `step`, and not 0.
inline void require_multiple(const char *call, const char *name, uint32_t value, uint32_t step)
{
    if (value == 0 || step == 0 || value % step != 0) {
        aicsim_stop("range", "shape", nullptr, "%s: %s is %u, and must be a positive multiple of %u", call, name, value,
                    step);
    }
}

inline void require_within(const char *call, const char *name, uint32_t value, uint32_t least, uint32_t most)
{
    if (value < least || value > most) {
        aicsim_stop("range", "shape", nullptr, "%s: %s is %u, outside %u to %u", call, name, value, least, most);
    }
}

} // namespace aicsim::advanced::elements
