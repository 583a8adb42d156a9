// Requests of one small kernel: y = factor * x, with habits that `habit` picks.
#pragma once

#include "aicsim/platform.h"
#include "aicsim/tuner.h"
#include "sim/worker/worker.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

#define DOUBLING SOURCE_ROOT "/tests/worker/doubling"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_options, aicsim_options_destroy)

enum { ELEMENTS = 64 };

static inline aicsim_request *request_with(const char *const *settings, const aicsim_options *options)
{
    aicsim_platform *chip = aicsim_platform_open(NULL, NULL);
    aicsim_case *definition = open_case(DOUBLING, settings, &(char *){NULL});
    aicsim_request *request = aicsim_request_create(definition, chip, options);
    aicsim_case_destroy(definition);
    aicsim_platform_destroy(chip);
    return request;
}

static inline void assert_status(const aicsim_report *report, aicsim_status status)
{
    cr_assert_eq(aicsim_report_status(report), status, "%s", aicsim_report_json(report));
}

// An aicsim_reference_callback for a factor of 2, in float64. It counts its calls in the context.
static inline bool double_x(void *calls, const char *params, const aicsim_arrays *inputs, aicsim_arrays *expected)
{
    ++*(int *)calls;
    assert_contains(params, "\"factor\"");
    const aicsim_array *x = aicsim_arrays_get(inputs, "x");
    cr_assert_str_eq(x->dtype, "float32");
    double y[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++) {
        y[i] = 2.0 * ((const float *)x->data)[i];
    }
    return aicsim_arrays_put(expected, "y", &(aicsim_array){y, "float64", x->rank, x->shape, NULL}, NULL);
}
