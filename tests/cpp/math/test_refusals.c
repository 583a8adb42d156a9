// Too little temporary space, overlaps and bad shapes.
#include "tests/cpp/math/stage.h"

#include <criterion/criterion.h>

static void assert_refused(struct order asked, const char *text, const char *marker)
{
    g_autofree stage *operands = g_new0(stage, 1);
    g_autoptr(cJSON) report = stage_run(operands, asked);
    assert_finding(report, "range", text, "math/calls.cpp", marker);
}

Test(refusals, too_little_space)
{
    assert_refused((struct order){ATAN, true, 3040, 1, 1000, 0},
                   "Atan needs at least 3072 bytes of temporary space, and has 3040", "Atan(");
    assert_refused((struct order){FULL_UB, false, 0, 1, 1000, 0},
                   "Sin needs at least 768 bytes of temporary space, and has 64", "Sin(c, a, n)");
    assert_refused((struct order){SUM_ALONG, false, 1024, 4, 16, 0}, "CumSum needs at least 2048 bytes", "CumSum(c");
}

Test(refusals, a_source_of_one_block_needs_only_its_own_size)
{
    g_autofree stage *operands = g_new0(stage, 1);
    stage_run_clean(operands, (struct order){SIGMOID, false, 32, 1, 8, 0});
    cr_assert_eq(element(operands->z, ISA_FLOAT, 7), 0.5);
}

Test(refusals, overlaps)
{
    assert_refused((struct order){SILU_IN_PLACE, false, 0, 1, 64, 0},
                   "Silu: dst (UB bytes 0 to 255) overlaps the source (0 to 255)", "Silu(a, a");
    assert_refused((struct order){TANH_IN_PLACE, false, 0, 1, 64, 0}, "Tanh: dst is also the source", "Tanh(c, c");
    assert_refused((struct order){SPACE_IS_SOURCE, false, 0, 1, 64, 0},
                   "Erf: the temporary space (UB bytes 0 to 767) overlaps the source", "Erf(c, a, x");
}

Test(refusals, gelu_may_work_in_place)
{
    g_autofree stage *operands = g_new0(stage, 1);
    set_element(operands->z, ISA_FLOAT, 5, 1);
    stage_run_clean(operands, (struct order){GELU_IN_PLACE, false, 0, 1, 64, 0});
    cr_assert_float_eq(element(operands->z, ISA_FLOAT, 5), 0.841192, 1e-6);
}

Test(refusals, shapes)
{
    assert_refused((struct order){QUANT_CHANNELS, true, 512, 2, 48, 0},
                   "scaleCount is 48, and must be a positive multiple of 32", "b[columns]");
    assert_refused((struct order){DEQUANT_SCALAR, false, 512, 2, 8, 9}, "calCount is 9, outside 1 to 8", "0.5f, space");
}
