// The host side of the softmax family.
#pragma once

#include "ascendc/advanced/sizes/softmax.h"
#include "tiling/advanced/rows.h"

namespace AscendC::aicsim_sizes
{

// Calls one of the functions of sizes/softmax.h with the rows and columns of a shape.
template <class Sizes, class... Options> softmax_rows of_shape(Sizes sizes, const ge::Shape &shape, Options... options)
{
    return sizes(leading_dimensions(shape), last_dimension(shape), options...);
}

inline softmax_flash_v2 flash_v2_of(const ge::Shape &shape, uint32_t element_bytes, uint32_t statistic_bytes,
                                    bool is_basic, bool is_packed)
{
    return {leading_dimensions(shape), last_dimension(shape), element_bytes, statistic_bytes, is_basic, is_packed};
}

inline bool is_basic_tiling(uint32_t columns, uint32_t tail_rows, uint32_t element_bytes)
{
    return tail_rows == 0 && columns * element_bytes >= REPEAT_BYTES && columns < 2048 && columns % REPEAT_FLOATS == 0;
}

} // namespace AscendC::aicsim_sizes

namespace AscendC
{

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize,
                                     [[maybe_unused]] bool isReuseSource)
{
    using namespace aicsim_sizes;
    return of_shape(softmax, srcShape, dataTypeSize).range().most_bytes;
}

inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize,
                                     [[maybe_unused]] bool isReuseSource)
{
    using namespace aicsim_sizes;
    return of_shape(softmax, srcShape, dataTypeSize).range().least_bytes;
}

template <class Tiling>
void SoftMaxTilingFunc(const ge::Shape &srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       Tiling &softmaxTiling)
{
    using namespace aicsim_sizes;
    hand_over(of_shape(softmax, srcShape, dataTypeSize).tiling(localWorkSpaceSize), softmaxTiling);
}

inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling &tiling, uint32_t dataTypeSize = 2)
{
    return aicsim_sizes::is_basic_tiling(tiling.get_srcK(), tiling.get_tailM(), dataTypeSize);
}

inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling &tiling, uint32_t dataTypeSize = 2)
{
    return aicsim_sizes::is_basic_tiling(tiling.srcK, tiling.tailM, dataTypeSize);
}

inline uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize, bool isReuseSource)
{
    return GetSoftMaxMaxTmpSize(srcShape, dataTypeSize, isReuseSource);
}

inline uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize, bool isReuseSource)
{
    return GetSoftMaxMinTmpSize(srcShape, dataTypeSize, isReuseSource);
}

template <class Tiling>
void LogSoftMaxTilingFunc(const ge::Shape &srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          Tiling &softmaxTiling)
{
    SoftMaxTilingFunc(srcShape, dataTypeSize, localWorkSpaceSize, softmaxTiling);
}

inline uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize, bool isUpdate,
                                          [[maybe_unused]] bool isReuseSource)
{
    using namespace aicsim_sizes;
    return of_shape(softmax_flash, srcShape, dataTypeSize, isUpdate).range().most_bytes;
}

inline uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize, bool isUpdate,
                                          [[maybe_unused]] bool isReuseSource)
{
    using namespace aicsim_sizes;
    return of_shape(softmax_flash, srcShape, dataTypeSize, isUpdate).range().least_bytes;
}

template <class Tiling>
void SoftMaxFlashTilingFunc(const ge::Shape &srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                            Tiling &softmaxFlashTiling, bool isUpdate = false)
{
    using namespace aicsim_sizes;
    hand_over(of_shape(softmax_flash, srcShape, dataTypeSize, isUpdate).tiling(localWorkSpaceSize), softmaxFlashTiling);
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                            [[maybe_unused]] bool isUpdate, bool isBasicBlock = false,
                                            bool isFlashOutputBrc = false)
{
    using namespace aicsim_sizes;
    return flash_v2_of(srcShape, dataTypeSize1, dataTypeSize2, isBasicBlock, isFlashOutputBrc).range().most_bytes;
}

inline uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                                            [[maybe_unused]] bool isUpdate, bool isBasicBlock = false,
                                            bool isFlashOutputBrc = false)
{
    using namespace aicsim_sizes;
    return flash_v2_of(srcShape, dataTypeSize1, dataTypeSize2, isBasicBlock, isFlashOutputBrc).range().least_bytes;
}

template <class Tiling>
void SoftMaxFlashV2TilingFunc(const ge::Shape &srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, Tiling &softmaxFlashTiling, [[maybe_unused]] bool isUpdate,
                              bool isBasicBlock = false, bool isFlashOutputBrc = false)
{
    using namespace aicsim_sizes;
    softmax_flash_v2 sizes = flash_v2_of(srcShape, dataTypeSize1, dataTypeSize2, isBasicBlock, isFlashOutputBrc);
    hand_over(sizes.tiling(localWorkSpaceSize), softmaxFlashTiling);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape &srcShape, [[maybe_unused]] uint32_t dataTypeSize1,
                                           uint32_t dataTypeSize2, uint32_t &maxValue, uint32_t &minValue,
                                           [[maybe_unused]] bool isUpdate, [[maybe_unused]] bool isBasicBlock = false)
{
    using namespace aicsim_sizes;
    hand_over(of_shape(softmax_flash_v3, srcShape, dataTypeSize2).range(), maxValue, minValue);
}

template <class Tiling>
void SoftMaxFlashV3TilingFunc(const ge::Shape &srcShape, [[maybe_unused]] uint32_t dataTypeSize1,
                              uint32_t dataTypeSize2, uint32_t localWorkSpaceSize, Tiling &softmaxFlashV3Tiling,
                              [[maybe_unused]] bool isUpdate, [[maybe_unused]] bool isBasicBlock = false)
{
    using namespace aicsim_sizes;
    softmax_rows all = of_shape(softmax_flash_v3, srcShape, dataTypeSize2);
    hand_over(all.split_by(all.in_whole_groups(all.rows_in(localWorkSpaceSize))), softmaxFlashV3Tiling);
}

inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize, bool isFront,
                                         [[maybe_unused]] bool isReuseSource)
{
    using namespace aicsim_sizes;
    return of_shape(softmax_gradient, srcShape, dataTypeSize, isFront).range().most_bytes;
}

inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape &srcShape, uint32_t dataTypeSize, bool isFront,
                                         [[maybe_unused]] bool isReuseSource)
{
    using namespace aicsim_sizes;
    return of_shape(softmax_gradient, srcShape, dataTypeSize, isFront).range().least_bytes;
}

template <class Tiling>
void SoftMaxGradTilingFunc(const ge::Shape &srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           Tiling &softmaxGradTiling, bool isFront = false)
{
    using namespace aicsim_sizes;
    hand_over(of_shape(softmax_gradient, srcShape, dataTypeSize, isFront).tiling(localWorkSpaceSize),
              softmaxGradTiling);
}

} // namespace AscendC
