// References rest on these conversions. The compiler's _Float16 and plain bit shifts are the model.
#include "sim/case/random.h"
#include "tests/case/cases.h"

#include <math.h>

static double value_of_bits(aicsim_dtype dtype, uint32_t bits)
{
    union {
        uint32_t bits;
        _Float16 half;
        float single;
    } element = {dtype == AICSIM_FP16 ? bits : bits << 16};
    return dtype == AICSIM_FP16 ? (double)element.half : element.single;
}

static uint16_t bits_of(aicsim_dtype dtype, double value)
{
    uint16_t bits;
    aicsim_from_doubles(dtype, &value, 1, &bits);
    return bits;
}

Test(types, every_16_bit_float_and_every_tie_converts)
{
    for (aicsim_dtype dtype = AICSIM_FP16; dtype <= AICSIM_BF16; dtype++) {
        int wrong = 0;
        for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
            double got, want = value_of_bits(dtype, bits), next = value_of_bits(dtype, bits + 1);
            aicsim_to_doubles(dtype, &(uint16_t){bits}, 1, &got);
            wrong += isnan(want) ? !isnan(got) || !isnan(aicsim_round_to(dtype, want))
                                 : got != want || bits_of(dtype, want) != bits;
            if (isfinite(want) && isfinite(next)) {
                double tie = (want + next) / 2;
                wrong += bits_of(dtype, tie) != bits + (bits & 1);
                wrong += bits_of(dtype, nextafter(tie, want)) != bits;
                wrong += bits_of(dtype, nextafter(tie, next)) != bits + 1;
            }
        }
        cr_expect_eq(wrong, 0, "%d wrong for %s", wrong, aicsim_dtype_name(dtype));
    }
}

Test(types, floats_overflow_and_integers_saturate)
{
    cr_expect_eq(aicsim_round_to(AICSIM_FP16, 65519.9), 65504);
    cr_expect_eq(aicsim_round_to(AICSIM_FP16, -65520), -INFINITY);
    cr_expect_eq(aicsim_round_to(AICSIM_BF16, 1e300), INFINITY);
    cr_expect_eq(aicsim_round_to(AICSIM_INT8, 300), 127);
    cr_expect_eq(aicsim_round_to(AICSIM_UINT16, -1), 0);
    cr_expect_eq(aicsim_round_to(AICSIM_INT32, 2.5), 2);
    cr_expect_eq(aicsim_round_to(AICSIM_INT64, -1e30), -0x1p63);
}

static void random_fill(uint64_t seed, const char *name, aicsim_dtype dtype, double low, double high, void *elements,
                        size_t count)
{
    g_autofree random_source *source = random_create(seed, name, dtype, low, high, count);
    random_read(source, 0, count, elements);
}

Test(types, any_run_of_random_contents_is_that_of_the_whole)
{
    enum { COUNT = 70001, MOST = 40 };
    g_autofree char *whole = g_malloc(COUNT * sizeof(uint64_t));
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (aicsim_dtype dtype = AICSIM_FP16; dtype <= AICSIM_UINT64; dtype++) {
        random_fill(1, "x", dtype, 0, 100, whole, COUNT);
        g_autofree random_source *large = random_create(1, "x", dtype, 0, 100, COUNT);
        g_autofree random_source *small = random_create(1, "x", dtype, 0, 100, MOST);
        for (int trial = 0; trial < 200; trial++) {
            uint64_t run[MOST];
            size_t first = g_rand_int_range(dice, 0, COUNT - MOST), count = g_rand_int_range(dice, 0, MOST);
            size_t element_bytes = aicsim_dtype_bytes(dtype);
            random_read(trial % 2 ? large : small, first, count, run);
            cr_assert_arr_eq(run, whole + first * element_bytes, count * element_bytes, "%s", aicsim_dtype_name(dtype));
        }
    }
}

Test(types, random_contents_are_uniform_within_their_range)
{
    enum { COUNT = 70001 };
    g_autofree uint64_t *elements = g_new(uint64_t, COUNT);
    g_autofree double *values = g_new(double, COUNT);
    for (aicsim_dtype dtype = AICSIM_FP16; dtype <= AICSIM_UINT64; dtype++) {
        double low = dtype >= AICSIM_UINT8 ? 3 : -3, high = low + 8, least = INFINITY, most = -INFINITY, sum = 0;
        random_fill(1, "x", dtype, low, high, elements, COUNT);
        aicsim_to_doubles(dtype, elements, COUNT, values);
        for (int i = 0; i < COUNT; i++) {
            least = fmin(least, values[i]);
            most = fmax(most, values[i]);
            sum += values[i];
        }
        const char *name = aicsim_dtype_name(dtype);
        cr_expect(least >= low && least < low + 0.01 && most <= high && most > high - 0.01, "%s", name);
        cr_expect_float_eq(sum / COUNT, low + 4, 0.05, "%s", name); // five standard errors
    }
}

Test(types, random_contents_follow_the_seed_and_the_name)
{
    float first[16], again[16], other_seed[16], other_name[16];
    random_fill(1, "x", AICSIM_FP32, -1, 1, first, 16);
    random_fill(1, "x", AICSIM_FP32, -1, 1, again, 16);
    random_fill(2, "x", AICSIM_FP32, -1, 1, other_seed, 16);
    random_fill(1, "y", AICSIM_FP32, -1, 1, other_name, 16);
    for (int i = 0; i < 16; i++) {
        cr_expect(first[i] == again[i] && first[i] != other_seed[i] && first[i] != other_name[i]);
    }
}
