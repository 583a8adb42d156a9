// The temporary space of the norms.
#pragma once

#include "ascendc/advanced/sizes/rows.h"

namespace AscendC::aicsim_sizes
{

constexpr uint32_t MOST_DEEP_NORM_COLUMNS = MOST_REPEATS * BLOCK_FLOATS;

// How many float copies of its rows the vendor's LayerNorm, DeepNorm or GroupNorm keeps.
constexpr uint32_t norm_copies(uint32_t element_bytes, bool reuses_source)
{
    return reuses_source && element_bytes == FLOAT_BYTES ? 2 : 3;
}

// Also for DeepNorm, and for GroupNorm with a row for each group.
constexpr size_range layer_norm(uint32_t rows, uint32_t columns, uint32_t element_bytes, bool reuses_source)
{
    uint32_t copies = norm_copies(element_bytes, reuses_source), moments = 2 * round_up(rows, BLOCK_FLOATS);
    return in_floats(copies * round_up(columns, BLOCK_FLOATS) + moments,
                     copies * round_up(rows * columns, BLOCK_FLOATS) + moments);
}

constexpr size_range normalize(uint32_t rows, uint32_t padded_columns, uint32_t gamma_bytes)
{
    uint32_t copies = gamma_bytes == FLOAT_BYTES ? 2 : 4, padded_rows = round_up(rows, BLOCK_FLOATS);
    return in_floats(greater(padded_rows, copies * padded_columns), 2 * (padded_rows + 1) * padded_columns);
}

constexpr size_range layer_norm_with_rstd(uint32_t rows, uint32_t padded_columns, uint32_t element_bytes)
{
    size_range last_step = normalize(rows, padded_columns, element_bytes);
    uint32_t variance_bytes = round_up(rows, BLOCK_FLOATS) * FLOAT_BYTES;
    return {last_step.least_bytes + variance_bytes, last_step.most_bytes + variance_bytes};
}

constexpr uint32_t rms_norm_copies(uint32_t element_bytes)
{
    return element_bytes == HALF_BYTES ? 2 : 1;
}

constexpr size_range rms_norm(uint32_t rows, uint32_t columns, uint32_t element_bytes)
{
    uint32_t row_floats = rms_norm_copies(element_bytes) * columns;
    return in_floats(row_floats + BLOCK_FLOATS, rows * row_floats + padded(rows, element_bytes));
}

constexpr size_range batch_norm(uint32_t batch, uint32_t columns, uint32_t element_bytes, bool is_basic)
{
    uint32_t least_columns = is_basic ? REPEAT_FLOATS : BLOCK_BYTES / element_bytes;
    uint32_t moments = 2 * round_up(columns, BLOCK_FLOATS);
    return in_floats(3 * batch * least_columns + moments, 3 * round_up(batch * columns, BLOCK_FLOATS) + moments);
}

constexpr uint32_t layer_norm_gradient_copies(uint32_t element_bytes, bool reuses_source)
{
    if (element_bytes == HALF_BYTES) {
        return 9;
    }
    return reuses_source ? 4 : 6;
}

constexpr size_range layer_norm_gradient(uint32_t rows, uint32_t columns, uint32_t element_bytes, bool reuses_source)
{
    uint32_t row_bytes = layer_norm_gradient_copies(element_bytes, reuses_source) * columns * element_bytes;
    return {uint32_t(lesser(rows, columns) * row_bytes), uint32_t(greater(rows, columns) * row_bytes)};
}

constexpr size_range layer_norm_gradient_beta(uint32_t rows, uint32_t columns, uint32_t element_bytes)
{
    uint32_t row_floats = (element_bytes == HALF_BYTES ? 4 : 2) * columns;
    return in_floats(row_floats, rows * row_floats);
}

constexpr size_range welford_update(uint32_t count, uint32_t element_bytes, bool reuses_source)
{
    uint32_t copies = reuses_source ? 1 : 2;
    if (element_bytes == HALF_BYTES) {
        copies = 3;
    }
    return in_floats(copies * REPEAT_FLOATS, copies * round_up(count, REPEAT_FLOATS));
}

constexpr size_range welford_finalize(uint32_t count)
{
    return in_floats(4 * REPEAT_FLOATS, 2 * REPEAT_FLOATS + 2 * greater(count, REPEAT_FLOATS));
}

} // namespace AscendC::aicsim_sizes
