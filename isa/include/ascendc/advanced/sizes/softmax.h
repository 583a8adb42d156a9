// The temporary space and the tiling of the softmax family. A "statistic" is a row's maximum, sum or mean.
#pragma once

#include "ascendc/advanced/sizes/rows.h"

namespace AscendC::aicsim_sizes
{

// Rows of `row_floats` of temporary space each. A call needs space for one row, and can use it for all.
struct softmax_rows {
    uint32_t rows, columns, statistic_bytes, row_floats;

    constexpr size_range range() const
    {
        return in_floats(row_floats, rows * row_floats);
    }

    constexpr uint32_t rows_in(uint32_t space_bytes) const
    {
        return lesser(rows, space_bytes / FLOAT_BYTES / row_floats);
    }

    constexpr uint32_t in_whole_groups(uint32_t split, uint32_t group = BLOCK_FLOATS) const
    {
        return split < rows && split > group ? round_down(split, group) : split;
    }

    // Basic blocks are split evenly, into parts of less than 16384 elements.
    constexpr uint32_t in_basic_blocks(uint32_t split) const
    {
        if (split <= BLOCK_FLOATS || !is_basic_block(rows, columns)) {
            return split;
        }
        split = round_down(split, BLOCK_FLOATS);
        while (rows % split != 0) {
            split -= BLOCK_FLOATS;
        }
        return halved_to_fit(split);
    }

    constexpr uint32_t halved_to_fit(uint32_t split) const
    {
        while (split * columns >= 16384) {
            split /= 2;
        }
        return split;
    }

    constexpr AscendC::tiling::SoftMaxTiling split_by(uint32_t split) const
    {
        uint32_t width = BLOCK_BYTES / statistic_bytes;
        uint32_t rounds = split ? rows / split : 0, tail = split ? rows % split : 0;
        return {rows,  columns, rows * columns, rows,   width, rows * width,   split,       columns, split * columns,
                split, width,   split * width,  rounds, tail,  tail * columns, tail * width};
    }

    constexpr AscendC::tiling::SoftMaxTiling tiling(uint32_t space_bytes) const
    {
        return split_by(in_basic_blocks(in_whole_groups(rows_in(space_bytes))));
    }
};

constexpr softmax_rows softmax(uint32_t rows, uint32_t columns, uint32_t statistic_bytes)
{
    return {rows, columns, statistic_bytes, BLOCK_BYTES / statistic_bytes + columns + REPEAT_FLOATS};
}

constexpr softmax_rows softmax_flash(uint32_t rows, uint32_t columns, uint32_t statistic_bytes, bool updates)
{
    if (!updates) {
        return softmax(rows, columns, statistic_bytes);
    }
    return {rows, columns, statistic_bytes, 4 * BLOCK_BYTES / statistic_bytes + 2 * columns};
}

constexpr softmax_rows softmax_flash_v3(uint32_t rows, uint32_t columns, uint32_t statistic_bytes)
{
    return {rows, columns, statistic_bytes, 5 * BLOCK_BYTES / statistic_bytes + 2 * columns + REPEAT_FLOATS};
}

constexpr softmax_rows softmax_gradient(uint32_t rows, uint32_t columns, uint32_t element_bytes, bool is_front)
{
    bool is_half = element_bytes == HALF_BYTES;
    uint32_t statistics = is_front && !is_half ? 1 : 2, copies = is_half ? 3 : 1;
    return {rows, columns, element_bytes, statistics * BLOCK_BYTES / element_bytes + copies * columns + REPEAT_FLOATS};
}

struct softmax_flash_v2 {
    uint32_t rows, columns, element_bytes, statistic_bytes;
    bool wants_basic_blocks, is_packed; // packed statistics are one element a row, not one block

    constexpr softmax_rows shape(bool is_basic) const
    {
        uint32_t width = BLOCK_BYTES / statistic_bytes, floats = width + REPEAT_FLOATS;
        if (element_bytes == HALF_BYTES) {
            floats += is_basic ? columns : columns + width;
        }
        if (is_basic && columns == 1024) {
            floats += REPEAT_FLOATS;
        }
        return {rows, columns, statistic_bytes, floats};
    }

    constexpr bool is_basic() const
    {
        return wants_basic_blocks && is_basic_block(rows, columns);
    }

    constexpr size_range range() const
    {
        bool has_basic_rows = wants_basic_blocks && columns % REPEAT_FLOATS == 0;
        uint32_t least_rows = has_basic_rows ? BLOCK_FLOATS : 1;
        if (is_packed) {
            least_rows = lesser(BLOCK_BYTES / element_bytes, rows);
        }
        softmax_rows all = shape(is_basic());
        uint32_t most_rows = is_basic() ? all.halved_to_fit(rows) : rows;
        return in_floats(least_rows * shape(has_basic_rows).row_floats, most_rows * all.row_floats);
    }

    constexpr AscendC::tiling::SoftMaxTiling tiling(uint32_t space_bytes) const
    {
        softmax_rows all = shape(is_basic());
        uint32_t split = all.rows_in(space_bytes);
        if (is_basic()) {
            split = all.in_basic_blocks(split);
        }
        return all.split_by(all.in_whole_groups(split, is_packed ? BLOCK_BYTES / element_bytes : BLOCK_FLOATS));
    }
};

} // namespace AscendC::aicsim_sizes
