// Exponentials, logarithms and powers.
#pragma once

#include "ascendc/advanced/elements/forms.h"

namespace aicsim::advanced::elements
{

struct plain_exponential : formula<0, in_place::HARMLESS, false> {
    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        y.from(x).exp();
    }
};

// The instruction takes the whole part, and Taylor's series the fraction.
struct taylor_exponential : formula<2> {
    int terms;

    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        Run fraction = spare[0].from(x).at_most(128).at_least(-128); // an infinity has no fraction
        Run whole = spare[1].from(fraction).rounded(RoundMode::CAST_FLOOR);
        y.from(fraction.minus(whole)).times(1.0f / terms).plus(1);
        for (int term = terms - 1; term > 0; term--) {
            y.times(fraction).times(1.0f / term).plus(1);
        }
        y.times(whole.exp());
    }
};

struct natural_logarithm : formula<0, in_place::HARMLESS, false> {
    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        y.from(x).log();
    }
};

struct decimal_logarithm : formula<0, in_place::HARMLESS, false> {
    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        constexpr float log10_of_e = 0.43429448190f;
        y.from(x).log().times(log10_of_e);
    }
};

// Of the three, only this one has temporary space in which to work on half as float.
struct binary_logarithm : formula<0, in_place::HARMLESS> {
    template <class Run> void operator()(Run y, Run x, const Run *) const
    {
        constexpr float log2_of_e = 1.44269504089f;
        y.from(x).log().times(log2_of_e);
    }
};

// e^(exponent * ln |base|), with the sign or the NaN that a negative base gives.
struct real_power : formula<3> {
    template <class Run> void operator()(Run y, Run base, Run exponent, const Run *spare) const
    {
        constexpr float largest = __FLT_MAX__; // in place of infinity, whose product with 0 is no number
        Run finite = spare[0].from(exponent).at_most(largest).at_least(-largest);
        y.from(base).abs().log().at_most(largest).at_least(-largest).times(finite).exp();
        Run nan_if_fraction = spare[1].from(finite).rounded(RoundMode::CAST_FLOOR).minus(finite).sqrt();
        Run signed_power = parity_sign(spare[2], finite).plus(nan_if_fraction).times(y);
        replace_if_negative(y, base, signed_power, spare[0]);
    }
};

// Squares and multiplies, once for each bit of the largest exponent.
struct integer_power : formula<4, in_place::FORBIDDEN, false> {
    template <class T> static constexpr bool takes = true;

    template <class T> void operator()(run<T> y, run<T> base, run<T> exponent, const run<T> *spare) const
    {
        run<T> square = spare[0], left = spare[1], bit = spare[2], factor = spare[3];
        // A negative power of any number but 1 and -1 is 0.
        run<T> is_large = factor.from(base).at_most(2).at_least(-2).times(factor).shift_right(2);
        square.from(exponent).shift_right(31).times(is_large).plus(1).times(base);
        left.from(exponent).at_least(-INT32_MAX).times(-1).at_least(exponent);
        y.fill(1);
        for (float rest = largest_of(left, bit, factor); rest >= 1; rest /= 2) {
            bit.from(left).template as<uint32_t>().shift_left(31);
            bit.shift_right(31); // 0 or -1
            y.times(factor.from(square).times(-1).plus(1).times(bit).plus(1));
            square.times(square);
            left.shift_right(1);
        }
    }

    template <class T> static float largest_of(run<T> values, run<T> spare, run<T> other_spare)
    {
        run<float> reals = spare.template as<float>().convert(values), best = other_spare.template as<float>();
        constexpr uint32_t lanes = vector::per_repeat<float>;
        while (reals.count > 1) {
            best.count = AscendC::DivCeil(reals.count, lanes);
            vector::reduce_repeats<AscendC::ReduceType::MAX>::in_counter_mode(
                reals.count, AscendC::ReduceOrder::ORDER_ONLY_VALUE, best.at, reals.at, 1, 1, 1, 8);
            barrier();
            run<float> used = reals;
            reals = best;
            best = used;
        }
        vector::wait_for_vector_pipe();
        return *reals.at;
    }
};

template <class T> using power = AscendC::Std::conditional_t<is_same<T, int32_t>, integer_power, real_power>;

template <class T, bool has_scalar>
constexpr space_rule POWER_RULE = space::power(is_same<T, int32_t>, has_scalar).choose(sizeof(T), false);

} // namespace aicsim::advanced::elements

namespace AscendC
{

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
         uint32_t calCount)
{
    if constexpr (taylorExpandLevel == 0) {
        aicsim_elements::apply({"Exp", {0}, sharedTmpBuffer, calCount}, aicsim_elements::plain_exponential(), dst, src);
    } else {
        aicsim_elements::apply({"Exp", AICSIM_SPACE_RULE(Exp), sharedTmpBuffer, calCount},
                               aicsim_elements::taylor_exponential{{}, taylorExpandLevel}, dst, src);
    }
}

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t calCount)
{
    Exp<T, taylorExpandLevel, isReuseSource>(dst, src, aicsim::advanced::stack_space(), calCount);
}

template <class T, bool isReuseSource = false>
void Log(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t calCount)
{
    aicsim_elements::apply({"Log", AICSIM_SPACE_RULE(Log), {}, calCount}, aicsim_elements::natural_logarithm(), dst,
                           src);
}

template <class T, bool isReuseSource = false> void Log(const LocalTensor<T> &dst, const LocalTensor<T> &src)
{
    Log(dst, src, src.GetSize());
}

template <class T, bool isReuseSource = false>
void Log10(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t calCount)
{
    aicsim_elements::apply({"Log10", AICSIM_SPACE_RULE(Log10), {}, calCount}, aicsim_elements::decimal_logarithm(), dst,
                           src);
}

template <class T, bool isReuseSource = false> void Log10(const LocalTensor<T> &dst, const LocalTensor<T> &src)
{
    Log10(dst, src, src.GetSize());
}

AICSIM_ALL_FORMS(Log2, binary_logarithm())

AICSIM_BINARY_FORMS(Power, power<T>(), LocalTensor<T>, LocalTensor<T>, (aicsim_elements::POWER_RULE<T, false>))
AICSIM_BINARY_FORMS(Power, power<T>(), LocalTensor<T>, T, (aicsim_elements::POWER_RULE<T, true>))
AICSIM_BINARY_FORMS(Power, power<T>(), T, LocalTensor<T>, (aicsim_elements::POWER_RULE<T, true>))

} // namespace AscendC
