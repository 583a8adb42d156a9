#include "aicsim/timeline.h"
#include "tests/trace/planted.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SCREEN_LINES = 30 };

static const char *const planted_names[] = {
    [OPERAND] = "operand", [STRIDE] = "stride\n", [TAIL] = "// tail", [ROUNDING] = "rounding", [MASK] = "// mask",
};

static void assert_first_screens(const char *folder, int last_fault)
{
    g_autoptr(command_output) right = run_planted(folder, 0, NULL);
    cr_assert_eq(right->status, 0, "%s%s", right->out, right->err);
    cr_assert_null(strstr(right->out, "trace:"));
    for (int fault = OPERAND; fault <= last_fault; fault++) {
        g_autoptr(command_output) wrong = run_planted(folder, fault, NULL);
        cr_assert_eq(wrong->status, 1, "%s%s", wrong->out, wrong->err);
        const char *trace = strstr(wrong->out, "\ntrace: ");
        const char *planted = trace ? strstr(trace, planted_names[fault]) : NULL;
        cr_assert(planted && planted < strstr(trace, "\n\n"), "fault %d: %s", fault, wrong->out);
        int lines = 0;
        for (const char *at = wrong->out; at < planted; at++) {
            lines += *at == '\n';
        }
        cr_assert_lt(lines, SCREEN_LINES, "%s", wrong->out);
    }
}

static cJSON *report_of_planted(const char *folder, int fault, const char *const *words)
{
    g_autoptr(command_output) output = run_planted(folder, fault, words);
    cJSON *report = cJSON_Parse(output->out);
    cr_assert_not_null(json_at(report, "trace"), "%s%s", output->out, output->err);
    return report;
}

static void assert_suspect(const char *folder, int fault, const char *mark, const char *source)
{
    g_autoptr(cJSON) report = report_of_planted(folder, fault, WORDS("--json"));
    const cJSON *step =
        cJSON_GetArrayItem(json_at(report, "trace.steps"), (int)json_number_at(report, "trace.first_suspicious"));
    cr_assert_str_eq(json_text_at(step, "mark"), mark);
    assert_contains(json_text_at(step, "source"), source);
}

Test(chain, vector_in_c)
{
    g_autofree char *folder = vector_case(false);
    assert_first_screens(folder, MASK);
    assert_suspect(folder, ROUNDING, "tie", "rounding");
    assert_suspect(folder, TAIL, "left-out", "tail");
    assert_suspect(folder, MASK, "left-out", "asc_add(sum, sum, b, 2");
    assert_suspect(folder, ZERO_BY_ZERO, "nan", "zero by zero");
    assert_suspect(folder, SHORT_LOAD, "left-out", "short load");

    g_autoptr(cJSON) report = report_of_planted(folder, 0, WORDS("--json", "--explain", "y[3, 5]"));
    cr_assert_str_eq(json_text_at(report, "status"), "ok");
    static const double values[] = {54, 54, 53.5, 53.25, 0.25, 53};
    static const int lines[] = {19, 18, 11, 9, 7, 6};
    cr_assert_eq(cJSON_GetArraySize(json_at(report, "trace.steps")), 6);
    for (int i = 0; i < 6; i++) {
        const cJSON *step = cJSON_GetArrayItem(json_at(report, "trace.steps"), i);
        cr_assert_eq(json_number_at(step, "value"), values[i]);
        cr_assert_eq(json_number_at(step, "line"), lines[i]);
    }
    cr_assert_str_eq(json_text_at(report, "trace.steps.5.sources.0.element"), "x[53]");

    assert_refusal(folder, WORDS("run", "case.json", "--explain", "y[8,0]"), "below 8");
    assert_refusal(folder, WORDS("run", "case.json", "--explain", "y[]"), "2 axes");
    assert_refusal(folder, WORDS("run", "case.json", "--explain", "z[1]"), "no tensor \"z\"");
    assert_refusal(folder, WORDS("run", "case.json", "--explain", "y"), "such as");
    assert_refusal(folder, WORDS("run", "case.json", "--explain", "y[1]", "--timing-only"), "no values");
}

Test(chain, vector_in_cpp)
{
    g_autofree char *folder = vector_case(true);
    assert_first_screens(folder, MASK);
}

Test(chain, cube_in_c)
{
    g_autofree char *folder = cube_case(false);
    assert_first_screens(folder, TAIL);
}

Test(chain, cube_in_cpp)
{
    g_autofree char *folder = cube_case(true);
    assert_first_screens(folder, TAIL);
}

Test(chain, crosses_cores_and_a_workspace_and_reaches_the_timeline)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(command_output) output =
        run_command(folder, WORDS("run", "matmul_gelu", "--set", "m=64", "--set", "n=64", "--set", "k=64", "--explain",
                                  "c[40,17]", "--json", "--out", "out"));
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    assert_contains(json_text_at(report, "trace.steps.0.core"), "aiv");
    g_autofree char *steps = json_valid_line(json_at(report, "trace.steps"));
    assert_contains(steps, "\"a[40, 63]\"");
    assert_contains(steps, "\"b[63, 17]\"");

    g_autofree char *path = g_build_filename(folder, "out", AICSIM_TIMELINE_FILE, NULL);
    aicsim_timeline *timeline = aicsim_timeline_open(path, NULL);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    const aicsim_timeline_finding *last = info->findings[info->finding_count - 1];
    cr_assert_str_eq(last->kind, "trace");
    cr_assert_eq((int)last->location_count, cJSON_GetArraySize(json_at(report, "trace.steps")));
    cr_assert_neq(last->locations[0].event, AICSIM_NO_INDEX);
    aicsim_timeline_destroy(timeline);
}

Test(chain, keeps_the_type_through_a_broadcast_and_lets_a_constant_infinity_be)
{
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", "softmax", "--explain", "y[77]", "--json"));
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    g_autofree char *steps = json_valid_line(json_at(report, "trace.steps"));
    assert_contains(steps, "\"-inf\"");
    cr_assert_null(strstr(steps, "\"uint32\""), "%s", steps);
    cr_assert_null(json_at(report, "trace.first_suspicious"));
}

Test(chain, names_the_line_that_left_a_stale_element)
{
    g_autoptr(cJSON) report =
        report_of_kernel("#include \"c_api/asc_simd.h\"\n"
                         "__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y) {\n"
                         "    __ubuf__ float in[8], out[8];\n"
                         "    asc_init();\n"
                         "    for (int tile = 0; tile < 2; tile++) {\n"
                         "        asc_copy_gm2ub_sync(in, x, 32);\n"
                         "        asc_exp_sync(out, in, tile == 0 ? 8 : 7);\n"
                         "        asc_copy_ub2gm_sync(y, out, 32);\n"
                         "    }\n"
                         "}\n",
                         "'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [8], 'values': [0, 0, 0, 0, 0, 0, 0, 100]},"
                         "{'name': 'y', 'dtype': 'fp32', 'shape': [8], 'output': true}]",
                         0);
    cr_assert_str_eq(json_text_at(report, "trace.steps.1.mark"), "stale");
    cr_assert_eq(json_number_at(report, "trace.steps.1.line"), 7);
}

// Nothing is compared here, so it is the infinity that starts the trace.
Test(chain, follows_an_infinity_through_a_sum)
{
    g_autoptr(cJSON) report =
        report_of_kernel("#include \"c_api/asc_simd.h\"\n"
                         "__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y) {\n"
                         "    __ubuf__ float tile[8], sum[8];\n"
                         "    asc_init();\n"
                         "    asc_copy_gm2ub_sync(tile, x, 32);\n"
                         "    asc_exp_sync(tile, tile, 8);\n"
                         "    asc_repeat_reduce_sum_sync(sum, tile, 8);\n"
                         "    asc_copy_ub2gm_align_sync(y, sum, 4);\n"
                         "}\n",
                         "'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [8], 'values': [0, 0, 0, 100, 0, 0, 0, 0]},"
                         "{'name': 'y', 'dtype': 'fp32', 'shape': [1], 'output': true}]",
                         0);
    cr_assert_eq(json_number_at(report, "trace.first_suspicious"), 2);
    cr_assert_str_eq(json_text_at(report, "trace.steps.2.mark"), "infinity");
    cr_assert_str_eq(json_text_at(report, "trace.steps.3.sources.0.element"), "x[3]");
}
