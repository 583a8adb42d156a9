#include "tests/compile/probe.h"

#include <criterion/criterion.h>

Test(calls, a_call_arrives_with_its_types_and_arguments)
{
    g_autofree char *log = probe_log("k.c", "__global__ __vector__ void k(void) {\n"
                                            "    __ubuf__ half x[64], y[64];\n"
                                            "    y[block_idx] = x[1];\n"
                                            "    asc_add_sync(x, y, y + 16, 16);\n"
                                            "}\n");
    cr_assert_str_eq(log, "array x UB 128\narray y UB 128\nread x+2 2\nwrite y+6 2\n"
                          "asc_add_sync half>half x+0 y+0 y+32 16\n");
}

Test(calls, a_number_takes_the_type_of_the_tensor)
{
    // 1.5 is 0x3e00 as a half and 0x3fc00000 as a float.
    g_autofree char *log = probe_log("k.c", "__global__ __vector__ void k(void) {\n"
                                            "    __ubuf__ half h[16];\n"
                                            "    __ubuf__ float f[16];\n"
                                            "    asc_duplicate(h, 1.5, 16);\n"
                                            "    asc_duplicate(f, (half)1.5, 16);\n"
                                            "}\n");
    assert_contains(log, "asc_duplicate half>half h+0 0x3e00 16\nasc_duplicate float>float f+0 0x3fc00000 16\n");
}

Test(calls, a_count_arrives_whole_and_each_argument_is_evaluated_once)
{
    g_autofree char *log = probe_log("k.c", "__global__ __vector__ void k(void) {\n"
                                            "    __ubuf__ float x[64];\n"
                                            "    __ubuf__ float *p = x;\n"
                                            "    int repeats = 300;\n"
                                            "    asc_abs(p++, (const __ubuf__ float *)x, repeats++, 1, 1, 8, 8);\n"
                                            "    asc_abs(p, x, repeats);\n"
                                            "}\n");
    assert_contains(log, "asc_abs float>float x+0 x+0 300 1 1 8 8\nasc_abs float>float x+4 x+0 301\n");
}

Test(calls, printf_and_assert_show_sixteen_bit_floats)
{
    g_autofree char *log = probe_log("k.c", "__global__ __vector__ void k(void) {\n"
                                            "    printf(\"%.2f %d\\n\", (half)0.25, 7);\n"
                                            "    assert(block_idx < 0, \"got %.1f\\n\", (half)2);\n"
                                            "}\n");
    cr_assert_str_eq(log, "print 0.25 7\ntrap assertion failed: block_idx < 0: got 2.0\n");
}

Test(calls, a_call_in_a_helper_knows_both_lines)
{
    g_autoptr(kernel_module) module = probe_load("k.c",
                                                 "__aicore__ inline void drain(void) { asc_sync_pipe(PIPE_V); }\n"
                                                 "__global__ __vector__ void k(void) {\n"
                                                 "    drain();\n"
                                                 "    drain();\n"
                                                 "}\n",
                                                 NULL);
    cr_assert_not_null(module);
    g_autofree char *log = probe_invoke(module, NULL, NULL, true);
    assert_contains(log, "@ k.c:1 drain < k.c:3 k\n");
    assert_contains(log, "@ k.c:1 drain < k.c:4 k\n");
}

static cJSON *report_of_store_after(const char *call)
{
    g_autofree char *kernel = g_strdup_printf("#include \"c_api/asc_simd.h\"\n"
                                              "__global__ __vector__ void k(__gm__ half *y) {\n"
                                              "    __ubuf__ half h[64];\n"
                                              "    __ubuf__ float f[64];\n"
                                              "    asc_init();\n"
                                              "    asc_duplicate_sync(h, 4, 64);\n"
                                              "    asc_duplicate_sync(f, 4, 64);\n"
                                              "    %s;\n"
                                              "    asc_copy_ub2gm_sync(y, h, sizeof h);\n"
                                              "}\n",
                                              call);
    return report_of_kernel(kernel,
                            "'blocks': 1, 'args': [{'name': 'y', 'dtype': 'fp16', 'shape': [64], 'output': true}]", 0);
}

Test(calls, a_twin_that_the_vendor_left_without_a_barrier_has_none)
{
    for (const char *const *call = WORDS("asc_rsqrt_sync(h, h, 64)", "asc_sub_relu_sync(h, f, f, 64)"); *call; call++) {
        g_autoptr(cJSON) report = report_of_store_after(*call);
        cr_expect(finding_of_kind(report, "race"), "%s", *call);
        assert_contains(json_text_at(finding_of_kind(report, "flag"), "message"), "has no barrier");
    }
    g_autoptr(cJSON) report = report_of_store_after("asc_sub_relu_sync(h, h, h, 64); asc_rsqrt(f, f, 64)");
    assert_clean(report);
}

Test(calls, the_sync_address_has_48_bits)
{
    g_autoptr(cJSON) report = report_of_store_after("asc_set_ffts_base_addr(1ULL << 48)");
    assert_contains(json_text_at(finding_of_kind(report, "range"), "message"), "asc_set_ffts_base_addr");
}
