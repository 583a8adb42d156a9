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

Test(styles, a_store_that_another_core_awaits_is_not_in_flight_at_exit)
{
    g_autoptr(cJSON) report = report_of_kernel("#include \"c_api/asc_simd.h\"\n"
                                               "__global__ __mix__(1, 1) void k(__gm__ float *t) {\n"
                                               "    __ubuf__ float u[8];\n"
                                               "    __cbuf__ float l1[8];\n"
                                               "    asc_init();\n"
                                               "    asc_set_ffts_base_addr(0);\n"
                                               "    if ASCEND_IS_AIV {\n"
                                               "        asc_duplicate_sync(u, 1.0f, 8);\n"
                                               "        asc_copy_ub2gm(t, u, 32);\n"
                                               "        asc_sync_block_arrive(PIPE_MTE3, 0);\n"
                                               "    } else {\n"
                                               "        asc_sync_block_wait(PIPE_MTE2, 0);\n"
                                               "        asc_copy_gm2l1(l1, t, 32);\n"
                                               "    }\n"
                                               "}\n",
                                               "'args': [{'name': 't', 'dtype': 'fp32', 'shape': [8]}]", 0);
    assert_clean(report);
    cr_assert_null(finding_of_kind(report, "race"));
}
