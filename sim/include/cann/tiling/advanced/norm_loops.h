// The fields that the tilings of several norms have in common. Sizes and positions are in floats.
#pragma once

#include "ascendc/advanced/sizes/norms.h"
#include "tiling/advanced/rows.h"

namespace AscendC::aicsim_sizes
{

// `rows` rows of `columns`, of which a round takes `round_rows`.
struct norm_loop {
    uint32_t rows, columns, round_rows;

    // As many rows as fit, with `copies` of each, after `reserved` floats. That may be none.
    norm_loop(uint32_t row_count, uint32_t row_length, uint32_t space_bytes, uint32_t reserved, uint32_t copies)
        : rows(row_count), columns(row_length)
    {
        int64_t free_floats = greater(int64_t{space_bytes / FLOAT_BYTES} - reserved, 0);
        round_rows = columns ? lesser(rows, free_floats / copies / columns) : 0;
    }

    uint32_t rounds() const
    {
        return rows / round_rows;
    }

    uint32_t round_size() const
    {
        return round_rows * columns;
    }

    uint32_t tail_rows() const
    {
        return rows % round_rows;
    }

    uint32_t tail_size() const
    {
        return tail_rows() * columns;
    }

    uint32_t tail_position() const
    {
        return rounds() * round_size();
    }
};

// Moments of floats need no copy.
inline uint32_t moment_floats(uint32_t count, uint32_t element_bytes)
{
    return element_bytes == FLOAT_BYTES ? 0 : 2 * round_up(count, BLOCK_FLOATS);
}

template <class Plain>
void describe_rounds(Plain &tiling, const norm_loop &loop, uint32_t space_bytes, uint32_t reserved, uint32_t copies)
{
    tiling.inputXSize = loop.rows * loop.columns;
    tiling.meanVarSize = loop.rows;
    tiling.numberOfTmpBuf = copies;
    tiling.varianceTmpTensorSize = round_up(loop.rows, BLOCK_FLOATS);
    tiling.tmpBufSize = space_bytes / FLOAT_BYTES;
    tiling.oneTmpSize = tiling.inputRoundSize = loop.round_size();
    tiling.firstTmpStartPos = reserved;
    tiling.secondTmpStartPos = reserved + loop.round_size();
    tiling.loopRound = loop.rounds();
    tiling.inputTailSize = loop.tail_size();
    tiling.inputTailPos = loop.tail_position();
    tiling.meanVarRoundSize = loop.round_rows;
    tiling.meanVarTailSize = loop.tail_rows();
    tiling.meanVarTailPos = loop.rows - loop.tail_rows();
}

// For the tilings of LayerNorm, DeepNorm and GroupNorm.
struct two_moment_loop : norm_loop {
    uint32_t space_bytes, reserved, copies;

    two_moment_loop(uint32_t row_count, uint32_t row_length, uint32_t space, uint32_t element_bytes, bool reuses_source)
        : norm_loop(row_count, row_length, space, moment_floats(row_count, element_bytes),
                    norm_copies(element_bytes, reuses_source)),
          space_bytes(space), reserved(moment_floats(row_count, element_bytes)),
          copies(norm_copies(element_bytes, reuses_source))
    {
    }

    template <class Plain> void describe(Plain &tiling) const
    {
        describe_rounds(tiling, *this, space_bytes, reserved, copies);
        tiling.meanTmpTensorSize = tiling.varianceTmpTensorPos = tiling.varianceTmpTensorSize;
        tiling.thirdTmpStartPos = reserved + 2 * round_size();
        tiling.bshCurLength = round_size();
        tiling.bsCurLength = round_rows;
    }
};

template <class Plain> void describe_shape(Plain &tiling, const ge::Shape &shape, uint32_t real_columns)
{
    tiling.bLength = dimension(shape, 0);
    tiling.sLength = dimension(shape, 1);
    tiling.hLength = dimension(shape, 2);
    tiling.originalHLength = real_columns;
}

// Whether `padded_shape` is [B, S, H] of `shape` with H padded to whole blocks.
inline bool is_padding_of(const ge::Shape &padded_shape, const ge::Shape &shape, uint32_t element_bytes)
{
    uint32_t columns = dimension(padded_shape, 2), real_columns = dimension(shape, 2);
    bool has_same_rows =
        dimension(padded_shape, 0) == dimension(shape, 0) && dimension(padded_shape, 1) == dimension(shape, 1);
    return has_same_rows && real_columns > 0 && real_columns <= columns && columns * element_bytes % BLOCK_BYTES == 0;
}

} // namespace AscendC::aicsim_sizes
