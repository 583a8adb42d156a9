// What a card lets pass although a strict reading would not, and where that ends.
#include "tests/engine/kernels.h"

#include <criterion/criterion.h>

static cJSON *report_of_body(const char *kind, int blocks, const char *body)
{
    g_autoptr(aicsim_result) result = run_body(kind, blocks, body, 0);
    return report_of(result);
}

Test(card, the_scalar_cache_is_flushed_when_the_kernel_ends)
{
    g_autoptr(aicsim_result) result = run_body("__vector__", 4, "y[block_idx * 16] = 7;", 0);
    g_autoptr(cJSON) report = report_of(result);
    cr_assert_eq(cJSON_GetArraySize(json_at(report, "findings")), 0);
    cr_assert_eq(words_of(result)[48], 7);
}

static cJSON *copy_tail(int loaded_bytes, int stored_bytes)
{
    g_autofree char *keys =
        g_strdup_printf("'blocks': 1, 'args': [{'name': 'x', 'dtype': 'fp16', 'shape': [11], 'fill': 1},"
                        "{'name': 'y', 'dtype': 'fp16', 'shape': [12], 'fill': 0, 'output': true},"
                        "{'name': 'loaded', 'value': %d}, {'name': 'stored', 'value': %d}]",
                        loaded_bytes, stored_bytes);
    return report_of_kernel("#include \"c_api/asc_simd.h\"\n"
                            "__global__ __vector__ void k(__gm__ half *x, __gm__ half *y, int loaded, int stored) {\n"
                            "    __ubuf__ half a[64];\n"
                            "    asc_init();\n"
                            "    asc_copy_gm2ub_sync(a, x, loaded);\n"
                            "    asc_copy_ub2gm_align_sync(y, a, stored);\n"
                            "}\n",
                            keys, 0);
}

// aclrtMalloc gives 64 bytes for these 22.
Test(card, a_copy_may_read_the_padding_of_a_tensor_but_not_use_it)
{
    g_autoptr(cJSON) all_padding = copy_tail(64, 22);
    g_autoptr(cJSON) used = copy_tail(32, 24);
    g_autoptr(cJSON) beyond = copy_tail(96, 22);
    g_autoptr(cJSON) written = copy_tail(32, 32);
    assert_clean(all_padding);
    assert_contains(json_text_at(finding_of_kind(used, "uninitialized"), "message"), "22 to 31 of x, past its end");
    assert_contains(json_text_at(finding_of_kind(beyond, "bounds"), "message"), "74 bytes past its end");
    assert_contains(json_text_at(finding_of_kind(written, "bounds"), "message"), "8 bytes past its end");
}

// The cube cores would overflow the counters if they ran into the next wave alone.
static const char hands_over_twelve_times[] =
    "asc_set_ffts_base_addr(0);\n"
    "for (int i = 0; i < 12; i++) {\n"
    "    if ASCEND_IS_AIC { asc_sync_block_arrive(PIPE_FIX, 0); }\n"
    "    else { aicsim_scalar_cycles(10000); asc_sync_block_wait(PIPE_S, 0); }\n"
    "}";

Test(card, a_mixed_launch_with_more_blocks_than_cores_runs_in_waves)
{
    g_autoptr(cJSON) full = report_of_body("__mix__(1, 2)", 24, hands_over_twelve_times);
    g_autoptr(cJSON) three_waves = report_of_body("__mix__(1, 2)", 49, hands_over_twelve_times);
    assert_clean(full);
    cr_assert_str_eq(json_text_at(three_waves, "status"), "ok");
    cr_assert_str_eq(json_text_at(finding_of_kind(three_waves, "capacity"), "severity"), "warning");
    cr_assert_geq(json_number_at(three_waves, "cycles"), 3 * 12 * 10000);
}

static const char syncs_all[] = "asc_set_ffts_base_addr(0);\n"
                                "if ASCEND_IS_AIV { asc_sync_inter_arrive(PIPE_MTE3, 0);\n"
                                "asc_sync_inter_wait(PIPE_S, 0); }";

Test(card, a_sync_among_all_cores_cannot_span_waves)
{
    assert_fault("__mix__(1, 2)", 32, syncs_all, "deadlock", 3,
                 "waits for all 32 blocks, but the chip runs 24 at once");
    assert_fault("__vector__", 49, syncs_all, "deadlock", 3, "waits for all 49 blocks, but the chip runs 48 at once");
}

Test(card, a_sync_among_all_cores_runs_in_a_vector_kernel_with_a_warning)
{
    g_autoptr(cJSON) report = report_of_body("__vector__", 8, syncs_all);
    cr_assert_str_eq(json_text_at(report, "status"), "ok");
    assert_contains(json_text_at(finding_of_kind(report, "flag"), "fix"), "__mix__(0, 1)");
}

Test(card, the_vector_cores_of_a_block_may_sync_even_if_there_is_only_one)
{
    const char *body =
        "asc_set_ffts_base_addr(0);\n"
        "if ASCEND_IS_AIV { asc_sync_subblock_arrive(PIPE_MTE3, 0); asc_sync_subblock_wait(PIPE_S, 0); }";
    g_autoptr(cJSON) report = report_of_body("__mix__(1, 1)", 2, body);
    assert_clean(report);
    assert_fault("__mix__(0, 1)", 2, body, "flag", 2, "__mix__(1, 1) or __mix__(1, 2)");
}

Test(card, a_flag_does_not_order_the_block_that_ran_on_the_same_cores_before)
{
    g_autoptr(cJSON) report = report_of_body("__mix__(1, 1)", 25,
                                             "asc_set_ffts_base_addr(0);\n"
                                             "if ASCEND_IS_AIC {\n"
                                             "    if (block_idx == 0) { y[0] = 1; }\n"
                                             "    asc_sync_block_arrive(PIPE_FIX, 0);\n"
                                             "} else {\n"
                                             "    asc_sync_block_wait(PIPE_S, 0);\n"
                                             "    if (block_idx == 24) { y[16] = y[0]; }\n"
                                             "}");
    assert_contains(json_text_at(finding_of_kind(report, "race"), "message"), "block 24");
}
