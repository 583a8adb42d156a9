// AscendQuant: src * scale + offset in half, rounded to int8_t.
#pragma once

#include "ascendc/advanced/elements/rescale.h"

namespace AscendC
{

// A count that is not 0 takes the place of the call's own.
struct AscendQuantConfig {
    uint32_t calcCount, offsetCount, scaleCount, workLocalSize;

    constexpr AscendQuantConfig(uint32_t count = 0, uint32_t offsets = 0, uint32_t scales = 0, uint32_t work_bytes = 0)
        : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(work_bytes)
    {
    }
};

inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

} // namespace AscendC

namespace aicsim::advanced::elements
{

// `width` is the number of scales, and `offsets` that of offsets.
template <class T, class Scale, class Offset>
void quantise(const AscendC::AscendQuantConfig &config, const LocalTensor<int8_t> &dst, const LocalTensor<T> &src,
              LocalTensor<uint8_t> shared, const Scale &scale, const Offset &offset, uint32_t width, uint32_t offsets,
              uint32_t count)
{
    static_assert(vector::is_real<T>, "AscendQuant takes half or float");
    constexpr bool is_per_channel = !is_same<Scale, float>;
    if (!on_vector_core()) {
        return;
    }
    if (config.calcCount && config.workLocalSize && (config.scaleCount || !is_per_channel)) {
        require_within("AscendQuant", "workLocalSize", config.workLocalSize, 0, shared.GetLength());
        shared.SetSize(config.workLocalSize);
        count = config.calcCount;
        width = is_per_channel ? config.scaleCount : count;
        offsets = config.offsetCount ? config.offsetCount : width;
    }
    if (count == 0) {
        return;
    }
    if (is_per_channel) {
        require_multiple("AscendQuant", "scaleCount", width, 32);
        require_within("AscendQuant", "offsetCount", offsets, width, width);
        require_multiple("AscendQuant", "calCount", count, width);
    }
    forbid_partial_overlap("AscendQuant", {"dst", dst, count}, {"the source", src, count});
    temporary space = request{"AscendQuant", space::QUANT, shared, count}.open(bytes_of<half>(count));
    rescale<half, Scale>(matrix<int8_t>{pointer(dst), count / width, width},
                         matrix<T>{pointer(src), count / width, width}, space,
                         [&](const auto &values) { values.times(scale).plus(offset); });
    space.keep_apart_from({"dst", dst, count});
    space.keep_apart_from({"the source", src, count});
}

} // namespace aicsim::advanced::elements

namespace AscendC
{

template <class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
                 float scale, float offset, uint32_t calCount)
{
    aicsim_elements::quantise(config, dst, src, sharedTmpBuffer, scale, offset, calCount, calCount, calCount);
}

template <class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
                 float scale, float offset)
{
    AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, src.GetSize());
}

template <class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
                 const LocalTensor<T> &scale, T offset, uint32_t scaleCount, uint32_t calCount)
{
    aicsim_elements::quantise(config, dst, src, sharedTmpBuffer, scale, (float)offset, scaleCount, scaleCount,
                              calCount);
}

template <class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
                 const LocalTensor<T> &scale, T offset)
{
    AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, scale.GetSize(), src.GetSize());
}

template <class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
                 const LocalTensor<T> &scale, const LocalTensor<T> &offset, uint32_t scaleCount, uint32_t offsetCount,
                 uint32_t calCount)
{
    aicsim_elements::quantise(config, dst, src, sharedTmpBuffer, scale, offset, scaleCount, offsetCount, calCount);
}

template <class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG>
void AscendQuant(const LocalTensor<int8_t> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
                 const LocalTensor<T> &scale, const LocalTensor<T> &offset)
{
    AscendQuant<T, isReuseSource, config>(dst, src, sharedTmpBuffer, scale, offset, scale.GetSize(), offset.GetSize(),
                                          src.GetSize());
}

// Any of those, without its sharedTmpBuffer.
template <class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG, class Scale,
          class... Rest, class = Std::enable_if_t<!aicsim::is_same<Scale, LocalTensor<uint8_t>>>>
void AscendQuant(const LocalTensor<int8_t> &dst, const LocalTensor<T> &src, const Scale &scale, const Rest &...rest)
{
    AscendQuant<T, isReuseSource, config>(dst, src, aicsim::advanced::stack_space(), scale, rest...);
}

} // namespace AscendC
