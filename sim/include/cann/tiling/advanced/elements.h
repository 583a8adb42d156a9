// How much temporary space the calls need that work element by element. The figures are a card's.
#pragma once

#include "ascendc/advanced/sizes/elements.h"
#include "graph/tensor.h"
#include "tiling/platform/platform_ascendc.h"

namespace aicsim::advanced::elements
{

inline void give_range(space_rule rule, const ge::Shape &shape, uint32_t element_bytes, uint32_t &most, uint32_t &least)
{
    most = rule.most_bytes(shape.GetShapeSize() * element_bytes);
    least = rule.least_bytes;
}

inline void give_factor(space_rule rule, uint32_t &tensors, uint32_t &extra_bytes)
{
    tensors = rule.tensors;
    extra_bytes = rule.extra_bytes;
}

} // namespace aicsim::advanced::elements

namespace AscendC
{

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

#define AICSIM_SIZE_RANGE(function, Name)                                                                              \
    inline void function(const TensorShape &srcShape, uint32_t typeSize, bool isReuseSource, uint32_t &maxValue,       \
                         uint32_t &minValue)                                                                           \
    {                                                                                                                  \
        give_range(aicsim_elements::space::Name.choose(typeSize, isReuseSource), srcShape, typeSize, maxValue,         \
                   minValue);                                                                                          \
    }
#define AICSIM_SIZE_FACTOR(Name)                                                                                       \
    inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t &maxLiveNodeCount, uint32_t &extraBuf)      \
    {                                                                                                                  \
        give_factor(aicsim_elements::space::Name.choose(typeSize, false), maxLiveNodeCount, extraBuf);                 \
    }
#define AICSIM_SIZES(Name) AICSIM_SIZE_RANGE(Get##Name##MaxMinTmpSize, Name) AICSIM_SIZE_FACTOR(Name)

AICSIM_SIZES(Acos)
AICSIM_SIZES(Acosh)
AICSIM_SIZES(Asin)
AICSIM_SIZES(Asinh)
AICSIM_SIZES(Atan)
AICSIM_SIZES(Atanh)
AICSIM_SIZES(Axpy)
AICSIM_SIZES(Ceil)
AICSIM_SIZES(Cos)
AICSIM_SIZES(Cosh)
AICSIM_SIZES(Digamma)
AICSIM_SIZES(Erf)
AICSIM_SIZES(Erfc)
AICSIM_SIZES(Floor)
AICSIM_SIZES(Fmod)
AICSIM_SIZES(Frac)
AICSIM_SIZES(GeGLU)
AICSIM_SIZES(Lgamma)
AICSIM_SIZES(Log)
AICSIM_SIZES(Log10)
AICSIM_SIZES(Log2)
AICSIM_SIZES(Sign)
AICSIM_SIZES(Sin)
AICSIM_SIZES(Sinh)
AICSIM_SIZES(Tan)
AICSIM_SIZES(Tanh)
AICSIM_SIZES(Trunc)
AICSIM_SIZES(Xor)
AICSIM_SIZE_RANGE(GetDropOutMaxMinTmpSize, DropOut)
AICSIM_SIZE_RANGE(GetReGluMaxMinTmpSize, ReGlu)
AICSIM_SIZE_RANGE(GetSigmoidMaxMinTmpSize, Sigmoid)
AICSIM_SIZE_RANGE(GetSiluTmpSize, Silu)
AICSIM_SIZE_RANGE(GetSwishTmpSize, Swish)
AICSIM_SIZE_FACTOR(Clamp)
AICSIM_SIZE_FACTOR(Exp)
AICSIM_SIZE_FACTOR(SwiGLU)

#undef AICSIM_SIZES
#undef AICSIM_SIZE_FACTOR
#undef AICSIM_SIZE_RANGE

// A byte for each element, whatever its type.
inline void GetClampMaxMinTmpSize(const TensorShape &srcShape, uint32_t typeSize, bool isReuseSource,
                                  uint32_t &maxValue, uint32_t &minValue)
{
    give_range(aicsim_elements::space::Clamp.choose(typeSize, isReuseSource), srcShape, 1, maxValue, minValue);
}

inline bool GetExpMaxMinTmpSize(const TensorShape &srcShape, uint32_t typeSize, bool isReuseSource, uint32_t &maxValue,
                                uint32_t &minValue)
{
    give_range(aicsim_elements::space::Exp.choose(typeSize, isReuseSource), srcShape, typeSize, maxValue, minValue);
    return true;
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape &srcShape, uint32_t typeSize, uint32_t &maxValue,
                                   uint32_t &minValue, bool isReuseSource)
{
    give_range(aicsim_elements::space::SwiGLU.choose(typeSize, isReuseSource), srcShape, typeSize, maxValue, minValue);
}

inline void GetRoundMaxMinTmpSize(const platform_ascendc::PlatformAscendC &, const TensorShape &srcShape,
                                  uint32_t typeSize, bool isReuseSource, uint32_t &maxValue, uint32_t &minValue)
{
    give_range(aicsim_elements::space::Round.choose(typeSize, isReuseSource), srcShape, typeSize, maxValue, minValue);
}

inline void GetRoundTmpBufferFactorSize(const platform_ascendc::PlatformAscendC &, uint32_t typeSize,
                                        uint32_t &maxLiveNodeCount, uint32_t &extraBuf)
{
    give_factor(aicsim_elements::space::Round.choose(typeSize, false), maxLiveNodeCount, extraBuf);
}

// The shape {1} stands for a scalar.
inline void GetPowerMaxMinTmpSize(const TensorShape &srcShape1, const TensorShape &srcShape2, bool typeIsInt,
                                  uint32_t typeSize, bool isReuseSource, uint32_t &maxValue, uint32_t &minValue)
{
    auto is_scalar = [](const TensorShape &shape) { return shape.GetDimNum() == 1 && shape.GetDim(0) == 1; };
    auto rules = aicsim_elements::space::power(typeIsInt, is_scalar(srcShape1) || is_scalar(srcShape2));
    give_range(rules.choose(typeSize, isReuseSource), is_scalar(srcShape1) ? srcShape2 : srcShape1, typeSize, maxValue,
               minValue);
}

inline void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize,
                                        uint32_t &maxLiveNodeCount, uint32_t &extraBuf)
{
    auto rules = aicsim_elements::space::power(typeIsInt, !baseIsTensor || !expIsTensor);
    give_factor(rules.choose(typeSize, false), maxLiveNodeCount, extraBuf);
}

inline void GetGeluMaxMinTmpSize(const TensorShape &srcShape, uint32_t typeSize, uint32_t &maxValue, uint32_t &minValue)
{
    give_range(aicsim_elements::space::Gelu.choose(typeSize, false), srcShape, typeSize, maxValue, minValue);
}

inline uint32_t GetGeluMaxTmpSize(const TensorShape &srcShape, uint32_t typeSize)
{
    return aicsim_elements::space::Gelu.choose(typeSize, false).most_bytes(srcShape.GetShapeSize() * typeSize);
}

inline uint32_t GetGeluMinTmpSize(const TensorShape &, uint32_t typeSize)
{
    return aicsim_elements::space::Gelu.choose(typeSize, false).least_bytes;
}

} // namespace AscendC
