// The hyperbolic functions and their inverses.
#pragma once

#include "ascendc/advanced/elements/forms.h"

namespace aicsim::advanced::elements
{

// (e^x + sign * e^-x) / 2. The halving is in the exponent, so that nothing overflows before the result does.
template <int sign> struct mean_of_exponentials : formula<1> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        Run falling = spare[0].from(x).times(-1).plus(-LN_2).exp();
        y.from(x).plus(-LN_2).exp().plus_times(falling, sign);
    }
};

// (e^2x - 1) / (e^2x + 1), which in float is 1 from x = 10 on.
struct hyperbolic_tangent : formula<1, in_place::HARMLESS> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        y.from(x).at_most(10).times(2).exp();
        Run denominator = spare[0].from(y).plus(1);
        y.plus(-1).over(denominator);
    }
};

struct area_sine : formula<1> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        y.from(x).times(x).plus(1).sqrt().plus(spare[0].from(x).abs()).log();
        give_sign(y, x, spare[0]);
    }
};

// As a product, x^2 - 1 keeps its digits near 1.
struct area_cosine : formula<1> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        y.from(x).plus(-1).times(spare[0].from(x).plus(1)).sqrt().plus(x).log();
    }
};

struct area_tangent : formula<1> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        y.from(x).plus(1).over(spare[0].from(x).times(-1).plus(1)).log().times(0.5f);
    }
};

} // namespace aicsim::advanced::elements

namespace AscendC
{

AICSIM_ALL_FORMS(Sinh, mean_of_exponentials<-1>())
AICSIM_ALL_FORMS(Cosh, mean_of_exponentials<1>())
AICSIM_ALL_FORMS(Tanh, hyperbolic_tangent())
AICSIM_ALL_FORMS(Asinh, area_sine())
AICSIM_ALL_FORMS(Acosh, area_cosine())
AICSIM_ALL_FORMS(Atanh, area_tangent())

} // namespace AscendC
