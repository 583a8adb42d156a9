// Each formula against float64, over its whole range, with the least temporary space that a card accepts.
#include "tests/cpp/math/stage.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

enum { COUNT = 4001 };

static double digamma(double x)
{
    if (x < 0) {
        return x == floor(x) ? NAN : digamma(1 - x) - G_PI / tan(G_PI * fmod(x, 1));
    }
    double sum = 0;
    for (int i = 0; i < 1000; i++) {
        sum += 1 / (x + i);
    }
    return log(x + 999.5) - sum; // off by less than 1 / (24 * 999^2)
}

static double swish(double x, double beta)
{
    return x / (1 + exp(-beta * x));
}

static double gelu(double x)
{
    return x / 2 * (1 + tanh(sqrt(2 / G_PI) * (x + 0.044715 * x * x * x)));
}

static double model(enum call call, double x, double y)
{
    switch (call) {
    case FRAC:
        return x - trunc(x);
    case SIGN:
        return (x > 0) - (x < 0);
    case CLAMP_MAX:
        return fmin(x, 2);
    case CLAMP_MIN:
        return fmax(x, 2);
    case AXPY:
        return 3 * x + y;
    case FMOD:
        return fmod(x, y);
    case POWER:
        return pow(x, y);
    case CUBE:
        return x * x * x;
    case SIGMOID:
        return 1 / (1 + exp(-x));
    case SILU:
        return swish(x, 1);
    case SWISH:
        return swish(x, 1.5);
    case FASTER_GELU:
        return swish(x, 1.702);
    case FASTER_GELU_V2:
        return x * (copysign(0.5 - 0.1444 * pow(fmin(fabs(0.7071 * x), 1.769) - 1.769, 2), x) + 0.5);
    case GEGLU:
        return y * gelu(x);
    case SWIGLU:
        return y * swish(x, 1.5);
    case REGLU:
        return y * fmax(x, 0);
    default:
        return gelu(x);
    }
}

// The bounds are those of docs/calls/high-level.md.
typedef struct {
    enum call call;
    double (*function)(double); // or else `model`
    double least, most;
    uint32_t float_space_bytes, half_space_bytes;
    double float_error, half_error;
    bool is_relative; // or else the error is relative only to results above 1
} formula;

#define ALL -FLT_MAX, FLT_MAX
#define ROUNDED 5e-4 // half a step of half, and float's own error

static const formula formulas[] = {
    {SIN, sin, -65504, 65504, 768, 2048, 5e-7, ROUNDED, true},
    {COS, cos, -65504, 65504, 768, 2048, 5e-7, ROUNDED, true},
    {TAN, tan, -65504, 65504, 1024, 2560, 5e-7, ROUNDED, true},
    {ASIN, asin, -1, 1, 512, 1536, 5e-7, ROUNDED, false},
    {ACOS, acos, -1, 1, 512, 1536, 5e-7, ROUNDED, true},
    {ATAN, atan, ALL, 1280, 3072, 5e-7, ROUNDED, true},
    {SINH, sinh, -90, 90, 256, 1024, 5e-6, ROUNDED, false},
    {COSH, cosh, -90, 90, 512, 1536, 5e-6, ROUNDED, true},
    {TANH, tanh, ALL, 256, 1024, 5e-7, ROUNDED, false},
    {ASINH, asinh, -65504, 65504, 768, 768, 5e-7, ROUNDED, false},
    {ACOSH, acosh, 1, 65504, 256, 512, 5e-7, ROUNDED, false},
    {ATANH, atanh, -0.99, 0.99, 256, 1024, 5e-7, ROUNDED, false},
    {EXP, exp, ALL, 768, 1024, 5e-7, ROUNDED, true},
    {LOG, log, 0, FLT_MAX, 0, 0, 5e-7, ROUNDED, true},
    {LOG2, log2, 0, FLT_MAX, 0, 256, 5e-7, ROUNDED, true},
    {LOG10, log10, 0, FLT_MAX, 0, 0, 5e-7, 2e-3, true},
    {ERF, erf, ALL, 768, 2048, 5e-7, ROUNDED, true},
    {ERFC, erfc, ALL, 1792, 4096, 5e-6, ROUNDED, true},
    {LGAMMA, lgamma, ALL, 2048, 6656, 5e-6, ROUNDED, false},
    {DIGAMMA, digamma, ALL, 1792, 4096, 5e-6, ROUNDED, false},
    {CEIL, ceil, ALL, 256, 512, 0, 0, true},
    {FLOOR, floor, ALL, 0, 512, 0, 0, true},
    {ROUND, rint, ALL, 0, 256, 0, 0, true},
    {TRUNC, trunc, ALL, 256, 512, 0, 0, true},
    {FRAC, NULL, ALL, 0, 1024, 0, 0, true},
    {SIGN, NULL, ALL, 768, 768, 0, 0, true},
    {CLAMP_MAX, NULL, ALL, 64, 128, 0, 0, true},
    {CLAMP_MIN, NULL, ALL, 64, 128, 0, 0, true},
    {AXPY, NULL, ALL, 0, 1024, 5e-7, ROUNDED, false},
    {FMOD, NULL, -65504, 65504, 256, 2048, 0, 0, true}, // exact, since the divisors have few bits
    {POWER, NULL, ALL, 1280, 2048, 2e-5, ROUNDED, true},
    {CUBE, NULL, ALL, 1536, 2048, 2e-5, ROUNDED, true},
    {POWER_OF_TWO, exp2, ALL, 1536, 2048, 2e-5, ROUNDED, true},
    {SIGMOID, NULL, ALL, 256, 256, 5e-7, 2e-3, false},
    {SILU, NULL, ALL, 0, 0, 5e-7, 2e-3, false},
    {SWISH, NULL, ALL, 0, 0, 5e-7, 2e-3, false},
    {GELU, NULL, ALL, 768, 768, 5e-7, 2e-3, false},
    {GELU_PRECISE, NULL, ALL, 768, 768, 5e-7, ROUNDED, false},
    {GELU_ROUGH, NULL, ALL, 768, 768, 5e-3, 5e-3, false},
    {FASTER_GELU, NULL, ALL, 768, 768, 5e-7, 2e-3, false},
    {FASTER_GELU_V2, NULL, ALL, 768, 768, 5e-7, 2e-3, false},
    {GEGLU, NULL, ALL, 0, 1024, 5e-7, ROUNDED, false},
    {SWIGLU, NULL, ALL, 0, 1536, 5e-7, ROUNDED, false},
    {REGLU, NULL, ALL, 256, 1536, 5e-7, ROUNDED, true},
};

// A third lie evenly within 12 of 0, a third within 100, and a third evenly over the exponents.
static double sample(const formula *tested, double largest, size_t index, GRand *random)
{
    double least = fmax(tested->least, -largest), most = fmin(tested->most, largest);
    const double landmarks[] = {least, most, 0, 1, -1, 2, -2, 0.5, -0.5, 2.5};
    if (index < G_N_ELEMENTS(landmarks)) {
        return CLAMP(landmarks[index], least, most);
    }
    if (index % 3 < 2) {
        double reach = index % 3 ? 12 : 100;
        return g_rand_double_range(random, fmax(least, -reach), fmin(most, reach));
    }
    double size = exp(g_rand_double_range(random, least > 0 ? 0 : -log(largest), log(most)));
    return least < 0 && g_rand_boolean(random) ? -size : size;
}

static double error_of(double actual, double expected, double largest, double smallest_scale)
{
    if (isnan(expected) || isnan(actual)) {
        return isnan(expected) && isnan(actual) ? 0 : INFINITY;
    }
    // At the edge of the range, infinity stands for the largest number.
    actual = CLAMP(actual, -largest, largest);
    expected = CLAMP(expected, -largest, largest);
    return fabs(actual - expected) / fmax(fabs(expected), smallest_scale);
}

static void check(const formula *tested, isa_type type)
{
    bool is_half = type == ISA_HALF;
    double largest = is_half ? 65504 : FLT_MAX, smallest = is_half ? 0x1p-14 : FLT_MIN;
    g_autofree stage *operands = g_new0(stage, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(tested->call);
    for (size_t i = 0; i < COUNT; i++) {
        double y = g_rand_int_range(random, -12, 13) / 4.0;
        set_element(operands->x, type, i, sample(tested, largest, i, random));
        set_element(operands->y, type, i, y);
        set_element(operands->z, type, i, y);
    }
    uint32_t space_bytes = is_half ? tested->half_space_bytes : tested->float_space_bytes;
    stage_run_clean(operands, (struct order){tested->call, is_half, space_bytes, 1, COUNT, 0});

    double worst = 0;
    size_t worst_index = 0;
    for (size_t i = 0; i < COUNT; i++) {
        double x = element(operands->x, type, i), y = element(operands->y, type, i);
        double expected = tested->function ? tested->function(x) : model(tested->call, x, y);
        double error = error_of(element(operands->z, type, i), expected, largest, tested->is_relative ? smallest : 1);
        if (error > worst) {
            worst = error;
            worst_index = i;
        }
    }
    cr_expect_leq(worst, is_half ? tested->half_error : tested->float_error,
                  "call %d of (%.9g, %g) gives %.9g, an error of %g", tested->call,
                  element(operands->x, type, worst_index), element(operands->y, type, worst_index),
                  element(operands->z, type, worst_index), worst);
    cr_expect_eq(element(operands->z, type, COUNT), 0, "call %d writes past its count", tested->call);
}

Test(formulas, in_float)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        check(&formulas[i], ISA_FLOAT);
    }
}

Test(formulas, in_half)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        check(&formulas[i], ISA_HALF);
    }
}

Test(formulas, exclusive_or)
{
    g_autofree stage *operands = g_new0(stage, 1);
    fill_whole(operands->x, ISA_UINT8, 0, 255);
    fill_whole(operands->y, ISA_UINT8, 1, 255);
    stage_run_clean(operands, (struct order){XOR, false, 256, 1, COUNT, 0});
    for (size_t i = 0; i < COUNT * sizeof(int16_t); i++) {
        cr_assert_eq(operands->z[i], operands->x[i] ^ operands->y[i]);
    }
}

Test(formulas, integer_powers)
{
    g_autofree stage *operands = g_new0(stage, 1);
    fill_whole(operands->x, ISA_INT32, -7, 7);
    fill_whole(operands->y, ISA_INT32, -4, 11);
    set_element(operands->x, ISA_INT32, 100, -1);
    set_element(operands->y, ISA_INT32, 100, INT32_MAX);
    stage_run_clean(operands, (struct order){INTEGER_POWER, false, 1536, 1, COUNT, 0});
    for (size_t i = 0; i < COUNT; i++) {
        double base = element(operands->x, ISA_INT32, i), exponent = element(operands->y, ISA_INT32, i);
        double expected = base == 0 && exponent < 0 ? 0 : trunc(pow(base, exponent));
        cr_assert_eq(element(operands->z, ISA_INT32, i), expected, "%g to the %g", base, exponent);
    }
}
