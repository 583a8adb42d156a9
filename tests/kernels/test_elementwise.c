#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <math.h>

static cJSON *report_with(const char *settings, unsigned flags)
{
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);
    return report_of_case("elementwise", (const char *const *)words, flags);
}

static void assert_passes(const char *settings)
{
    g_autoptr(cJSON) report = report_with(settings, 0);
    assert_clean(report);
    cr_assert(cJSON_IsTrue(json_at(report, "outputs.0.passed")), "%s", settings);
}

Test(elementwise, every_operation_is_right_in_every_type)
{
    const char *const *dtypes = WORDS("fp16", "bf16", "fp32", "int16", "int32");
    const char *const *operations = WORDS("add", "sub", "mul", "relu", "exp", "gelu");
    for (int dtype = 0; dtypes[dtype]; dtype++) {
        for (int op = 0; op < (g_str_has_prefix(dtypes[dtype], "int") ? 4 : 6); op++) {
            g_autofree char *settings = g_strdup_printf("op=%s dtype=%s elements=5003 tile=512 cores=2 buffers=%d",
                                                        operations[op], dtypes[dtype], 1 + (op + dtype) % 2);
            assert_passes(settings);
        }
    }
}

Test(elementwise, any_length_and_tile_will_do)
{
    for (const char *const *settings = WORDS(
             "elements=1", "elements=17 cores=48", "elements=100003", "elements=1000 tile=7 cores=3",
             "elements=100 tile=16384", "elements=70000 tile=32768 buffers=1", "elements=99999 bypass_l2=true",
             "elements=9000 tile=1000 op=gelu cores=1 buffers=2", "elements=9000 tile=1000 op=gelu cores=1 buffers=1");
         *settings; settings++) {
        assert_passes(*settings);
    }
}

Test(elementwise, files_in_give_the_values_of_the_formula)
{
    const float x[] = {-2, -0.5F, 0, 1, 3}, gelu[] = {-0.0454023F, -0.1542860F, 0, 0.8411920F, 2.9963627F};
    g_autofree char *folder = scratch_folder();
    g_autofree char *x_path = g_build_filename(folder, "x.bin", NULL),
                    *z_path = g_build_filename(folder, "z.bin", NULL);
    cr_assert(g_file_set_contents(x_path, (const char *)x, sizeof x, NULL));
    cr_assert(g_file_set_contents(z_path, (const char *)gelu, sizeof gelu, NULL));
    for (int is_gelu = 0; is_gelu < 2; is_gelu++) {
        g_autoptr(command_output) output = run_command(
            folder, WORDS("run", "elementwise", "--set", is_gelu ? "op=gelu" : "op=relu", "--set", "dtype=fp32",
                          "--set", "elements=5", "--input", "x=x.bin", "--expect", "z=z.bin"));
        cr_assert_eq(output->status, !is_gelu, "%s%s", output->out, output->err);
    }
}

Test(elementwise, two_buffers_are_faster_than_one)
{
    g_autoptr(cJSON) one = report_of_case("elementwise/add_one_buffer", NULL, AICSIM_TIMING_ONLY);
    g_autoptr(cJSON) two = report_of_case("elementwise/add_two_buffers", NULL, AICSIM_TIMING_ONLY);
    cr_assert_lt(json_number_at(two, "core_us"), 0.9 * json_number_at(one, "core_us"));
}

Test(elementwise, refuses_with_the_reason)
{
    const char *const cases[][2] = {
        {"tile=32768 buffers=2", "UB: tile = 32768 with buffers = 2 takes 393216 bytes, 196608 available"},
        {"op=exp dtype=int32", "op = exp needs a dtype of fp16, bf16 or fp32"},
        {"op=tanh", "gelu"},
        {"buffers=3", "buffers"},
        {"cores=49", "48"},
        {"elements=0", "elements"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) report = report_with(cases[i][0], 0);
        cr_assert_str_eq(json_text_at(report, "status"), "invalid", "%s", cases[i][0]);
        assert_contains(json_text_at(report, "message"), cases[i][1]);
    }
}
