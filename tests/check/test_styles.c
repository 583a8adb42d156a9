// A false error is as bad as a missed one.
#include "tests/check/examples.h"
#include "tests/check/kernels/styles.h"

#include <criterion/criterion.h>

static void check_style(int style)
{
    example kernel = {"styles.c", 2, "fp32", 1024, 1024, "'fill': 0,"};
    g_autoptr(cJSON) with_values = example_run(&kernel, style, 0);
    assert_clean(with_values);
    cr_assert_gt(json_number_at(with_values, "pipes_us.aiv_mte3_time") +
                     json_number_at(with_values, "pipes_us.aic_fixpipe_time") + (style == STYLE_scalar_hand_over),
                 0, "the style stored nothing");
    g_autoptr(cJSON) without_values = example_run(&kernel, style, AICSIM_TIMING_ONLY);
    assert_clean(without_values);
}

#define TEST_STYLE(name)                                                                                               \
    Test(styles, name)                                                                                                 \
    {                                                                                                                  \
        check_style(STYLE_##name);                                                                                     \
    }
STYLES(TEST_STYLE)
