// The temporary space of the calls that only move elements.
#pragma once

#include "ascendc/advanced/sizes/rows.h"
#include "ascendc/data_format.h"

namespace AscendC
{
struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};
} // namespace AscendC

namespace AscendC::aicsim_sizes
{

// From `source_count` elements to [rows, columns]. Bytes are moved as halves, which takes a copy of both tensors.
constexpr size_range broadcast(uint32_t source_count, uint32_t rows, uint32_t columns, bool repeats_a_column,
                               uint32_t element_bytes)
{
    uint32_t halves = padded(source_count, HALF_BYTES) + padded(rows * columns, HALF_BYTES);
    uint32_t copy_bytes = element_bytes == 1 ? halves * HALF_BYTES : 0;
    if (source_count == 1 || source_count == rows * columns) {
        return exactly(element_bytes == 1 ? copy_bytes + BLOCK_BYTES : 0);
    }
    if (!repeats_a_column) {
        return exactly(copy_bytes + BLOCK_BYTES);
    }
    uint32_t row_bytes = columns * element_bytes;
    uint32_t padded_row_bytes = row_bytes % BLOCK_BYTES == 0 ? 0 : round_up(row_bytes, BLOCK_BYTES);
    return {copy_bytes + BLOCK_BYTES / element_bytes * (BLOCK_BYTES + padded_row_bytes),
            copy_bytes + round_up(rows, 8) * BLOCK_BYTES + rows * padded_row_bytes};
}

constexpr size_range pad(uint32_t count)
{
    return {2 * FRACTAL * BLOCK_BYTES, 2 * round_up(count, FRACTAL) * BLOCK_BYTES};
}

// The numbers of TransposeType.
enum transpose_scene { SWAP_TO_ND = 1, SWAP_TO_NZ, SPLIT_TO_NZ, SPLIT_TO_ND, JOIN_TO_ND, JOIN_TO_NZ, PLAIN_TRANSPOSE };

constexpr size_range transpose(uint32_t scene, uint32_t rows, uint32_t element_bytes)
{
    uint32_t tile_bytes = FRACTAL * FRACTAL * element_bytes;
    if (scene == SWAP_TO_ND || scene == SWAP_TO_NZ) {
        return {tile_bytes, parts_of(rows, FRACTAL) * tile_bytes};
    }
    return exactly(scene == PLAIN_TRANSPOSE ? 0 : 2 * tile_bytes);
}

// A tensor in the format NCDHW, with its H and W as one axis.
struct volume {
    uint32_t batch, channels, depth, area;
};

constexpr bool is_known(const AscendC::TransDataConfig &config)
{
    using AscendC::DataFormat;
    DataFormat other = config.srcFormat == DataFormat::NCDHW ? config.dstFormat : config.srcFormat;
    bool has_plain_side = config.srcFormat == DataFormat::NCDHW || config.dstFormat == DataFormat::NCDHW;
    return has_plain_side && (other == DataFormat::NDC1HWC0 || other == DataFormat::FRACTAL_Z_3D);
}

constexpr uint32_t trans_data(const AscendC::TransDataConfig &config, const volume &shape)
{
    using AscendC::DataFormat;
    uint32_t channel_bytes = shape.depth * round_up(shape.area, FRACTAL) * HALF_BYTES;
    uint32_t sample_bytes = round_up(shape.channels, FRACTAL) * channel_bytes, batch = round_up(shape.batch, FRACTAL);
    if (config.dstFormat == DataFormat::NDC1HWC0) {
        return sample_bytes + channel_bytes;
    }
    if (config.srcFormat == DataFormat::NDC1HWC0) {
        return sample_bytes + FRACTAL * BLOCK_BYTES;
    }
    if (config.dstFormat == DataFormat::FRACTAL_Z_3D) {
        uint32_t zero_bytes = shape.depth * shape.area * batch * HALF_BYTES;
        return batch * sample_bytes + greater(shape.channels * channel_bytes, zero_bytes);
    }
    bool is_whole = shape.batch % FRACTAL == 0 && shape.channels % FRACTAL == 0;
    return (is_whole ? 1 : 2) * batch * sample_bytes;
}

} // namespace AscendC::aicsim_sizes
