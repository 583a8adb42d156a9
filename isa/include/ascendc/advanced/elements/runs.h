// The notation of the formulas. `y.from(x).times(2).exp()` is two instructions, and both write y.
#pragma once

#include "ascendc/advanced/temporary.h"

namespace aicsim::advanced::elements
{

using AscendC::RoundMode;

constexpr float PI = 3.14159265359f, LN_2 = 0.69314718056f;

// The mode in which a conversion gives the nearest value.
template <class Target, class Source> constexpr RoundMode nearest_mode()
{
    bool needs_mode = is_one_of<Target, bfloat16_t, int8_t> || (is_same<Source, int32_t> && is_same<Target, float>);
    return needs_mode ? RoundMode::CAST_RINT : RoundMode::CAST_NONE;
}

// Elements that lie in a row in UB. Each step is one instruction and its barrier.
template <class T> struct run {
    T *at;
    uint32_t count;
    T *source = at; // the first operand of the next step

    run from(run other) const
    {
        return {at, count, other.at};
    }

    template <class U> run<U> as() const
    {
        return {(U *)at, uint32_t(count * sizeof(T) / sizeof(U)), (U *)source};
    }

    template <class U> run convert(run<U> other, RoundMode mode = nearest_mode<T, U>()) const
    {
        vector::cast::issue(at, other.at, mode, count);
        return done();
    }

    run rounded(RoundMode mode) const
    {
        return convert(run{source, count}, mode);
    }

    run fill(T value) const
    {
        vector::duplicate::issue(at, value, count);
        return done();
    }

    run copy_of(run other) const
    {
        return from(other).plus(0);
    }

    // Adds a multiple of `other` to what the run holds.
    run plus_times(run other, T factor) const
    {
        asc_axpy(at, other.at, factor, count);
        return done();
    }

#define AICSIM_STEP(name, parameter, call, ...)                                                                        \
    run name(parameter) const                                                                                          \
    {                                                                                                                  \
        call(at, source, __VA_ARGS__);                                                                                 \
        return done();                                                                                                 \
    }
    AICSIM_STEP(plus, run other, asc_add, other.at, count)
    AICSIM_STEP(plus, T value, asc_add_scalar, value, count)
    AICSIM_STEP(minus, run other, asc_sub, other.at, count)
    AICSIM_STEP(times, run other, asc_mul, other.at, count)
    AICSIM_STEP(times, T value, asc_mul_scalar, value, count)
    AICSIM_STEP(over, run other, asc_div, other.at, count)
    AICSIM_STEP(at_least, run other, asc_max, other.at, count)
    AICSIM_STEP(at_least, T value, asc_max_scalar, value, count)
    AICSIM_STEP(at_most, T value, asc_min_scalar, value, count)
    AICSIM_STEP(abs, void, asc_abs, count)
    AICSIM_STEP(exp, void, asc_exp, count)
    AICSIM_STEP(log, void, asc_log, count)
    AICSIM_STEP(sqrt, void, asc_sqrt, count)
    AICSIM_STEP(rough_inverse, void, asc_rcp, count)
    AICSIM_STEP(and_bits, run other, asc_and, other.at, count)
    AICSIM_STEP(or_bits, run other, asc_or, other.at, count)
    AICSIM_STEP(not_bits, void, asc_not, count)
    AICSIM_STEP(shift_left, T bits, asc_shiftleft, bits, count)
    AICSIM_STEP(shift_right, T bits, asc_shiftright, bits, count)
#undef AICSIM_STEP

  private:
    run done() const
    {
        barrier();
        return {at, count};
    }
};

template <class T> run<uint16_t> bits_in(run<T> values)
{
    return values.template as<uint16_t>();
}

// By Horner's rule, with the highest coefficient first.
template <class T, size_t size> run<T> polynomial(run<T> y, run<T> x, const float (&coefficients)[size])
{
    y.from(x).times(coefficients[0]);
    for (size_t i = 1; i < size - 1; i++) {
        y.plus(coefficients[i]).times(x);
    }
    return y.plus(coefficients[size - 1]);
}

// y must not be negative.
template <class T> void give_sign(run<T> y, run<T> x, run<T> spare)
{
    spare.from(x).template as<uint32_t>().shift_right(31).shift_left(31);
    bits_in(y).or_bits(bits_in(spare));
}

// -1 where x is negative, and 0 elsewhere.
template <class T> run<T> minus_one_if_negative(run<T> y, run<T> x)
{
    return y.from(x).at_most(0).at_least(-1).rounded(RoundMode::CAST_FLOOR);
}

// Works on bits, so an infinity on the side that is not taken does no harm. It spoils `other`.
template <class T> void replace_if_negative(run<T> y, run<T> x, run<T> other, run<T> spare)
{
    run<uint16_t> mask = bits_in(spare.from(x).plus(0).template as<int32_t>().shift_right(31)); // -0 + 0 is +0
    bits_in(other).and_bits(mask);
    bits_in(y).and_bits(mask.not_bits()).or_bits(bits_in(other));
}

// 1 for an even whole number, and -1 for an odd one. It spoils k.
template <class T> run<T> parity_sign(run<T> y, run<T> k)
{
    return y.from(k.times(0.5f)).rounded(RoundMode::CAST_FLOOR).minus(k).times(4).plus(1);
}

} // namespace aicsim::advanced::elements
