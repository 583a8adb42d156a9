// What paged_attention issues, and when.
#include "tests/workloads/runs.h"

#include "aicsim/timeline.h"

#include <criterion/criterion.h>

// 4 entries of 32 heads and 2 blocks of 128 keys. The cube tiles are 32 x 64 x 128, and the vector tiles 32 x 64.
static const char *const plain = "paged_attention/dynamic_pa_low_lantency_dyn_valid_shape";
static const char *const gathering = "paged_attention/dynamic_pa_low_lantency_manual_unroll";
enum { ENTRIES = 4, STEPS = 2 * ENTRIES };

Test(attention_stream, the_cube_tiles_size_the_mmads_and_the_loads)
{
    cr_assert_eq(count_calls(plain, "", "asc_mmad"), STEPS * (9 + 2 * 4));
    cr_assert_eq(count_calls(plain, "head_tile=16 kv_splits=1", "asc_mmad"), 2 * STEPS * (9 + 2 * 4));
    cr_assert_eq(count_calls(plain, "c1_tile=[16,16,128,128,32,32]", "asc_mmad"), STEPS * (2 * 5 * 4 + 2 * 4));
    cr_assert_eq(count_calls(plain, "c2_tile=[32,32,32,32,256,256]", "asc_mmad"), STEPS * (9 + 4 * 2));

    // Q comes once, in two halves. Then for each step: K, P and V.
    const char *load = "asc_copy_gm2l1_nd2nz";
    cr_assert_eq(count_calls(plain, "", load), ENTRIES * 2 + STEPS * (9 + 1 + 2 * 4));
    cr_assert_eq(count_calls(plain, "c1_tile=[32,32,64,256,128,128]", load), ENTRIES * 2 + STEPS * (3 + 1 + 2 * 4));
}

Test(attention_stream, the_vector_tiles_size_the_vector_calls)
{
    // Each of the two vector cores has 16 heads.
    cr_assert_eq(count_calls(plain, "", "asc_float2bfloat16_rn"), STEPS * 2 * 2);
    cr_assert_eq(count_calls(plain, "v1_tile=[8,32]", "asc_float2bfloat16_rn"), STEPS * 2 * 2 * 4);
    cr_assert_eq(count_calls(plain, "", "asc_div"), ENTRIES * 2 * 8);
    cr_assert_eq(count_calls(plain, "v2_tile=[8,32]", "asc_div"), ENTRIES * 2 * 2 * 16);
}

Test(attention_stream, manual_unroll_gathers_blocks_in_v0_tiles_and_takes_them_in_one_step)
{
    // The stores of Q, of two blocks of K and V, and of P.
    const char *store = "asc_copy_ub2gm_align";
    cr_assert_eq(count_calls(gathering, "", store), ENTRIES * (9 + 2 * 4 * (9 + 8) + 2 * 4));
    cr_assert_eq(count_calls(gathering, "v0_tile=[64,256]", store), ENTRIES * (3 + 2 * 2 * (3 + 2) + 2 * 4));

    const char *reduction = "asc_repeat_reduce_sum"; // once a step on each vector core
    cr_assert_eq(count_calls(gathering, "lengths=[896] kv_splits=1", reduction), 2 * 3); // 4 + 2 + 1 blocks
    cr_assert_eq(count_calls(gathering, "lengths=[896] kv_splits=1 unroll=2", reduction), 2 * 4);
}

Test(attention_stream, batch_loop_never_merges)
{
    const char *shape = "heads=16 lengths=[1024,1024] block_size=1024 kv_splits=1 v1_tile=[8,1024]";
    g_autofree char *in_one = g_strconcat(shape, " variant=batch_loop", NULL);
    cr_assert_eq(count_calls("paged_attention", in_one, "asc_exp"), 2 * 2);
    // Two steps, and two factors to merge them.
    cr_assert_eq(count_calls("paged_attention", shape, "asc_exp"), 2 * 2 * (2 + 2));
}

static double task_us(const char *name, const char *settings)
{
    g_autoptr(aicsim_result) result = run_with(name, settings, AICSIM_TIMING_ONLY);
    return aicsim_result_task_us(result);
}

Test(attention_stream, immediate_saves_the_reads_of_the_table)
{
    const char *name = "paged_attention/dynamic_pa_low_lantency_imm_scalar";
    cr_assert_lt(task_us(name, ""), task_us(name, "variant=standard"));
}

Test(attention_stream, one_long_entry_is_shared_out_among_the_cores)
{
    cr_assert_lt(task_us("paged_attention", "heads=16 lengths=[8192]"),
                 0.25 * task_us("paged_attention", "heads=16 lengths=[8192] kv_splits=1"));
}

// The mmads that the cube core issues before it first waits for a vector core.
static int mmads_ahead(const char *unroll)
{
    g_autofree char *settings = g_strconcat("lengths=[1024] cores=1 ", unroll, NULL);
    g_autoptr(aicsim_result) result = run_with(plain, settings, AICSIM_TIMING_ONLY | AICSIM_KEEP_TIMELINE);
    const aicsim_timeline *timeline = aicsim_result_timeline(result);
    const aicsim_timeline_info *info = aicsim_timeline_get_info(timeline);
    uint32_t first_wait = UINT32_MAX;
    int mmads = 0;
    for (uint32_t number = 0; number < info->event_count; number++) { // lane S comes first
        aicsim_timeline_event event = aicsim_timeline_get_event(timeline, number);
        const aicsim_timeline_call *call = info->calls[event.call];
        if (info->cores[event.core]->is_cube && call->role == AICSIM_ROLE_CROSS_WAIT) {
            first_wait = MIN(first_wait, event.sequence);
        }
        mmads += g_str_equal(call->name, "asc_mmad") && event.sequence < first_wait;
    }
    return mmads;
}

Test(attention_stream, unroll_is_how_far_the_scores_run_ahead)
{
    cr_assert_eq(mmads_ahead("unroll=1"), 2 * 9);
    cr_assert_eq(mmads_ahead("unroll=4"), 5 * 9);
}

Test(attention_stream, the_cube_and_both_vector_cores_work_at_the_same_time)
{
    g_autoptr(aicsim_result) result = run_with("paged_attention/dynamic_pa_high_throughput_dview_large",
                                               "lengths=[4096] cores=1", AICSIM_TIMING_ONLY | AICSIM_KEEP_TIMELINE);
    for (const char *const *core = WORDS("aiv(0)", "aiv(1)"); *core; core++) {
        double busy = overlap_cycles(result, *core, AICSIM_LANE_V, *core, AICSIM_LANE_V);
        cr_assert_gt(overlap_cycles(result, "aic(0)", AICSIM_LANE_M, *core, AICSIM_LANE_V), 0.5 * busy);
    }
}
