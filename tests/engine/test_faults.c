// What ends a launch even without the checker.
#include "tests/engine/kernels.h"

#include <criterion/criterion.h>
#include <math.h>

Test(bounds, a_tensor_ends_where_its_shape_does)
{
    assert_fault("__vector__", 1, "__ubuf__ int32_t a[512];\nasc_copy_gm2ub(a, x + 16, 1024);", "bounds", 2,
                 "64 bytes past its end");
    assert_fault("__vector__", 1, "y[-1] = 0;", "bounds", 1, "4 bytes before its start");
}

Test(bounds, an_array_does_not_run_into_the_next)
{
    assert_fault("__vector__", 1,
                 "__ubuf__ int32_t a[64], b[64];\nasc_copy_gm2ub(b, x, 32);\nasc_copy_gm2ub(a + 64, x, 32);", "bounds",
                 3, "of a in UB");
}

Test(bounds, a_pointer_of_another_memory_is_named)
{
    assert_fault("__vector__", 1, "asc_copy_gm2ub((__ubuf__ int32_t *)y, x, 32);", "bounds", 1, "points to y in GM");
}

Test(capacity, the_budget_is_itemised)
{
    assert_fault("__vector__", 1, "__ubuf__ float a[40000];\n__ubuf__ float b[10000];\nasc_add(b, a, a, 8);",
                 "capacity", 2, "a 160000 + b 40000 = 200000 bytes, 196608 available");
}

Test(operands, alignment_and_range)
{
    assert_fault("__vector__", 1, "__ubuf__ float a[64];\nasc_add(a + 1, a + 32, a + 32, 8);", "alignment", 2, "32");
    assert_fault("__vector__", 1, "__ubuf__ float a[32768];\nasc_add(a, a, a, 300, 1, 1, 1, 8, 8, 8);", "range", 2,
                 "44");
}

Test(operands, a_scalar_access_is_aligned_to_its_type)
{
    assert_fault("__vector__", 1, "y[0] = *(__gm__ int32_t *)((__gm__ char *)x + 2 + block_idx);", "alignment", 1,
                 "2 past a multiple of its 4 bytes");
}

Test(flags, set_twice)
{
    assert_fault("__vector__", 1,
                 "asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID1);\nasc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID1);",
                 "flag", 2, "set twice");
}

Test(flags, a_counter_holds_fifteen)
{
    assert_fault("__mix__(1, 2)", 1,
                 "if ASCEND_IS_AIC for (int i = 0; i < 16; i++) asc_sync_block_arrive(PIPE_FIX, 0);", "flag", 1,
                 "overflows");
}

Test(flags, left_set_is_a_warning)
{
    g_autoptr(aicsim_result) result =
        run_body("__vector__", 3, "asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID1);", AICSIM_NO_CHECK);
    g_autoptr(cJSON) report = report_of(result);
    cr_assert_str_eq(json_text_at(report, "status"), "ok");
    cr_assert_str_eq(json_text_at(report, "findings.0.severity"), "warning");
    cr_assert_eq(json_number_at(report, "findings.0.count"), 3);
}

Test(deadlock, lists_every_stuck_wait_and_has_no_time)
{
    g_autoptr(aicsim_result) result = run_body("__vector__", 2,
                                               "asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);\n"
                                               "asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);\n"
                                               "asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);",
                                               AICSIM_KEEP_TIMELINE);
    g_autoptr(cJSON) report = report_of(result);
    cr_assert_str_eq(json_text_at(report, "findings.0.kind"), "deadlock");
    cr_assert_eq(json_number_at(report, "findings.0.locations.0.line"), FIRST_BODY_LINE);
    cr_assert_eq(json_number_at(report, "findings.0.locations.1.line"), FIRST_BODY_LINE + 2);
    cr_assert_null(json_at(report, "task_us"));
    cr_assert(isnan(aicsim_result_task_us(result)));
    cr_assert_not_null(aicsim_result_timeline(result));
}

Test(deadlock, a_full_queue_keeps_the_set_from_being_issued)
{
    assert_fault("__vector__", 1,
                 "__ubuf__ float a[8];\nasc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);\n"
                 "for (int i = 0; i < 100; i++) asc_add(a, a, a, 8);\nasc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0);",
                 "deadlock", 2, "full queue of PIPE_V");
}

Test(deadlock, names_the_core_that_never_arrived)
{
    assert_fault("__mix__(0, 1)", 3,
                 "if (block_idx == 2) return;\nasc_sync_inter_arrive(PIPE_MTE3, 0);\nasc_sync_inter_wait(PIPE_S, 0);",
                 "deadlock", 3, "aiv(2)");
}

static void assert_fix(const char *kind, const char *body, const char *text)
{
    g_autoptr(aicsim_result) result = run_body(kind, 1, body, AICSIM_NO_CHECK);
    g_autoptr(cJSON) report = report_of(result);
    const char *fix = json_text_at(finding_of_kind(report, "deadlock"), "fix");
    cr_assert(g_str_has_prefix(fix, text), "%s", fix);
}

Test(deadlock, points_to_a_set_that_is_one_slip_away)
{
#define SET "asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0);\n"
    const char *likely = "line 4 sets PIPE_MTE2 to PIPE_V, id 0, which no wait has taken";
    assert_fix("__vector__", SET "asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID1);", likely);
    assert_fix("__vector__", SET "asc_sync_wait(PIPE_V, PIPE_MTE2, EVENT_ID0);", likely);
    assert_fix("__vector__", SET "asc_sync_wait(PIPE_MTE3, PIPE_V, EVENT_ID0);", likely);
    assert_fix("__vector__", SET "asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);",
               "add asc_sync_notify(PIPE_V, PIPE_MTE3");
    assert_fix("__mix__(1, 2)",
               "if ASCEND_IS_AIC { asc_sync_block_arrive(PIPE_FIX, 3); }\nelse { asc_sync_block_wait(PIPE_S, 2); }",
               "line 4 raises flag 3, which no wait has taken");
}

Test(unsupported, a_call_of_the_other_core)
{
    assert_fault("__cube__", 1, "__ubuf__ float a[8];\nasc_add(a, a, a, 8);", "unsupported", 2, "needs a vector core");
}

Test(crash, a_wild_store_is_caught_before_it_lands)
{
    assert_fault("__vector__", 1, "*(volatile int *)(long)(x[0] - 7) = 1;", "crash", 1, "null pointer");
}

Test(crash, a_failed_assertion)
{
    assert_fault("__vector__", 1, "assert(x[0] == 8);", "crash", 1, "x[0] == 8");
}
