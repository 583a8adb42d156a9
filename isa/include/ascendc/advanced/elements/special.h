// The error function, the gamma function's logarithm, and their kin.
#pragma once

#include "ascendc/advanced/elements/trigonometry.h"

namespace aicsim::advanced::elements
{

// x P(x^2) / Q(x^2), a minimax fit up to 4, from where the result is 1 in float.
struct error_function : formula<3> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        constexpr float p[] = {1.98678918e-06f, 0.00028456136f, 0.00388318978f,
                               0.0531012407f,   0.193541586f,   1.12837914f};
        constexpr float q[] = {3.74200225e-05f, 0.00118553237f, 0.0152069338f, 0.115348524f, 0.504854321f, 1};
        Run clipped = spare[0].from(x).at_most(4).at_least(-4);
        Run square = spare[1].from(clipped).times(clipped);
        polynomial(y, square, p).times(clipped).over(polynomial(spare[2], square, q)).at_most(1).at_least(-1);
    }
};

// e^(-z^2) R(z) / S(z) for z = |x|, a minimax fit up to 10.5, from where the result is 0 in float.
struct complementary_error_function : formula<2> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        constexpr float r[] = {0.0331357741f, 0.230831387f, 0.734982688f, 1.24163063f, 1};
        constexpr float s[] = {0.058730985f, 0.409162845f, 1.33167617f, 2.40924312f, 2.37001042f, 1};
        Run z = spare[0].from(x).abs().at_most(10.5f);
        polynomial(y, z, r).over(polynomial(spare[1], z, s)).times(z.times(z).times(-1).exp());
        y.plus_times(minus_one_if_negative(spare[0], x), 2).abs(); // erfc(-z) is 2 - erfc(z)
    }
};

// The two functions below use Stirling's series at |x| + GAMMA_SHIFT, and step down from there.
constexpr int GAMMA_SHIFT = 4;

// x less the nearest whole number.
template <class Run> Run offset_from_whole(Run y, Run x)
{
    return y.from(x).rounded(RoundMode::CAST_RINT).times(-1).plus(x);
}

struct log_gamma : formula<4> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        constexpr float series[] = {1.0f / 1260, -1.0f / 360, 1.0f / 12}, half_log_two_pi = 0.91893853320f;
        Run size = spare[0].from(x).abs().at_most(1e37f); // which still overflows, but to no NaN
        Run shifted = spare[1].from(size).plus(GAMMA_SHIFT);
        Run inverse = spare[2].fill(1).over(shifted), term = spare[3];
        polynomial(y, term.from(inverse).times(inverse), series).times(inverse).plus(half_log_two_pi - 0.5f);
        term.from(shifted).log().plus(-1);
        y.plus(term.times(shifted.plus(-0.5f)));
        for (int i = GAMMA_SHIFT - 1; i >= 0; i--) {
            y.minus(term.from(size).plus(i).log());
        }
        // lgamma(-a) is -ln(|sin(pi a)| / pi) - ln a - lgamma(a).
        Run angle = offset_from_whole(spare[1], size).times(PI);
        Run reflected = sine_near_zero(spare[2], angle, size).abs().times(1 / PI).log().plus(term);
        reflected.plus(term.from(y).at_most(__FLT_MAX__)).times(-1);
        replace_if_negative(y, x, reflected, spare[0]);
    }
};

struct digamma : formula<5> {
    template <class Run> void operator()(Run y, Run x, const Run *spare) const
    {
        constexpr float series[] = {1.0f / 240, -1.0f / 252, 1.0f / 120, -1.0f / 12};
        Run size = spare[0].from(x).abs(), one = spare[1].fill(1), term = spare[2];
        Run shifted = spare[3].from(size).plus(GAMMA_SHIFT), inverse = spare[4].from(one).over(shifted);
        polynomial(y, term.from(inverse).times(inverse), series).times(term);
        y.plus_times(inverse, -0.5f).plus(shifted.log());
        for (int i = GAMMA_SHIFT - 1; i > 0; i--) {
            y.minus(term.from(one).over(term.from(size).plus(i)));
        }
        // y is now digamma(a + 1), and digamma(-a) is that + pi / tan(pi a). Times 0, a pole gives NaN.
        Run offset = offset_from_whole(spare[3], size);
        Run reflected = sine_near_zero(spare[4], spare[1].from(offset).abs().plus(-0.5f).times(-PI), term);
        reflected.over(sine_near_zero(spare[1], offset.times(PI), term)).times(PI);
        reflected.plus(term.from(reflected).times(0)).plus(y);
        y.minus(term.fill(1).over(size));
        replace_if_negative(y, x, reflected, spare[0]);
    }
};

} // namespace aicsim::advanced::elements

namespace AscendC
{

AICSIM_ALL_FORMS(Erf, error_function())
AICSIM_ALL_FORMS(Erfc, complementary_error_function())
AICSIM_COUNTED_FORMS(Lgamma, log_gamma())
AICSIM_COUNTED_FORMS(Digamma, digamma())

} // namespace AscendC
