// The circular functions and their inverses.
#pragma once

#include "ascendc/advanced/elements/forms.h"

namespace aicsim::advanced::elements
{

// Taylor's series, for angles up to a little more than pi/2.
template <class Run> Run sine_near_zero(Run y, Run angle, Run spare)
{
    constexpr float series[] = {-1.0f / 39916800, 1.0f / 362880, -1.0f / 5040, 1.0f / 120, -1.0f / 6, 1};
    return polynomial(y, spare.from(angle).times(angle), series).times(angle);
}

// sin(x + phase * pi). Pi is taken away in parts of 8 bits, whose multiples are exact for an x up to 65504.
template <class Run> Run shifted_sine(Run y, Run x, float phase, const Run *spare)
{
    constexpr float parts_of_pi[] = {0x1.92p+1f, 0x1.fcp-11f, -0x1.58p-20f, 0x1.1p-29f, 5.1266883e-12f};
    Run turns = spare[0], angle = spare[1];
    turns.from(x).times(1 / PI).plus(phase).rounded(RoundMode::CAST_RINT);
    y.from(turns).plus(-phase);
    angle.copy_of(x);
    for (float part : parts_of_pi) {
        angle.plus_times(y, -part);
    }
    angle.times(parity_sign(y, turns));
    return sine_near_zero(y, angle, spare[0]);
}

struct sine : formula<2> {
    float phase;

    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        shifted_sine(y, x, phase, spare);
    }
};

struct tangent : formula<3> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        Run cosine = shifted_sine(spare[2], x, 0.5f, spare);
        shifted_sine(y, x, 0, spare).over(cosine);
    }
};

// Abramowitz and Stegun, formula 4.4.46.
template <class Run> Run arccosine_of_magnitude(Run y, Run x, Run spare)
{
    constexpr float series[] = {-0.0012624911f, 0.0066700901f, -0.0170881256f, 0.0308918810f,
                                -0.0501743046f, 0.0889789874f, -0.2145988016f, PI / 2};
    polynomial(y, spare.from(x).abs(), series);
    return y.times(spare.times(-1).plus(1).sqrt());
}

struct arccosine : formula<1> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        arccosine_of_magnitude(y, x, spare[0]);
        y.plus_times(minus_one_if_negative(spare[0], x), PI).abs();
    }
};

struct arcsine : formula<1> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        give_sign(arccosine_of_magnitude(y, x, spare[0]).plus(-PI / 2).abs(), x, spare[0]);
    }
};

// Abramowitz and Stegun, formula 4.4.49. Above 1, atan(x) is pi/2 - atan(1/x).
struct arctangent : formula<3> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        constexpr float series[] = {0.0028662257f,  -0.0161657367f, 0.0429096138f,
                                    -0.0752896400f, 0.1065626393f,  -0.1420889944f,
                                    0.1999355085f,  -0.3333314528f, 1};
        Run ratio = spare[0], larger = spare[1];
        larger.from(y.from(x).abs()).at_least(1);
        ratio.from(y).at_most(1).over(larger);
        polynomial(y, spare[2].from(ratio).times(ratio), series).times(ratio);
        Run is_above_one = larger.plus(-1).at_most(1).rounded(RoundMode::CAST_CEIL);
        give_sign(y.plus_times(is_above_one, -PI / 2).abs(), x, spare[0]);
    }
};

constexpr sine SINE{{}, 0}, COSINE{{}, 0.5f};

} // namespace aicsim::advanced::elements

namespace AscendC
{

AICSIM_ALL_FORMS(Sin, SINE)
AICSIM_ALL_FORMS(Cos, COSINE)
AICSIM_ALL_FORMS(Tan, tangent())
AICSIM_ALL_FORMS(Asin, arcsine())
AICSIM_ALL_FORMS(Acos, arccosine())
AICSIM_ALL_FORMS(Atan, arctangent())

} // namespace AscendC
