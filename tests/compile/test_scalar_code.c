// What the pass over a kernel's IR finds, and what it must leave alone.
#include "aicsim/runtime.h"
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

#define SCALAR_CODE "../compile/kernels/scalar_code.cpp"
#define ORDINARY "../compile/kernels/ordinary.c"

static int32_t y[2];

static cJSON *run(const char *entry, int blocks, int32_t n)
{
    return LAUNCH_ENTRY(((entry_launch){SCALAR_CODE, entry, .blocks = blocks}), OUT(y), SCALAR(n));
}

static void expect_finding(const cJSON *report, const char *severity, const char *kind, const char *text,
                           const char *marker)
{
    cr_expect_str_eq(json_text_at(assert_finding(report, kind, text, SCALAR_CODE, marker), "severity"), severity);
}

static void expect_result(const char *file, const char *entry, int32_t n, int32_t first, int32_t second)
{
    y[0] = y[1] = 0;
    g_autoptr(cJSON) report = RUN_ENTRY(file, entry, OUT(y), SCALAR(n));
    assert_clean(report);
    cr_expect(y[0] == first && y[1] == second, "%s gives %d and %d", entry, y[0], y[1]);
}

Test(scalar_code, what_the_vendor_bans_is_an_error_even_if_it_never_runs)
{
    g_autoptr(cJSON) report = run("banned", 1, 1);
    expect_finding(report, "error", "unsupported", "fibonacci is called from within itself", "// recurses");
    expect_finding(report, "error", "unsupported", "virtual", "// dispatches");
    expect_finding(report, "error", "unsupported", "malloc needs a heap", "// allocates");
}

Test(scalar_code, double_and_libm_are_warnings)
{
    g_autoptr(cJSON) report = run("doubtful", 1, 20);
    expect_finding(report, "warning", "unsupported", "double", "// in double");
    expect_finding(report, "warning", "unsupported", "sin is of", "// in libm");
    cr_expect(y[0] == 2 && y[1] == 91); // sin 20 = 0.913
}

Test(scalar_code, only_what_an_entry_reaches_after_folding_is_judged)
{
    expect_result(SCALAR_CODE, "folded", 16, 8 + 1 + 1, 4 + 16 + 3 + 100);
}

Test(scalar_code, the_stack_holds_the_locals_that_are_alive_at_once)
{
    g_autoptr(cJSON) report = run("deep_stack", 1, 3);
    expect_finding(report, "error", "capacity", "36000 bytes, and a core's stack has 32768. The largest is table",
                   "// on the stack");
    expect_result(SCALAR_CODE, "stack_in_turn", 3, 4, 0);
}

Test(scalar_code, a_local_array_has_bounds)
{
    g_autoptr(cJSON) in_callee = run("overrun_in_callee", 1, 9);
    expect_finding(in_callee, "error", "bounds", "writes bytes 32 to 35 of the local variable table", "// through a");
    g_autoptr(cJSON) far = run("overrun_by_index", 1, -1000);
    expect_finding(far, "error", "bounds", "reads bytes -4000 to -3997 of the local variable strides",
                   "// by an index");
    expect_result(SCALAR_CODE, "overrun_in_callee", 8, 7, 0);
    expect_result(SCALAR_CODE, "overrun_by_index", 7, 7, 0);
}

Test(scalar_code, a_parameter_is_trusted_only_as_far_as_every_caller_allows)
{
    expect_result(SCALAR_CODE, "overrun_for_one_caller", 0, 1, 0);
    g_autoptr(cJSON) report = run("overrun_for_one_caller", 1, 1);
    expect_finding(report, "error", "bounds", "writes bytes 32 to 35 of the local variable narrow", "// at a fixed");
}

Test(scalar_code, every_index_near_an_array_is_judged_by_its_bounds)
{
    enum { LENGTH = 8, MARGIN = AICSIM_ARRAY_MARGIN_BYTES / sizeof(int32_t), EDGE_COUNT = 6 };
    int32_t indices[16] = {-MARGIN, -1, 0, LENGTH - 1, LENGTH, LENGTH + MARGIN - 1};
    g_autoptr(GRand) random = g_rand_new_with_seed(21);
    for (size_t i = EDGE_COUNT; i < G_N_ELEMENTS(indices); i++) {
        indices[i] = g_rand_int_range(random, -MARGIN, LENGTH + MARGIN);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(indices); i++) {
        if (indices[i] >= 0 && indices[i] < LENGTH) {
            expect_result(SCALAR_CODE, "read_near_array", indices[i], indices[i], 3);
            continue;
        }
        g_autoptr(cJSON) report = run("read_near_array", 1, indices[i]);
        g_autofree char *text =
            g_strdup_printf("reads bytes %d to %d of the local variable outer", 4 * indices[i], 4 * indices[i] + 3);
        expect_finding(report, "error", "bounds", text, "// in a deeper");
    }
}

Test(scalar_code, no_division_traps_and_a_zero_divisor_matters_only_if_the_result_is_used)
{
    g_autoptr(cJSON) report = run("divide", 1, 0);
    expect_finding(report, "warning", "range", "divided by zero", "// divides");
    cr_expect_eq(y[1], INT32_MAX);
    expect_result(SCALAR_CODE, "divide_lowest", -1, INT32_MIN, 0);
}

Test(scalar_code, cores_share_a_static_variable_and_own_a_block_local_one)
{
    g_autoptr(cJSON) shared = run("shared_counter", 8, 0);
    expect_finding(shared, "error", "race", "the variable next_tile", "// shares");
    g_autoptr(cJSON) alone = run("shared_counter", 1, 0);
    assert_clean(alone);
    // More blocks than cores.
    g_autoptr(cJSON) own = run("own_variables", 50, 7);
    assert_clean(own);
}

Test(scalar_code, an_integer_can_be_a_pointer_into_ub)
{
    expect_result(SCALAR_CODE, "offset_as_pointer", 5, 5, 6);
}

Test(scalar_code, ordinary_c_draws_no_finding)
{
    expect_result(ORDINARY, "qualified_typedef", 5, 5, 32);
    expect_result(ORDINARY, "anonymous_struct", 5, 5, 32);
    expect_result(ORDINARY, "same_name", 5, 10, 4);
    expect_result(ORDINARY, "padding", 5, 1, 5);
    expect_result(ORDINARY, "constant_table", 5, 11, 12);
}

Test(scalar_code, a_struct_that_is_passed_by_value_is_read)
{
    entry_launch launch = {ORDINARY, .entry = "struct_by_value"};
    g_autoptr(cJSON) with_values = LAUNCH_ENTRY(launch, OUT(y), SCALAR(3));
    assert_clean(with_values);
    launch.flags = AICSIM_TIMING_ONLY;
    g_autoptr(cJSON) timing_only = LAUNCH_ENTRY(launch, OUT(y), SCALAR(3));
    cr_expect_eq(json_number_at(timing_only, "cycles"), json_number_at(with_values, "cycles"));
}

Test(scalar_code, an_entrys_struct_has_its_bytes_without_values_too)
{
    const int32_t wide[] = {1, 2, 3, 4, 5, 6};
    entry_launch launch = {SCALAR_CODE, "sized_by_struct", .flags = AICSIM_TIMING_ONLY};
    g_autoptr(cJSON) report = LAUNCH_ENTRY(launch, IN(wide));
    assert_clean(report);
}
