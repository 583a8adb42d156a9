// A parameter or a file reaches the kernel as it was written, or is refused.
#include "tests/case/cases.h"

// The plan of a case with those keys and that one setting, or NULL with an error.
static case_plan *plan_with(const char *keys, const char *key, const char *value, char **error)
{
    g_autofree char *path = write_case("", keys);
    g_autoptr(aicsim_case) definition = aicsim_case_open(path, error);
    return definition && (!key || aicsim_case_set(definition, key, value, error)) ? plan_of_case(definition, error)
                                                                                  : NULL;
}

static void assert_refused_with(const char *keys, const char *key, const char *value, const char *reason)
{
    g_autofree char *error = NULL;
    cr_assert_null(plan_with(keys, key, value, &error), "%s", keys);
    assert_contains(error, reason);
}

Test(parameters, a_macro_keeps_its_type_and_digits)
{
    const char *const rows[][3] = {
        {"2.0", NULL, "X=2.0"},
        {"2.5", "4", "X=4.0"},
        {"2", "3.0", "X=3.0"},
        {"1e6", NULL, "X=1000000"},
        {"0.1", NULL, "X=0.1"},
        {"['1 \\' 2', 1.0, 2]", NULL, "X={1 \" 2,1.0,2}"},
        {"true", "True", "X=1"},
        {"true", "off", "X=0"},
        {"1", "False", "X=0"},
        {"'no'", NULL, "X=no"},
        {"1", "9007199254740993", "X=9007199254740993"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *keys = g_strdup_printf("'params': {'X': %s}, 'defines': ['X']", rows[i][0]);
        g_autoptr(case_plan) plan = plan_with(keys, rows[i][1] ? "X" : NULL, rows[i][1], NULL);
        cr_expect_str_eq(plan->kernel.defines[0], rows[i][2]);
    }
    assert_refused_with("'params': {'X': true}, 'defines': ['X']", "X", "enabled", "expected true or false");
}

Test(parameters, every_digit_reaches_the_kernel_and_the_report)
{
    g_autofree char *path =
        write_case("#include \"c_api/asc_simd.h\"\n__global__ __vector__ void k(__gm__ uint64_t *y, uint64_t n)\n"
                   "{ __ubuf__ uint64_t a[4]; a[0] = a[1] = a[2] = a[3] = n; asc_sync(); asc_copy_ub2gm(y, a, 32); "
                   "asc_sync(); }\n",
                   "'params': {'n': 1}, 'args': [{'name': 'y', 'dtype': 'uint64', 'shape': [4], 'output': true},"
                   "{'name': 'n', 'dtype': 'uint64', 'value': '$n'}]");
    for (const char *const *digits = WORDS("5000000000000001", "9007199254740993", "18446744073709551615"); *digits;
         digits++) {
        g_autofree char *setting = g_strconcat("n=", *digits, NULL);
        g_autoptr(aicsim_result) result = run_case(path, WORDS(setting), 0);
        g_autofree char *json = aicsim_result_json(result), *summary = aicsim_result_summary(result, 200, false);
        assert_contains(json, *digits);
        assert_contains(summary, setting);
        size_t size_bytes = 0;
        cr_expect_eq(*(const uint64_t *)aicsim_result_output(result, "y", &size_bytes),
                     g_ascii_strtoull(*digits, NULL, 10));
    }
}

Test(parameters, what_would_be_ignored_is_refused)
{
    assert_refused_with("'params': {'TILE': 64}", "TILE", "128", "\"TILE\" is set, but reaches nothing");
    assert_refused_with("'host_entry': 'tile'", NULL, NULL, "\"host_entry\" names a function");
    assert_refused_with("'args': [{'name': 'x', 'dtype': 'fp16', 'shape': [1], 'rtol': 1}]", NULL, NULL,
                        "\"rtol\": only an output");
    assert_refused_with("'args': [{'name': 'x', 'dtype': 'fp16', 'shape': [1], 'output': true, 'max_error': 1}]", NULL,
                        NULL, "\"max_wrong\" allows");
    assert_refused_with("'extends': 'elementwise', 'blocks': 3", NULL, NULL, "\"blocks\" is 3, but the host step");
    assert_refused_with("'extends': 'matmul', 'entry': 'other'", NULL, NULL, "\"entry\" is other, but the host step");
    assert_refused_with("'extends': 'elementwise', 'tensors': {'y': {'fill': 1}}", "op", "relu", "leave it out");
}

Test(parameters, one_that_only_the_reference_reads_is_used)
{
    g_autoptr(case_plan) plan = plan_with(
        "'extends': 'starter', 'params': {'n': 8}, 'args': [{'name': 'x', 'dtype': 'fp32', 'shape': ['$n'], 'fill': 1},"
        "{'name': 'y', 'dtype': 'fp32', 'shape': ['$n'], 'output': true}]",
        "factor", "3", NULL);
    cr_assert_not_null(plan);
}

Test(parameters, a_file_may_join_or_split_axes_but_not_swap_them)
{
    static const char zeros[24];
    const struct {
        const char *shape;
        bool fits;
    } files[] = {{"(24,)", true}, {"(1, 4, 6)", true}, {"(2, 2, 6)", true}, {"(6, 4)", false}, {"(2, 3, 4)", false}};
    g_autofree char *folder = scratch_folder();
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *error = NULL;
        g_autofree char *header =
            g_strdup_printf("{'descr': '|i1', 'fortran_order': False, 'shape': %s}", files[i].shape);
        g_free(write_npy(folder, "x.npy", 1, header, zeros, sizeof zeros));
        g_autoptr(case_plan) plan =
            plan_of_keys(folder, "'args': [{'name': 'x', 'dtype': 'int8', 'shape': [4, 6], 'file': 'x.npy'}]", &error);
        cr_assert_eq(plan != NULL, files[i].fits, "%s", files[i].shape);
        if (!plan) {
            assert_contains(error, "expected the shape [4, 6], got [");
        }
    }
}

Test(parameters, a_copy_of_a_bundled_operator_is_not_mistaken_for_it)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_json(folder, "softmax/case.json", "{'kernel': 'mine.c'}"));
    g_autoptr(command_output) output = run_command(folder, WORDS("run", "softmax"));
    cr_assert_eq(output->status, 2);
    assert_contains(output->err, "write ./softmax for the folder");
}

static uint32_t add_workspace(aicsim_context *context)
{
    aicsim_add_workspace(context, 64);
    return AICSIM_TILING_OK;
}

Test(parameters, a_context_runs_once)
{
    g_autoptr(aicsim_context) context = aicsim_builder_build(aicsim_builder_create("a", "A"), NULL);
    g_autofree char *error = NULL;
    cr_assert(aicsim_context_run(context, add_workspace, NULL));
    cr_assert_not(aicsim_context_run(context, add_workspace, &error));
    assert_contains(error, "build a new one");
}

Test(parameters, a_macro_that_the_kernel_would_not_follow_is_refused)
{
    static const char kernel[] =
        "// NEVER_READ\n#define OWN 1\n#ifdef FAST\n#endif\n__global__ __vector__ void k(void) {}\n";
    const char *const rows[][3] = {
        {"'params': {'NEVER_READ': 1}, 'defines': ['NEVER_READ']", "NEVER_READ=2", "never uses the macro NEVER_READ"},
        {"'params': {'OWN': 2}", "OWN=2", "has a OWN of its own"},
        {"'params': {'OWN': 2}, 'defines': ['OWN']", "OWN=3", "OWN"},
        {"'params': {'FAST': true}, 'defines': ['FAST']", "FAST=false", "would turn it on"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *path = write_case(kernel, rows[i][0]);
        g_autoptr(cJSON) report = report_of_case(path, WORDS(rows[i][1]), 0);
        cr_assert_str_eq(json_text_at(report, "status"), "invalid", "%s", rows[i][0]);
        assert_contains(json_text_at(report, "message"), rows[i][2]);
    }
}
