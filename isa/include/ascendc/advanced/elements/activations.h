// Sigmoid, Swish, Gelu, and the gated units that are made from them.
#pragma once

#include "ascendc/advanced/elements/forms.h"

namespace aicsim::advanced::elements
{

// Each of these activations is x / (1 + e^g(x)). The two functions give the denominator.
template <class Run> Run swish_denominator(Run y, Run x, float beta)
{
    return y.from(x).times(-beta).exp().plus(1);
}

template <class Run> Run gelu_denominator(Run y, Run x)
{
    constexpr float scale = -1.59576912161f; // -sqrt(8 / pi)
    return y.from(x).times(x).times(0.044715f * scale).plus(scale).times(x).exp().plus(1);
}

struct sigmoid : formula<1, in_place::HARMLESS, false> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        Run denominator = swish_denominator(spare[0], x, 1);
        y.fill(1).over(denominator);
    }
};

struct swish : formula<0, in_place::FORBIDDEN, false> {
    float beta;

    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        y.from(x).over(swish_denominator(y, x, beta));
    }
};

enum class gelu_kind { TANH, FASTER, FASTER_V2 };

template <gelu_kind kind, bool in_float, bool is_rough> struct gelu : formula<1, in_place::ALLOWED, in_float> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        Run denominator =
            kind == gelu_kind::TANH ? gelu_denominator(spare[0], x) : swish_denominator(spare[0], x, 1.702f);
        if constexpr (is_rough) {
            y.from(x).times(denominator.rough_inverse());
        } else {
            y.from(x).over(denominator);
        }
    }
};

// max(x, 0) - 0.1444 |x| (min(0.7071 |x|, 1.769) - 1.769)^2, which is the vendor's formula without its division.
template <bool in_float, bool is_rough>
struct gelu<gelu_kind::FASTER_V2, in_float, is_rough> : formula<2, in_place::ALLOWED, in_float> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        Run size = spare[0].from(x).abs();
        Run gap = spare[1].from(size).times(0.7071f).at_most(1.769f).plus(-1.769f);
        y.from(x).at_least(0).plus_times(gap.times(gap).times(size), -0.1444f);
    }
};

struct gated_gelu : formula<0> {
    template <class Run> void operator()(Run y, Run value, Run gate, const Run *) const
    {
        y.from(gate).over(gelu_denominator(y, gate)).times(value);
    }
};

struct gated_swish : formula<0> {
    float beta;

    template <class Run> void operator()(Run y, Run value, Run gate, const Run *) const
    {
        y.from(gate).over(swish_denominator(y, gate, beta)).times(value);
    }
};

struct gated_relu : formula<0> {
    template <class T> static constexpr bool takes = is_one_of<T, half, bfloat16_t, float>;

    template <class Run> void operator()(Run y, Run value, Run gate, const Run *) const
    {
        y.from(gate).at_least(0).times(value);
    }
};

} // namespace aicsim::advanced::elements

namespace AscendC
{

AICSIM_ALL_FORMS(Sigmoid, sigmoid())
AICSIM_BINARY_FORMS(GeGLU, gated_gelu(), LocalTensor<T>, LocalTensor<T>, AICSIM_SPACE_RULE(GeGLU))

template <class T, bool isReuseSource = false>
void Silu(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t dataSize)
{
    aicsim_elements::apply({"Silu", AICSIM_SPACE_RULE(Silu), {}, dataSize}, aicsim_elements::swish{{}, 1}, dst, src);
}

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t dataSize, T scalarValue)
{
    aicsim_elements::apply({"Swish", AICSIM_SPACE_RULE(Swish), {}, dataSize},
                           aicsim_elements::swish{{}, (float)scalarValue}, dst, src);
}

// Without highPrecision, half is not widened, so it needs no more copies of the source than float does.
#define AICSIM_GELU_FORMS(Name, kind)                                                                                  \
    template <class T, bool highPrecision = false, bool highPerformance = false>                                       \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,       \
              uint32_t dataSize)                                                                                       \
    {                                                                                                                  \
        aicsim_elements::apply(                                                                                        \
            {#Name, aicsim_elements::space::Gelu.choose(highPrecision ? sizeof(T) : sizeof(float), false),             \
             sharedTmpBuffer, dataSize},                                                                               \
            aicsim_elements::gelu<aicsim_elements::gelu_kind::kind, highPrecision, highPerformance>(), dst, src);      \
    }                                                                                                                  \
    template <class T, bool highPrecision = false, bool highPerformance = false>                                       \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t dataSize)                                 \
    {                                                                                                                  \
        Name<T, highPrecision, highPerformance>(dst, src, aicsim::advanced::stack_space(), dataSize);                  \
    }
AICSIM_GELU_FORMS(Gelu, TANH)
AICSIM_GELU_FORMS(FasterGelu, FASTER)
AICSIM_GELU_FORMS(FasterGeluV2, FASTER_V2)
#undef AICSIM_GELU_FORMS

template <class T, bool isReuseSource = false>
void ReGlu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
           const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t calCount)
{
    aicsim_elements::apply({"ReGlu", AICSIM_SPACE_RULE(ReGlu), sharedTmpBuffer, calCount},
                           aicsim_elements::gated_relu(), dst, src0, src1);
}

template <class T, bool isReuseSource = false>
void ReGlu(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, uint32_t calCount)
{
    ReGlu(dst, src0, src1, aicsim_elements::stack_space_for(AICSIM_SPACE_RULE(ReGlu)), calCount);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, const float &scalarValue,
            const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t calCount)
{
    aicsim_elements::apply({"SwiGLU", AICSIM_SPACE_RULE(SwiGLU), sharedTmpBuffer, calCount},
                           aicsim_elements::gated_swish{{}, scalarValue}, dst, src0, src1);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, const float &scalarValue,
            const LocalTensor<uint8_t> &sharedTmpBuffer)
{
    SwiGLU(dst, src0, src1, scalarValue, sharedTmpBuffer, src0.GetSize());
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, const float &scalarValue,
            uint32_t calCount)
{
    SwiGLU(dst, src0, src1, scalarValue, aicsim_elements::stack_space_for(AICSIM_SPACE_RULE(SwiGLU)), calCount);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, const float &scalarValue)
{
    SwiGLU(dst, src0, src1, scalarValue, src0.GetSize());
}

} // namespace AscendC
