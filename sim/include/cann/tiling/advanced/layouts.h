// The host side of the calls that only move elements.
#pragma once

#include "ascendc/advanced/sizes/layouts.h"
#include "tiling/advanced/rows.h"

namespace AscendC::aicsim_sizes
{

// The fields that Pad and UnPad have in common.
template <class Plain>
void describe_padding(Plain &plain, const ge::Shape &shape, uint32_t space_bytes, uint32_t element_bytes)
{
    constexpr uint32_t tile_bytes = FRACTAL * BLOCK_BYTES;
    plain.srcHeight = dimension(shape, 0);
    plain.srcWidth = dimension(shape, 1);
    plain.tmpBuffer1BlockNum = space_bytes / tile_bytes / 2;
    plain.tmpBuffer1RowNum = plain.widthTiling = FRACTAL * plain.tmpBuffer1BlockNum;
    plain.tmpBuffer2Offset = plain.tmpBuffer1BlockNum * tile_bytes / element_bytes;
}

// The first fields of the tiling of a Transpose, which give the shape. Each scene has them in its own order.
inline AscendC::tiling::ConfusionTransposeTiling transpose_tiling(uint32_t scene, const ge::Shape &shape,
                                                                  uint32_t element_bytes)
{
    uint32_t block = BLOCK_BYTES / element_bytes, batch = dimension(shape, 0), heads = dimension(shape, 1);
    uint32_t row_tiles = parts_of(dimension(shape, 2), FRACTAL), width = dimension(shape, 3);
    uint32_t head_tiles = parts_of(width, FRACTAL), joined = heads * width, joined_tiles = parts_of(joined, FRACTAL);
    switch (scene) {
    case SWAP_TO_ND:
    case SWAP_TO_NZ:
        return {block, batch, heads, head_tiles * FRACTAL, row_tiles * FRACTAL, head_tiles};
    case SPLIT_TO_NZ:
        return {block,
                batch,
                heads,
                width,
                FRACTAL / block,
                joined,
                joined_tiles,
                row_tiles,
                joined_tiles * FRACTAL,
                row_tiles * FRACTAL,
                head_tiles};
    case SPLIT_TO_ND:
    case JOIN_TO_ND:
    case JOIN_TO_NZ:
        return {block, batch, heads, width, joined, joined_tiles, row_tiles, head_tiles};
    case PLAIN_TRANSPOSE:
        return {block,
                dimension(shape, 0),
                dimension(shape, 1),
                dimension(shape, 0) / FRACTAL,
                dimension(shape, 0),
                dimension(shape, 1) / block};
    default:
        return {};
    }
}

} // namespace AscendC::aicsim_sizes

namespace AscendC
{

inline void GetBroadCastMaxMinTmpSize([[maybe_unused]] const platform_ascendc::PlatformAscendC &ascendcPlatform,
                                      const ge::Shape &srcShape, const ge::Shape &dstShape, uint32_t typeSize,
                                      [[maybe_unused]] bool isReuseSource, uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    auto source_count = static_cast<uint32_t>(srcShape.GetShapeSize());
    hand_over(broadcast(source_count, leading_dimensions(dstShape), last_dimension(dstShape),
                        last_dimension(srcShape) == 1, typeSize),
              maxValue, minValue);
}

inline void GetPadMaxMinTmpSize(const ge::Shape &srcShape, [[maybe_unused]] uint32_t typeSize, uint32_t &maxValue,
                                uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(pad(dimension(srcShape, 0) * dimension(srcShape, 1)), maxValue, minValue);
}

template <class Tiling>
void PadTilingFunc(const ge::Shape &srcShape, const ge::Shape &oriSrcShape, uint32_t stackBufferSize, uint32_t typeSize,
                   Tiling &result)
{
    using namespace aicsim_sizes;
    tiling::PadTiling plain;
    describe_padding(plain, srcShape, stackBufferSize, typeSize);
    plain.srcOriWidth = dimension(oriSrcShape, 1);
    plain.widthWithoutLastBlock = plain.srcWidth - BLOCK_BYTES / typeSize;
    plain.blocksPerRow = plain.srcWidth * typeSize / BLOCK_BYTES;
    hand_over(plain, result);
}

inline void GetUnPadMaxMinTmpSize([[maybe_unused]] const platform_ascendc::PlatformAscendC &ascendcPlatform,
                                  [[maybe_unused]] const ge::Shape &srcShape, [[maybe_unused]] uint32_t typeSize,
                                  uint32_t &maxValue, uint32_t &minValue)
{
    maxValue = minValue = 0;
}

template <class Tiling>
void UnPadTilingFunc(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize, Tiling &result)
{
    tiling::UnPadTiling plain;
    aicsim_sizes::describe_padding(plain, srcShape, stackBufferSize, typeSize);
    aicsim_sizes::hand_over(plain, result);
}

// The shape is [B, N, S, H / N], or [H, W] for a plain transpose.
inline void GetTransposeMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                                      uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    hand_over(transpose(transposeTypeIn, dimension(srcShape, 2), typeSize), maxValue, minValue);
}

template <class Tiling>
void GetTransposeTilingInfo(const ge::Shape &srcShape, [[maybe_unused]] uint32_t stackBufferSize, uint32_t typeSize,
                            uint32_t transposeTypeIn, Tiling &result)
{
    using namespace aicsim_sizes;
    hand_over(transpose_tiling(transposeTypeIn, srcShape, typeSize), result);
}

// The three old spellings.
inline void GetConfusionTransposeMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, uint32_t transposeTypeIn,
                                               uint32_t &maxValue, uint32_t &minValue)
{
    GetTransposeMaxMinTmpSize(srcShape, typeSize, transposeTypeIn, maxValue, minValue);
}

template <class Tiling>
void GetConfusionTransposeTilingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     uint32_t transposeTypeIn, Tiling &result)
{
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, transposeTypeIn, result);
}

template <class Tiling>
void GetConfusionTransposeOnlyTilingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                         Tiling &result)
{
    GetTransposeTilingInfo(srcShape, stackBufferSize, typeSize, aicsim_sizes::PLAIN_TRANSPOSE, result);
}

inline bool GetTransDataMaxMinTmpSize([[maybe_unused]] const platform_ascendc::PlatformAscendC &ascendcPlatform,
                                      const ge::Shape &srcShape, const ge::Shape &dstShape,
                                      [[maybe_unused]] ge::DataType dataType, const TransDataConfig &config,
                                      uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    const ge::Shape &plain = config.srcFormat == DataFormat::NCDHW ? srcShape : dstShape;
    if (!is_known(config) || plain.GetDimNum() != 5) {
        return false;
    }
    maxValue = minValue = trans_data(config, {dimension(plain, 0), dimension(plain, 1), dimension(plain, 2),
                                              dimension(plain, 3) * dimension(plain, 4)});
    return true;
}

} // namespace AscendC
