// The host side of RmsNorm, DeepNorm, GroupNorm and BatchNorm. A function that refuses leaves its results as they were.
#pragma once

#include "tiling/advanced/norm_loops.h"

namespace AscendC
{

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, uint32_t &maxValue,
                                    uint32_t &minValue, bool isBasicBlock = false)
{
    using namespace aicsim_sizes;
    uint32_t rows = rows_of(srcShape), columns = dimension(srcShape, 2);
    if (isBasicBlock && !(is_basic_block(rows, columns) && columns < 2048)) {
        return false;
    }
    hand_over(rms_norm(rows, columns, typeSize), maxValue, minValue);
    return true;
}

template <class Tiling>
bool GetRmsNormTilingInfo(const ge::Shape &srcShape, const ge::Shape &originSrcShape, uint32_t stackBufferByteSize,
                          uint32_t typeSize, Tiling &result, bool isBasicBlock = false)
{
    using namespace aicsim_sizes;
    uint32_t most_bytes = 0, least_bytes = 0;
    if (!GetRmsNormMaxMinTmpSize(srcShape, typeSize, most_bytes, least_bytes, isBasicBlock) ||
        stackBufferByteSize < least_bytes || rows_of(srcShape) == 0 ||
        !is_padding_of(srcShape, originSrcShape, typeSize)) {
        return false;
    }
    tiling::RmsNormTiling plain;
    describe_shape(plain, srcShape, dimension(originSrcShape, 2));
    uint32_t copies = rms_norm_copies(typeSize);
    norm_loop loop(rows_of(srcShape), plain.hLength, stackBufferByteSize, 0, copies);
    while (copies * loop.round_size() + round_up(loop.round_rows, BLOCK_FLOATS) > stackBufferByteSize / FLOAT_BYTES) {
        loop.round_rows--;
    }
    if (!isBasicBlock) {
        loop.round_rows = lesser(loop.round_rows, MOST_REPEATS);
    } else if (loop.round_rows > BLOCK_FLOATS) {
        loop.round_rows = round_down(loop.round_rows, BLOCK_FLOATS);
    }
    plain.reciprocalOfHLength = 1.0f / plain.originalHLength;
    plain.mainBshLength = loop.round_size();
    plain.mainBsLength = loop.round_rows;
    plain.mainBsLengthAlign = round_up(loop.round_rows, BLOCK_FLOATS);
    plain.loopRound = loop.rounds();
    plain.inputTailPos = loop.tail_position();
    plain.tailBshLength = loop.tail_size();
    plain.tailBsLength = loop.tail_rows();
    hand_over(plain, result);
    return true;
}

inline bool GetDeepNormMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, bool isReuseSource,
                                     bool isBasicBlock, uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    uint32_t rows = rows_of(srcShape), columns = dimension(srcShape, 2);
    if (isBasicBlock && !is_basic_block(rows, columns)) {
        return false;
    }
    hand_over(layer_norm(rows, columns, typeSize, isReuseSource), maxValue, minValue);
    return true;
}

template <class Tiling>
bool GetDeepNormTilingInfo(const ge::Shape &srcShape, const ge::Shape &originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool isReuseSource, bool isBasicBlock, Tiling &result)
{
    using namespace aicsim_sizes;
    tiling::DeepNormTiling plain;
    describe_shape(plain, srcShape, dimension(originSrcShape, 2));
    uint32_t most_bytes = 0, least_bytes = 0;
    two_moment_loop loop(rows_of(srcShape), plain.hLength, stackBufferSize, typeSize, isReuseSource);
    bool has_valid_shape = is_padding_of(srcShape, originSrcShape, typeSize) &&
                           plain.hLength <= MOST_DEEP_NORM_COLUMNS &&
                           (!isBasicBlock || plain.originalHLength == plain.hLength);
    if (!has_valid_shape ||
        !GetDeepNormMaxMinTmpSize(srcShape, typeSize, isReuseSource, isBasicBlock, most_bytes, least_bytes) ||
        stackBufferSize < least_bytes || loop.round_rows == 0) {
        return false;
    }
    if (isBasicBlock && loop.round_rows > BLOCK_FLOATS) {
        loop.round_rows = round_down(loop.round_rows, BLOCK_FLOATS);
    }
    loop.describe(plain);
    plain.lastDimValueBack = 1.0f / plain.originalHLength;
    hand_over(plain, result);
    return true;
}

// The shape is [N, C, H, W].
inline void GetGroupNormMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, bool isReuseSource,
                                      uint32_t groupNum, uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    uint32_t channel_size = padded(dimension(srcShape, 2) * dimension(srcShape, 3), typeSize);
    uint32_t group_size = groupNum ? dimension(srcShape, 1) / groupNum * channel_size : 0;
    hand_over(layer_norm(dimension(srcShape, 0) * groupNum, group_size, typeSize, isReuseSource), maxValue, minValue);
}

template <class Tiling>
void GetGroupNormNDTilingInfo(const ge::Shape &srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, uint32_t groupNum, Tiling &result)
{
    using namespace aicsim_sizes;
    tiling::GroupNormTiling plain;
    plain.n = dimension(srcShape, 0);
    plain.c = dimension(srcShape, 1);
    plain.hw = dimension(srcShape, 2) * dimension(srcShape, 3);
    plain.g = groupNum;
    plain.d = groupNum ? plain.c / groupNum : 0;
    plain.hwAlignSize = padded(plain.hw, typeSize);
    plain.dhwAlignSize = plain.d * plain.hwAlignSize;
    two_moment_loop loop(plain.n * plain.g, plain.dhwAlignSize, round_down(stackBufferSize, BLOCK_BYTES), typeSize,
                         isReuseSource);
    if (loop.round_rows > 0) {
        loop.describe(plain);
        plain.factor = 1.0f / (plain.d * plain.hw);
        hand_over(plain, result);
    }
}

// The shape is [B, S, H], and the moments are those of its S * H columns.
inline bool GetBatchNormMaxMinTmpSize(const ge::Shape &srcShape, const ge::Shape &originSrcShape, uint32_t typeSize,
                                      [[maybe_unused]] bool isReuseSource, uint32_t &maxValue, uint32_t &minValue,
                                      bool isBasicBlock = false)
{
    using namespace aicsim_sizes;
    uint32_t batch = dimension(originSrcShape, 0), columns = dimension(srcShape, 1) * dimension(srcShape, 2);
    if (isBasicBlock && !is_basic_block(batch, columns)) {
        return false;
    }
    hand_over(batch_norm(batch, columns, typeSize, isBasicBlock), maxValue, minValue);
    return true;
}

template <class Tiling>
bool GetBatchNormNDTilingInfo(const ge::Shape &srcShape, const ge::Shape &originSrcShape, uint32_t stackBufferByteSize,
                              uint32_t typeSize, bool isReuseSource, Tiling &result, bool isBasicBlock = false)
{
    using namespace aicsim_sizes;
    uint32_t batch = dimension(originSrcShape, 0), columns = dimension(srcShape, 1) * dimension(srcShape, 2);
    uint32_t most_bytes = 0, least_bytes = 0, reserved = moment_floats(columns, typeSize);
    if (!GetBatchNormMaxMinTmpSize(srcShape, originSrcShape, typeSize, isReuseSource, most_bytes, least_bytes,
                                   isBasicBlock) ||
        stackBufferByteSize < least_bytes || batch * columns == 0 || columns * typeSize % BLOCK_BYTES != 0) {
        return false;
    }
    norm_loop loop(columns, batch, stackBufferByteSize, reserved, 3); // its rows are our columns
    loop.round_rows = round_down(loop.round_rows, isBasicBlock ? REPEAT_FLOATS : BLOCK_BYTES / typeSize);
    tiling::BatchNormTiling plain;
    plain.originalBLength = batch;
    plain.meanVarSize = plain.varianceTmpTensorPos = columns;
    plain.tmpBufSize = stackBufferByteSize / FLOAT_BYTES;
    plain.oneTmpSize = plain.bshCurLength = loop.round_size();
    plain.firstTmpStartPos = reserved;
    plain.secondTmpStartPos = reserved + loop.round_size();
    plain.thirdTmpStartPos = reserved + 2 * loop.round_size();
    plain.loopRound = loop.rounds();
    plain.inputTailSize = loop.tail_size();
    plain.inputTailPos = plain.meanVarTailPos = columns - loop.tail_rows();
    plain.meanVarTailSize = loop.tail_rows();
    plain.shCurLength = loop.round_rows;
    plain.firstDimValueBack = 1.0f / batch;
    plain.castHalfRepStride = REPEAT_FLOATS * HALF_BYTES / BLOCK_BYTES;
    plain.shCurLengthBlockNum = loop.round_rows / BLOCK_FLOATS;
    plain.castHalfOutRepStride = columns * HALF_BYTES / BLOCK_BYTES;
    hand_over(plain, result);
    return true;
}

} // namespace AscendC
