// A large tensor gets its initial contents page by page, as the kernel touches it.
#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <sys/resource.h>

static long peak_mb(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

Test(pages, a_tensor_of_4_gib_costs_only_what_is_touched)
{
    static const char far_window[] = SOURCE_ROOT "/tests/engine/far_window/case.json";
    long start_mb = peak_mb();
    g_autoptr(cJSON) sound = report_of_case(far_window, NULL, 0);
    assert_clean(sound);
    g_autoptr(cJSON) wrapped = report_of_case(far_window, WORDS("offset_bits=32"), 0);
    cr_expect_str_eq(json_text_at(wrapped, "status"), "mismatch");
    cr_expect_eq(json_number_at(wrapped, "outputs.0.wrong"), 64);
    cr_expect_lt(peak_mb() - start_mb, 200);
}

// The rows of the copy, and the scalar load, each lie in a page that nothing else has touched.
static const char READER[] = "#include \"c_api/asc_simd.h\"\n"
                             "__global__ __vector__ void k(__gm__ int32_t *x, __gm__ int32_t *y) {\n"
                             "    __ubuf__ int32_t rows[32];\n"
                             "    asc_init();\n"
                             "    asc_copy_gm2ub_align(rows, x + (1 << 19) - 3, 3, 32, 0, 0, (5 << 20) - 32, 0);\n"
                             "    asc_sync();\n"
                             "    for (int i = 24; i < 32; i++) rows[i] = x[(4 << 20) + i];\n"
                             "    asc_sync();\n"
                             "    asc_copy_ub2gm_sync(y, rows, sizeof rows);\n"
                             "}\n";

Test(pages, they_hold_what_a_tensor_that_is_filled_at_once_holds)
{
    g_autofree char *path = write_case(READER, "'blocks': 1, 'params': {'n': 1}, 'args': ["
                                               "{'name': 'x', 'dtype': 'int32', 'shape': ['$n'], 'random': [0, 1e9]},"
                                               "{'name': 'y', 'dtype': 'int32', 'shape': [32], 'output': true}]");
    g_autoptr(aicsim_result) small = run_case(path, WORDS("n=5000000"), 0);
    g_autoptr(aicsim_result) large = run_case(path, WORDS("n=200000000"), 0);
    g_autoptr(cJSON) report = report_of(large);
    assert_clean(report);
    size_t size_bytes = 0;
    const void *expected = aicsim_result_output(small, "y", &size_bytes);
    cr_expect_arr_eq(aicsim_result_output(large, "y", &size_bytes), expected, 32 * sizeof(int32_t));
}
