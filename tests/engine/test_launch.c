// Which cores run, what they see, and the order in which their instructions take effect.
#include "tests/engine/kernels.h"

#include <criterion/criterion.h>
#include <math.h>

Test(launch, more_blocks_than_cores_each_run_once)
{
    g_autoptr(aicsim_result) result =
        run_body("__vector__", 200, "y[block_idx] += asc_get_block_idx() * 1000 + block_num;", AICSIM_NO_CHECK);
    const int32_t *y = words_of(result);
    for (int i = 0; i < TENSOR_WORDS; i++) {
        cr_assert_eq(y[i], i < 200 ? i * 1000 + 200 : 0, "word %d", i);
    }
}

Test(launch, a_mixed_block_has_one_cube_and_two_vector_cores)
{
    g_autoptr(aicsim_result) result = run_body("__mix__(1, 2)", 24,
                                               "int slot = ASCEND_IS_AIC ? 0 : 1 + asc_get_sub_block_id();\n"
                                               "y[asc_get_block_idx() * 3 + slot] += 10 * asc_get_sub_block_num() + 1;",
                                               AICSIM_NO_CHECK);
    const int32_t *y = words_of(result);
    for (int i = 0; i < TENSOR_WORDS; i++) {
        int of_its_core = i % 3 == 0 ? 11 : 21;
        cr_assert_eq(y[i], i < 72 ? of_its_core : 0, "word %d", i);
    }
}

// The store is issued first, but its wait holds it until the load's flag is set.
Test(launch, an_instruction_behind_a_wait_takes_effect_after_the_set)
{
    g_autoptr(aicsim_result) result = run_body("__vector__", 1,
                                               "__ubuf__ int32_t a[8];\n"
                                               "asc_init();\n"
                                               "asc_sync_wait(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);\n"
                                               "asc_copy_ub2gm(y, a, 32);\n"
                                               "asc_copy_gm2ub(a, x, 32);\n"
                                               "asc_sync_notify(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);",
                                               0);
    cr_assert_eq(words_of(result)[7], 7);
    g_autoptr(cJSON) report = report_of(result);
    assert_clean(report);
}

Test(launch, each_core_has_its_own_ub_across_pauses)
{
    g_autoptr(aicsim_result) result = run_body("__vector__", 8,
                                               "__ubuf__ int32_t a[1000];\n"
                                               "for (int i = 0; i < 1000; i++) a[i] = block_idx + i;\n"
                                               "asc_sync();\n"
                                               "int sum = 0;\n"
                                               "for (int i = 0; i < 1000; i++) sum += a[i];\n"
                                               "y[block_idx * 16] = sum;",
                                               AICSIM_NO_CHECK);
    for (int block = 0; block < 8; block++) {
        cr_assert_eq(words_of(result)[block * 16], 499500 + 1000 * block);
    }
}

// Block 0 is slow, so the others would read a zero if the barrier let them through.
Test(launch, a_cross_core_barrier_holds_every_core)
{
    g_autoptr(aicsim_result) result = run_body("__mix__(0, 1)", 4,
                                               "__ubuf__ int32_t a[8];\n"
                                               "asc_init();\n"
                                               "asc_set_ffts_base_addr(0);\n"
                                               "if (block_idx == 0) {\n"
                                               "  for (int i = 0; i < 1000; i++) aicsim_scalar_cycles(100);\n"
                                               "  asc_copy_gm2ub_sync(a, x, 32);\n"
                                               "  asc_copy_ub2gm(y, a, 32);\n"
                                               "}\n"
                                               "asc_sync_inter_arrive(PIPE_MTE3, 3);\n"
                                               "asc_sync_inter_wait(PIPE_S, 3);\n"
                                               "asc_copy_gm2ub_sync(a, y, 32);\n"
                                               "asc_copy_ub2gm_sync(y + 32 * (block_idx + 1), a, 32);",
                                               0);
    for (int block = 0; block < 4; block++) {
        cr_assert_eq(words_of(result)[32 * (block + 1)], 7);
    }
    g_autoptr(cJSON) report = report_of(result);
    assert_clean(report);
    cr_assert_geq(json_number_at(report, "cycles"), 100000);
}

// 37,000 cycles at 1850 MHz are 20 us, and the counter ticks at 50 MHz.
Test(launch, the_system_counter_follows_simulated_time)
{
    g_autoptr(aicsim_result) result = run_body("__vector__", 1,
                                               "int64_t start = asc_get_system_cycle();\n"
                                               "aicsim_scalar_cycles(37000);\n"
                                               "y[0] = asc_get_system_cycle() - start;",
                                               AICSIM_NO_CHECK);
    cr_assert(words_of(result)[0] == 1000 || words_of(result)[0] == 1001, "%d ticks", words_of(result)[0]);
}

static const char branches_on_a_copy[] = "__ubuf__ int32_t a[8];\n"
                                         "asc_copy_gm2ub_sync(a, x, 32);\n"
                                         "for (int i = 0; i < a[0]; i++) aicsim_scalar_cycles(1000);";

Test(timing_only, starts_again_when_the_scalar_code_reads_a_skipped_byte)
{
    g_autofree char *path = write_body("__vector__", 2, branches_on_a_copy);
    g_autoptr(cJSON) full = report_of_case(path, NULL, 0);
    g_autoptr(cJSON) timed = report_of_case(path, NULL, AICSIM_TIMING_ONLY);
    cr_assert(cJSON_IsTrue(json_at(timed, "restarted_with_values")));
    cr_assert_geq(json_number_at(timed, "cycles"), 7000);
    cr_assert_eq(json_number_at(timed, "cycles"), json_number_at(full, "cycles"));
}

Test(timing_only, the_scalar_code_can_read_inputs)
{
    g_autoptr(aicsim_result) result =
        run_body("__vector__", 1, "for (int i = 0; i < x[9]; i++) aicsim_scalar_cycles(100000);", AICSIM_TIMING_ONLY);
    g_autoptr(cJSON) report = report_of(result);
    cr_assert_null(json_at(report, "restarted_with_values"));
    cr_assert_eq(floor(json_number_at(report, "cycles") / 100000), 7);
    cr_assert_null(aicsim_result_output(result, "y", NULL));
}

Test(warm_l2, the_earlier_launch_leaves_nothing_but_the_cache)
{
    g_autofree char *path = write_body("__vector__", 1,
                                       "static int launches;\n"
                                       "__ubuf__ int32_t a[256];\n"
                                       "asc_copy_gm2ub_sync(a, x, 1024);\n"
                                       "y[0] += ++launches + a[0];");
    g_autoptr(aicsim_result) cold = run_case(path, NULL, AICSIM_NO_CHECK);
    g_autoptr(aicsim_result) warm = run_case(path, NULL, AICSIM_NO_CHECK | AICSIM_WARM_L2);
    cr_assert_eq(words_of(warm)[0], 8);
    cr_assert_lt(aicsim_result_task_us(warm), aicsim_result_task_us(cold));
}

// The first core's stack is mapped right below the kernel's own variables, which must not pass for part of it.
Test(launch, block_idx_is_still_the_cores_own_after_other_cores_have_run)
{
    g_autoptr(cJSON) report = report_of_kernel("#include \"c_api/asc_simd.h\"\n"
                                               "__global__ __vector__ void k(void) {\n"
                                               "    for (int i = 0; i < 2000; i++) {\n"
                                               "        asc_sync();\n"
                                               "        assert(block_idx == asc_get_block_idx());\n"
                                               "    }\n"
                                               "}\n",
                                               "'blocks': 48, 'args': []", 0);
    assert_clean(report);
}
