// Operator projects, from their folders. The expected values are worked out by hand from each operator's formula.
#include "tests/support/harness.h"

#include <criterion/criterion.h>

static const char OPERATORS[] = SOURCE_ROOT "/tests/project/operators";
static const char STARTER[] = SOURCE_ROOT "/kernels/starter_project";

// In `keys`, ' stands for ".
static char *write_project_case(const char *operator_name, const char *keys)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *quoted = g_strdelimit(g_strdup(keys), "'", '"');
    g_autofree char *text =
        g_strdup_printf("{\"project\": \"%s\", \"operator\": \"%s\", %s}", OPERATORS, operator_name, quoted);
    return write_file(folder, "case.json", text);
}

static aicsim_result *run_total(const char *more_tensors, const char *const *settings)
{
    g_autofree char *keys = g_strdup_printf("'tensors': {'x0': {'dtype': 'int32', 'shape': [3], 'values': [1, 2, 3]},"
                                            "'x1': {'dtype': 'int32', 'shape': [3], 'values': [10, 20, 30]},"
                                            "'offset': {'dtype': 'int64', 'shape': [], 'fill': 5000000000},"
                                            "'calls': {'dtype': 'uint32', 'shape': [1], 'fill': 41}%s}",
                                            more_tensors);
    g_autofree char *path = write_project_case("Total", keys);
    return run_case(path, settings, 0);
}

static aicsim_result *run_repeat(const char *const *settings)
{
    g_autofree char *path =
        write_project_case("repeat", "'tensors': {'x': {'dtype': 'fp32', 'shape': [2], 'values': [3, 4]}}");
    return run_case(path, settings, 0);
}

static void assert_output(const aicsim_result *result, const char *name, const void *expected, size_t expected_bytes)
{
    g_autoptr(cJSON) report = report_of(result);
    assert_clean(report);
    size_t size_bytes = 0;
    const void *data = aicsim_result_output(result, name, &size_bytes);
    cr_assert_eq(size_bytes, expected_bytes);
    cr_assert_arr_eq(data, expected, expected_bytes);
}

static void assert_refused(aicsim_result *result, const char *text)
{
    cr_assert_eq(aicsim_result_status(result), AICSIM_INVALID, "expected a refusal with: %s", text);
    assert_contains(aicsim_result_message(result), text);
    aicsim_result_destroy(result);
}

static void assert_fault(aicsim_result *result, const char *kind, const char *text)
{
    g_autoptr(cJSON) report = report_of(result);
    cr_assert_eq(aicsim_result_status(result), AICSIM_FAULT, "%s", aicsim_result_json(result));
    cr_assert_not_null(finding_of_kind(report, kind), "%s", aicsim_result_json(result));
    assert_contains(json_text_at(finding_of_kind(report, kind), "message"), text);
    aicsim_result_destroy(result);
}

static void check_operands_and_report(void)
{
    g_autoptr(aicsim_result) plain = run_total("", WORDS("weights=[2,-1]"));
    assert_output(plain, "y", (int64_t[]){5000000000 - 8, 5000000000 - 16, 5000000000 - 24}, 3 * sizeof(int64_t));
    assert_output(plain, "calls", (uint32_t[]){42}, sizeof(uint32_t));
    g_autoptr(cJSON) report = report_of(plain);
    cr_assert_eq(json_number_at(report, "tiling_key"), 1);
    cr_assert_eq(json_number_at(report, "tiling.share.length"), 3);
    cr_assert_eq(json_number_at(report, "tiling.share.blocks"), 48);
    cr_assert_eq(json_number_at(report, "tiling.weights.1"), -1);
    cr_assert_eq(json_number_at(report, "params.block_dim"), 1);

    g_autoptr(aicsim_result) biased = run_total(", 'bias': {'dtype': 'int32', 'shape': [3], 'fill': 100}", NULL);
    assert_output(biased, "y", (int64_t[]){5000000111, 5000000122, 5000000133}, 3 * sizeof(int64_t));
}

static void check_overrides(void)
{
    g_autoptr(aicsim_result) harmless = run_total("", WORDS("tiling.spill=8", "block_dim=3"));
    g_autoptr(cJSON) report = report_of(harmless);
    assert_clean(report);
    cr_assert_eq(json_number_at(report, "blocks"), 3);
    cr_assert_eq(json_number_at(report, "tiling.spill"), 8);
    cr_assert(cJSON_IsTrue(json_at(report, "outputs.0.passed")));

    // Each changes the result, so it does not match that of the project's own tiling.
    g_autoptr(aicsim_result) shorter_run = run_total("", WORDS("tiling.length=2"));
    g_autoptr(cJSON) shorter = report_of(shorter_run);
    cr_assert(cJSON_IsFalse(json_at(shorter, "outputs.1.passed")));
    g_autoptr(aicsim_result) reweighted = run_total("", WORDS("tiling.weights=[1,2,3]"));
    cr_assert_eq(aicsim_result_status(reweighted), AICSIM_MISMATCH);

    assert_refused(run_total("", WORDS("tiling.spil=1")), "did you mean spill");
    assert_refused(run_total("", WORDS("tiling.share.blocks=256")), "uint8");
}

static void check_sweep(void)
{
    g_autoptr(command_output) swept = run_command(
        NULL, WORDS("sweep", OPERATORS, "--operator", "Total", "--input", "x0=int32[64]", "--input", "offset=int64[1]",
                    "--input", "calls=uint32[1]", "--vary", "tiling.length=8,16,24,32,64", "--leaders", "0", "--json"));
    g_autoptr(cJSON) sweep = json_parse(swept->out, NULL);
    // The shorter ones are faster, and wrong.
    cr_assert_eq(cJSON_GetObjectItem(json_at(sweep, "rows.0.params"), "tiling.length")->valueint, 64, "%s", swept->out);
    cr_assert_str_neq(json_text_at(sweep, "rows.1.status"), "ok");
}

static void check_bad_input(void)
{
    assert_refused(run_total("", WORDS("wieghts=[1]")), "did you mean weights");
    assert_refused(run_total("", WORDS("weights=1.5")), "a list of whole numbers");
    assert_refused(run_total(", 'bias': {'dtype': 'fp32', 'shape': [3]}", NULL),
                   "\"bias\" is fp32, but the OpDef lists only int32, int16");
    assert_refused(run_total(", 'bias': {'dtype': 'int16', 'shape': [3]}", NULL),
                   "it has (int32, int32, int64, uint32), (int16, int16, int64, uint32)");
    assert_refused(run_total(", 'x3': {'dtype': 'int32', 'shape': [3]}", NULL), "unknown tensor \"x3\"");
    assert_refused(run_total("", WORDS("fault=refuse")), "the tiling function failed: told to refuse 3 times");
    // AddressSanitizer aborts at a throw when a C program has loaded the C++ library late.
    if (!UNDER_SANITIZERS) {
        assert_refused(run_total("", WORDS("fault=throw")), "exception: planted");
    }

    g_autofree char *bare = write_project_case("Total", "'tensors': {}");
    assert_refused(run_case(bare, NULL, 0), "the input \"offset\" is missing");
    assert_refused(run_case(OPERATORS, NULL, 0), "--operator must name one of Repeat, Total");

    g_autoptr(command_output) crashed =
        run_command(NULL, WORDS("run", OPERATORS, "--operator", "Total", "--input", "x0=int32[3]", "--input",
                                "offset=int64[1]", "--input", "calls=uint32[1]", "--set", "fault=crash"));
    cr_assert_eq(crashed->status, 2, "%s", crashed->err);
    assert_contains(crashed->err, "about to crash");
}

static void check_findings(void)
{
    assert_fault(run_total("", WORDS("fault=key")), "tiling", "no branch of the kernel takes tiling key 7");
    // 8 for the first field, and 8, 12 + 4 and 8 for the others.
    assert_fault(run_total("", WORDS("fault=overfill")), "tiling",
                 "has 48 bytes, but the registered struct gives it a buffer of 40");
    assert_fault(run_total("", WORDS("fault=overrun")), "bounds", "workspace");
}

// One test, so that the host code is compiled once.
Test(projects, run_an_operator_of_lists_options_and_tiling_keys)
{
    check_operands_and_report();
    check_overrides();
    check_sweep();
    check_bad_input();
    check_findings();
}

Test(projects, instantiate_the_entry_that_a_template_key_names)
{
    g_autoptr(aicsim_result) result = run_repeat(WORDS("times=10", "negates=true"));
    assert_output(result, "y", (float[]){100 - 30, 100 - 40.5F}, 2 * sizeof(float));
    g_autoptr(cJSON) report = report_of(result);
    // DT_FLOAT is 0 in 8 bits, 10 is value 3 of {2, 3, 4, 10} in the next 4, and the bool follows.
    cr_assert_eq(json_number_at(report, "tiling_key"), 3 << 8 | 1 << 12);
    cr_assert_eq(json_number_at(report, "tiling.ramp.step"), 0.5);

    assert_fault(run_repeat(WORDS("times=3")), "tiling", "ASCENDC_TPL_SEL does not list <float, 3, 0>");
    assert_refused(run_repeat(NULL), "the attribute \"times\" has no default");
}

Test(projects, follow_the_manual_and_name_the_buffers_of_a_tile_that_is_too_long)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_gt(follow_manual("docs/projects.md", folder), 3);
    g_autofree char *project = g_build_filename(folder, "axpy", NULL);
    assert_fault(run_case(project, WORDS("tiling.tileLength=20000"), 0), "capacity", "xQueue");
}

Test(projects, build_a_googletest_of_the_tiling_function)
{
    g_autofree char *folder = scratch_folder();
    // UBSan's check of virtual tables needs a library that only the C++ driver links.
    const char *script =
        USER_CC " -std=c++17 \"$1/op_host/axpy.cpp\" \"$1/tests/test_tiling.cpp\" -o test_tiling "
                "$(PKG_CONFIG_PATH=\"$2/meson-uninstalled\" pkg-config --cflags --libs aicsim gtest_main)"
                " -fno-sanitize=vptr -lstdc++ -lm && ./test_tiling";
    g_autoptr(command_output) output = run_program(folder, WORDS("sh", "-c", script, "sh", STARTER, BUILD_ROOT));
    cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
    assert_contains(output->out, "[  PASSED  ] 4 tests");
}
