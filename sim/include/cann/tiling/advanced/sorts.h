// The host side of Sort and TopK.
#pragma once

#include "ascendc/advanced/sizes/reductions.h"
#include "tiling/advanced/rows.h"

namespace AscendC
{

enum class SortType { RADIX_SORT, MERGE_SORT };

struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

} // namespace AscendC

namespace AscendC::aicsim_sizes
{

// Arch 2201 has no radix sort, but host code that serves several chips asks for its size.
inline uint32_t radix_sort(uint32_t count, uint32_t value_bytes, uint32_t index_bytes, bool reuses_source,
                           const AscendC::SortConfig &config)
{
    bool makes_indices = config.hasDstIndex && !config.hasSrcIndex;
    uint32_t element_bytes = 7;
    if (value_bytes == 1) {
        element_bytes -= makes_indices ? 2 : 0;
    } else {
        element_bytes += makes_indices ? sizeof(uint32_t) : 0;
        if (!reuses_source) {
            element_bytes += config.hasSrcIndex ? value_bytes + index_bytes : value_bytes;
        }
    }
    return round_up(count, SORTED_RUN) * element_bytes + 512;
}

inline void describe_long_rows(AscendC::tiling::TopkTiling &plain, uint32_t rows, uint32_t columns, uint32_t k,
                               uint32_t element_bytes, bool has_indices)
{
    uint32_t in_record = SORTED_RECORD_BYTES / element_bytes;
    plain.innerDataSize = columns * in_record;
    plain.sortRepeat = columns / SORTED_RUN;
    plain.mrgSortRepeat = columns / 4;
    plain.kAlignTwoBytes = padded(k, HALF_BYTES);
    plain.maskOffset = rows * padded(k, element_bytes);
    plain.maskVreducev2FourBytes = 2 * k;
    plain.maskVreducev2TwoBytes = 4 * k;
    plain.mrgSortSrc1offset = plain.mrgSortTwoQueueSrc1Offset = in_record;
    plain.mrgSortSrc2offset = 2 * in_record;
    plain.mrgSortSrc3offset = 3 * in_record;
    plain.mrgFourQueueTailPara1 = 2 * columns;
    plain.mrgFourQueueTailPara2 = FLOAT_BYTES / element_bytes;
    plain.srcIndexOffset = has_indices ? 0 : 2 * plain.innerDataSize;
    plain.copyUbToUbBlockCount = columns * SORTED_RECORD_BYTES / BLOCK_BYTES;
}

} // namespace AscendC::aicsim_sizes

namespace AscendC
{

inline uint32_t GetConcatTmpSize([[maybe_unused]] const platform_ascendc::PlatformAscendC &ascendcPlatform,
                                 [[maybe_unused]] uint32_t elemCount, [[maybe_unused]] uint32_t dataTypeSize)
{
    return 0;
}

inline uint32_t GetSortTmpSize([[maybe_unused]] const platform_ascendc::PlatformAscendC &ascendcPlatform,
                               uint32_t elemCount, [[maybe_unused]] uint32_t dataTypeSize)
{
    return elemCount * aicsim_sizes::SORTED_RECORD_BYTES;
}

inline void GetSortMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType valueType, ge::DataType indexType,
                                 bool isReuseSource, const SortConfig &config, uint32_t &maxValue, uint32_t &minValue)
{
    using namespace aicsim_sizes;
    auto count = static_cast<uint32_t>(srcShape.GetShapeSize());
    if (config.type == SortType::MERGE_SORT) {
        maxValue = minValue = count * SORTED_RECORD_BYTES;
    } else {
        maxValue = minValue = radix_sort(count, ge::GetSizeByDataType(valueType), ge::GetSizeByDataType(indexType),
                                         isReuseSource, config);
    }
}

inline bool GetTopKMaxMinTmpSize([[maybe_unused]] const platform_ascendc::PlatformAscendC &ascendcPlatform,
                                 int32_t inner, int32_t outter, [[maybe_unused]] bool isReuseSource, bool isInitIndex,
                                 TopKMode mode, bool isLargest, [[maybe_unused]] uint32_t dataTypeSize,
                                 uint32_t &maxValue, uint32_t &minValue)
{
    maxValue = minValue = aicsim_sizes::top_k(outter, inner, mode, isInitIndex, isLargest);
    return true;
}

template <class Tiling>
bool TopKTilingFunc([[maybe_unused]] const platform_ascendc::PlatformAscendC &ascendcPlatform, int32_t inner,
                    int32_t outter, int32_t k, uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest,
                    Tiling &topKTiling)
{
    using namespace aicsim_sizes;
    if (dataTypeSize != HALF_BYTES && dataTypeSize != FLOAT_BYTES) {
        return false;
    }
    tiling::TopkTiling plain;
    plain.tmpLocalSize = top_k(outter, inner, mode, isInitIndex, isLargest) / dataTypeSize;
    plain.allDataSize = inner * outter;
    plain.kAlignFourBytes = padded(k, sizeof(int32_t));
    if (mode == TopKMode::TOPK_NORMAL) {
        describe_long_rows(plain, outter, inner, k, dataTypeSize, isInitIndex);
    } else {
        plain.innerDataSize = plain.allDataSize * SORTED_RECORD_BYTES / dataTypeSize;
        plain.maskOffset = outter * k;
    }
    hand_over(plain, topKTiling);
    return true;
}

} // namespace AscendC
