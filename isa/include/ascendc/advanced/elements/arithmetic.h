// Rounding, remainders, signs and the other short formulas.
#pragma once

#include "ascendc/advanced/elements/forms.h"

namespace aicsim::advanced::elements
{

template <RoundMode mode, in_place rule> struct rounding : formula<0, rule> {
    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        y.from(x).rounded(mode);
    }
};

using ceiling = rounding<RoundMode::CAST_CEIL, in_place::HARMLESS>;
using floor = rounding<RoundMode::CAST_FLOOR, in_place::HARMLESS>;
using nearest = rounding<RoundMode::CAST_RINT, in_place::ALLOWED>;
using truncation = rounding<RoundMode::CAST_TRUNC, in_place::ALLOWED>;

struct fraction : formula<0> {
    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        y.from(x).minus(y.from(x).rounded(RoundMode::CAST_TRUNC));
    }
};

struct remainder : formula<1> {
    template <class Run> void operator()(Run y, Run x, Run divisor, const Run *spare) const
    {
        Run finite = spare[0].from(divisor).at_most(__FLT_MAX__).at_least(-__FLT_MAX__);
        y.from(x).minus(y.from(x).over(divisor).rounded(RoundMode::CAST_TRUNC).times(finite));
    }
};

// Two products take even the smallest number to 1 or more.
struct sign : formula<0, in_place::HARMLESS, false> {
    template <class T> void operator()(run<T> y, run<T> x, const run<T> *) const
    {
        constexpr float large = is_same<T, half> ? 0x1p12f : 0x1p75f;
        y.from(x).times(large).times(large).at_most(1).at_least(-1);
    }
};

template <class T> struct upper_clamp : formula<0, in_place::HARMLESS, false> {
    T bound;

    void operator()(run<T> y, run<T> x, const run<T> *) const
    {
        y.from(x).at_most(bound);
    }
};

template <class T> struct lower_clamp : formula<0, in_place::HARMLESS, false> {
    T bound;

    void operator()(run<T> y, run<T> x, const run<T> *) const
    {
        y.from(x).at_least(bound);
    }
};

struct exclusive_or : formula<1, in_place::FORBIDDEN, false> {
    template <class T> static constexpr bool takes = is_one_of<T, int16_t, uint16_t>;

    template <class Run> void operator()(Run y, Run a, Run b, const Run *spare) const
    {
        y.from(a).or_bits(b).and_bits(spare[0].from(a).and_bits(b).not_bits());
    }
};

struct scaled_sum : formula<0> {
    static constexpr bool READS_TARGET = true;
    float factor;

    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        y.plus_times(x, factor);
    }
};

} // namespace aicsim::advanced::elements

namespace AscendC
{

AICSIM_COUNTED_FORMS(Ceil, ceiling())
AICSIM_COUNTED_FORMS(Floor, floor())
AICSIM_COUNTED_FORMS(Round, nearest())
AICSIM_ALL_FORMS(Trunc, truncation())
AICSIM_ALL_FORMS(Frac, fraction())
AICSIM_ALL_FORMS(Sign, sign())
AICSIM_BINARY_FORMS(Fmod, remainder(), LocalTensor<T>, LocalTensor<T>, AICSIM_SPACE_RULE(Fmod))
AICSIM_BINARY_FORMS(Xor, exclusive_or(), LocalTensor<T>, LocalTensor<T>, AICSIM_SPACE_RULE(Xor))

template <class T, bool isReuseSource = false>
void ClampMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
              T scalar, uint32_t calCount)
{
    aicsim_elements::apply({"ClampMax", AICSIM_SPACE_RULE(Clamp), sharedTmpBuffer, calCount},
                           aicsim_elements::upper_clamp<T>{{}, scalar}, dst, src);
}

template <class T, bool isReuseSource = false>
void ClampMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, T scalar, uint32_t calCount)
{
    ClampMax(dst, src, aicsim::advanced::stack_space(), scalar, calCount);
}

template <class T, bool isReuseSource = false>
void ClampMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
              T scalar, uint32_t calCount)
{
    aicsim_elements::apply({"ClampMin", AICSIM_SPACE_RULE(Clamp), sharedTmpBuffer, calCount},
                           aicsim_elements::lower_clamp<T>{{}, scalar}, dst, src);
}

template <class T, bool isReuseSource = false>
void ClampMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, T scalar, uint32_t calCount)
{
    ClampMin(dst, src, aicsim::advanced::stack_space(), scalar, calCount);
}

// Unlike the basic call, it rounds to half only once.
template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, U scalarValue,
          const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t calCount)
{
    static_assert(aicsim::is_one_of<U, T, half>, "Axpy takes a source of half, or of dst's type");
    if constexpr (aicsim::is_same<T, U>) {
        aicsim_elements::apply({"Axpy", AICSIM_SPACE_RULE(Axpy), sharedTmpBuffer, calCount},
                               aicsim_elements::scaled_sum{{}, (float)scalarValue}, dst, src);
    } else if (aicsim::advanced::on_vector_core()) {
        aicsim::advanced::forbid_overlap("Axpy", {"dst", dst, calCount}, {"the source", src, calCount});
        Axpy(dst, src, scalarValue, calCount);
    }
}

} // namespace AscendC
