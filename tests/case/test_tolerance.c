// The default tolerance passes what right arithmetic gives, and fails what is wrong at any scale.
#include "sim/report/result.h"
#include "tests/case/cases.h"

#include <math.h>

enum { ROWS = 70, COLUMNS = 100, COUNT = ROWS * COLUMNS };

static double want[COUNT], got[COUNT];

static bool passes_as(const char *dtype, int rows, int columns, const char *keys)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *args = g_strdup_printf(
        "'args': [{'name': 'y', 'dtype': '%s', 'shape': [%d, %d], 'output': true%s}]", dtype, rows, columns, keys);
    g_autoptr(case_plan) plan = plan_of_keys(folder, args, NULL);
    g_autofree void *elements = g_malloc(plan->tensors->size_bytes);
    aicsim_from_doubles(plan->tensors->dtype, got, plan->tensors->element_count, elements);
    output_result output = {.tensor = plan->tensors, .data = elements};
    output_compare(&output, &(plan_expected){.values = want}, NULL, 0);
    return output.passed;
}

static bool passes(const char *dtype)
{
    return passes_as(dtype, ROWS, COLUMNS, "");
}

// Sums of terms of either sign, as a kernel adds them in float. Row 3 and column 5 are so much larger than the rest.
static void make_sums(double scale, double outlier)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < COUNT; i++) {
        double size = scale * (i / COLUMNS == 3 ? outlier : 1) * (i % COLUMNS == 5 ? outlier : 1);
        float sum = 0;
        want[i] = 0;
        for (int term = 0; term < 256; term++) {
            float value = (float)(size * g_rand_double_range(random, -0.1, 0.1));
            sum += value;
            want[i] += value;
        }
        got[i] = sum;
    }
}

Test(tolerance, sums_that_cancel_pass_and_a_lost_one_fails_at_any_scale)
{
    for (const char *const *dtype = WORDS("fp32", "fp16", "bf16"); *dtype; dtype++) {
        const double scales[] = {1e-5, 1e-2, 1, 1e4};
        for (size_t i = 0; i < G_N_ELEMENTS(scales); i++) {
            make_sums(scales[i], 1);
            cr_expect(passes(*dtype), "%s at %g", *dtype, scales[i]);
            cr_expect(passes_as(*dtype, COUNT, 1, "") && passes_as(*dtype, COUNT / 2, 2, ""));
            got[COUNT - 1] += scales[i] / 10;
            cr_expect_not(passes(*dtype), "%s at %g", *dtype, scales[i]);
            cr_expect_not(passes_as(*dtype, COUNT, 1, "") || passes_as(*dtype, COUNT / 2, 2, ""));
        }
    }
}

Test(tolerance, a_row_or_column_of_another_size_has_its_own)
{
    const double outliers[] = {1e-5, 1e5};
    for (size_t i = 0; i < G_N_ELEMENTS(outliers); i++) {
        const int places[] = {3 * COLUMNS + 6, 4 * COLUMNS + 5, 4 * COLUMNS + 6};
        make_sums(1, outliers[i]);
        cr_expect(passes("fp32"));
        for (size_t place = 0; place < G_N_ELEMENTS(places); place++) {
            got[places[place]] = 0;
            cr_expect_not(passes("fp32"), "%g at %d", outliers[i], places[place]);
            got[places[place]] = want[places[place]];
        }
    }
}

Test(tolerance, outliers_and_masks_widen_nothing)
{
    make_sums(1e-7, 1);
    got[0] = want[0] = 1e20;
    got[1] = 0;
    cr_expect_not(passes("fp32"));

    make_sums(1, 1);
    for (int i = 0; i < COUNT; i++) {
        if (i % COLUMNS > i / COLUMNS) {
            got[i] = want[i] = i % 2 ? -1e9 : -INFINITY;
        }
    }
    cr_expect(passes("fp32"));
    got[10 * COLUMNS] += 0.01;
    cr_expect_not(passes("fp32"));
}

Test(tolerance, a_function_that_fades_to_zero_passes)
{
    for (int i = 0; i < COUNT; i++) {
        float x = (float)(20.0 * i / COUNT - 10);
        want[i] = 0.5 * x * erfc(-x / G_SQRT2);
        got[i] = 0.5F * x * (1 + erff(x / (float)G_SQRT2));
    }
    cr_expect(passes("fp32") && passes("fp16") && passes_as("bf16", 1, COUNT, ""));
}

Test(tolerance, zeros_and_infinities)
{
    got[7] = 1e-7;
    cr_expect(passes("fp32"));
    got[7] = 1e-4;
    cr_expect_not(passes("fp32"));
    got[7] = INFINITY;
    want[7] = 1e5;
    cr_expect(passes("fp16") && !passes("fp32"));
    want[7] = -INFINITY;
    cr_expect_not(passes("fp16"));
}

Test(tolerance, zeros_are_no_softmax_and_no_small_mean)
{
    for (int i = 0; i < COUNT; i++) {
        want[i] = 1.0 / COUNT;
    }
    cr_expect_not(passes("fp16") || passes("bf16") || passes_as("fp16", 1, 1, ""));
    cr_expect(passes_as("fp16", ROWS, COLUMNS, ", 'atol': 1e-3"));
}

Test(tolerance, an_allowance_of_wrong_elements_has_a_cap)
{
    got[0] = 1;
    cr_expect(passes_as("int8", 8, 8, ", 'max_wrong': 1"));
    cr_expect(passes_as("fp32", 8, 8, ", 'max_wrong': 1, 'atol': 0.2"));
    got[0] = 3;
    cr_expect_not(passes_as("int8", 8, 8, ", 'max_wrong': 1"));
    cr_expect_not(passes_as("fp32", 8, 8, ", 'max_wrong': 1, 'atol': 0.2"));
    cr_expect(passes_as("int8", 8, 8, ", 'max_wrong': 1, 'max_error': 3"));
}
