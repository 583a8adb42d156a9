// What the sizes of the calls on rows share. The sizes are the vendor's, for the host and the kernel alike.
#pragma once

#include "kernel_tiling/row_tilings.h"

// Our helpers live inside AscendC so that, behind a using-directive, they hide a user's names and do not clash with
// them.
namespace AscendC::aicsim_sizes
{

constexpr uint32_t BLOCK_BYTES = 32, REPEAT_BYTES = 256, FLOAT_BYTES = 4, HALF_BYTES = 2;
constexpr uint32_t BLOCK_FLOATS = 8, REPEAT_FLOATS = 64, MOST_REPEATS = 255;
constexpr uint32_t FRACTAL = 16; // the side of a tile of the NZ format

// The temporary space with which a call works, and the space beyond which it gets no faster.
struct size_range {
    uint32_t least_bytes, most_bytes;
};

constexpr size_range exactly(uint32_t size_bytes)
{
    return {size_bytes, size_bytes};
}

constexpr size_range in_floats(uint32_t least, uint32_t most)
{
    return {least * FLOAT_BYTES, most * FLOAT_BYTES};
}

constexpr int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

constexpr int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

constexpr uint32_t parts_of(uint32_t count, uint32_t part)
{
    return (count + part - 1) / part;
}

constexpr uint32_t round_up(uint32_t count, uint32_t unit)
{
    return parts_of(count, unit) * unit;
}

constexpr uint32_t round_down(uint32_t count, uint32_t unit)
{
    return count / unit * unit;
}

// A count of elements, padded to whole blocks.
constexpr uint32_t padded(uint32_t count, uint32_t element_bytes)
{
    return round_up(count, BLOCK_BYTES / element_bytes);
}

// The shapes for which a call may be given isBasicBlock.
constexpr bool is_basic_block(uint32_t rows, uint32_t columns)
{
    return rows % BLOCK_FLOATS == 0 && columns % REPEAT_FLOATS == 0;
}

} // namespace AscendC::aicsim_sizes
