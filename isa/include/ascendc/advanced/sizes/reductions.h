// The temporary space of the reductions and of TopK, in bytes. None of them gets faster with more.
#pragma once

#include "ascendc/advanced/sizes/rows.h"

namespace AscendC
{

// A is an axis that stays, and R one that is reduced. Arch 2201 has only AR and RA.
enum class ReducePattern : uint32_t {
    AR,
    RA,
    R,
    ARA,
    ARAR,
    ARARA,
    ARARAR,
    ARARARA,
    ARARARAR,
    ARARARARA,
    RAR,
    RARA,
    RARAR,
    RARARA,
    RARARAR,
    RARARARA,
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

} // namespace AscendC

namespace AscendC::aicsim_sizes
{

// ANY and ALL work bit by bit.
enum class fold { SUM, MAXIMUM, MINIMUM, PRODUCT, ANY, ALL };

constexpr uint32_t SORTED_RECORD_BYTES = 8, SORTED_RUN = 32;

// What is left of `count` after the first step of a binary tree. `may_halve` is about a count that is a power of two.
constexpr uint32_t tree_width(uint32_t count, bool may_halve)
{
    uint32_t width = 1;
    while (width <= count / 2) {
        width *= 2;
    }
    return width == count && may_halve ? width / 2 : width;
}

struct reduction {
    uint32_t rows, columns, element_bytes;
    bool reuses_source;

    constexpr uint32_t down_columns() const
    {
        return reuses_source ? 0 : tree_width(rows, rows > 1) * round_up(columns * element_bytes, BLOCK_BYTES);
    }

    constexpr uint32_t along_rows(fold kind) const
    {
        uint32_t row_bytes = columns * element_bytes, width = tree_width(columns, rows > 1);
        if (element_bytes == 1) {
            return round_up(columns, BLOCK_BYTES) * HALF_BYTES + rows * BLOCK_BYTES;
        }
        if (kind == fold::PRODUCT) {
            return REPEAT_BYTES + (reuses_source ? 0 : greater(BLOCK_FLOATS, width) * FLOAT_BYTES + rows * BLOCK_BYTES);
        }
        if (reuses_source || row_bytes <= BLOCK_BYTES) {
            return 0;
        }
        if (kind == fold::SUM) {
            return row_bytes <= REPEAT_BYTES ? 0 : rows * width * FLOAT_BYTES;
        }
        return rows * (row_bytes < REPEAT_BYTES ? BLOCK_BYTES : REPEAT_BYTES);
    }
};

constexpr uint32_t sum(uint32_t count, uint32_t element_bytes)
{
    return round_up(parts_of(count * element_bytes, REPEAT_BYTES) * element_bytes, BLOCK_BYTES);
}

constexpr uint32_t mean(uint32_t count, uint32_t element_bytes, uint32_t sum_bytes)
{
    uint32_t widened_bytes = sum_bytes > element_bytes ? padded(count, element_bytes) * sum_bytes : 0;
    return round_up(parts_of(count * sum_bytes, REPEAT_BYTES), BLOCK_BYTES) + widened_bytes;
}

constexpr uint32_t xor_sum(uint32_t count, uint32_t element_bytes, bool reuses_source)
{
    return (reuses_source ? 2 : 3) * greater(count * element_bytes, REPEAT_BYTES);
}

constexpr uint32_t SMALL_TOP_K_MASK_BYTES = 64;

constexpr uint32_t top_k(uint32_t rows, uint32_t columns, AscendC::TopKMode mode, bool has_indices, bool is_largest)
{
    uint32_t index_bytes = has_indices ? 0 : sizeof(int32_t), negated_bytes = is_largest ? 0 : FLOAT_BYTES;
    if (mode == AscendC::TopKMode::TOPK_NORMAL) {
        return columns * (2 * SORTED_RECORD_BYTES + index_bytes);
    }
    return rows * columns * (SORTED_RECORD_BYTES + index_bytes + negated_bytes) + SMALL_TOP_K_MASK_BYTES;
}

} // namespace AscendC::aicsim_sizes
