// The time of scalar code. Two runs differ only in the turns of a loop, whose price is added up from the profile.
#include "aicsim/platform.h"
#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

#define KERNELS "engine/scalar_time.cpp"

enum { FEW_TURNS = 100, MORE_TURNS = 1100 };

static double cost(const char *name)
{
    aicsim_platform *platform = aicsim_platform_open(NULL, NULL);
    double cycles = aicsim_platform_timing(platform, name);
    aicsim_platform_destroy(platform);
    cr_assert_gt(cycles, 0, "%s", name);
    return cycles;
}

// i++, i < turns, and the jump back.
static double loop_cycles(void)
{
    return 2 * cost("scalar_integer_cycles") + cost("scalar_branch_cycles");
}

static cJSON *report_of_turns(const char *entry, int turns, unsigned flags)
{
    uint32_t y[8] = {0};
    return LAUNCH_ENTRY(((entry_launch){KERNELS, entry, .flags = flags}), OUT(y), SCALAR(turns));
}

static double scalar_cycles(const cJSON *report)
{
    return json_number_at(report, "pipes_us.aiv_scalar_time") * json_number_at(report, "clock_mhz");
}

static void expect_turn(const char *entry, double expected_cycles)
{
    g_autoptr(cJSON) few = report_of_turns(entry, FEW_TURNS, AICSIM_NO_CHECK);
    g_autoptr(cJSON) more = report_of_turns(entry, MORE_TURNS, AICSIM_NO_CHECK);
    double turn_cycles = (scalar_cycles(more) - scalar_cycles(few)) / (MORE_TURNS - FEW_TURNS);
    cr_expect_float_eq(turn_cycles, expected_cycles, 1e-3, "%s: %g, not %g", entry, turn_cycles, expected_cycles);
}

Test(scalar_time, a_turn_costs_its_operations_accesses_and_calls)
{
    double issue_cycles = cost("issue_cycles");
    expect_turn("arithmetic", loop_cycles() + cost("scalar_multiply_cycles") + cost("scalar_divide_cycles"));
    expect_turn("calls", loop_cycles() + cost("scalar_multiply_cycles") + issue_cycles);
    // Of the three accesses, only the load from UB is written in the kernel's own code.
    expect_turn("accesses", loop_cycles() + cost("scalar_integer_cycles") + cost("scalar_memory_cycles") +
                                cost("scalar_gm_cycles") + cost("scalar_ub_cycles") + cost("scalar_ub_store_cycles"));
    // A wait, the copy and a set.
    expect_turn("queue", loop_cycles() + 2 * cost("queue_call_cycles") + cost("tensor_call_cycles") + 3 * issue_cycles);
}

Test(scalar_time, the_vendors_code_costs_its_steps_and_nothing_else)
{
    expect_turn("vendor_code", loop_cycles() + cost("matmul_mdl_step_cycles"));
}

Test(scalar_time, a_long_loop_is_one_instruction_at_its_own_line_in_every_mode)
{
    g_autoptr(cJSON) short_loop = report_of_turns("arithmetic", 2, 0);
    g_autoptr(cJSON) full = report_of_turns("arithmetic", 1000000, 0);
    g_autoptr(cJSON) timed = report_of_turns("arithmetic", 1000000, AICSIM_TIMING_ONLY | AICSIM_NO_CHECK);
    cr_expect_eq(json_number_at(full, "cycles"), json_number_at(timed, "cycles"));
    cr_expect_gt(json_number_at(full, "task_us"), 1000);
    cr_expect_eq(json_number_at(full, "instructions"), json_number_at(short_loop, "instructions") + 1);
    assert_contains(json_text_at(full, "explain.critical_path.by_line.0.source"), "the long loop");
}

Test(scalar_time, a_c_kernel_pays_for_its_queues_code_and_not_for_the_vendors)
{
    g_autofree char *path = write_case("#include \"lib/tpipe.h\"\n"
                                       "__global__ __vector__ void k(void) {\n"
                                       "    TPipe pipe; TQue tiles;\n"
                                       "    tpipe_init(&pipe);\n"
                                       "    tpipe_init_queue(&pipe, &tiles, TPOSITION_VECIN, \"tiles\", 1, 32);\n"
                                       "    for (int i = 0; i < 1000; i++) tque_free(&tiles, tque_alloc(&tiles));\n"
                                       "    tpipe_destroy(&pipe);\n"
                                       "}\n",
                                       "'blocks': 1");
    g_autofree char *folder = g_path_get_dirname(path);
    g_free(write_file(folder, "dear.json",
                      "{\"format\": 1, \"extends\": \"Ascend910B1\", \"timing\": {\"queue_call_cycles\": "
                      "{\"value\": 1000, \"origin\": \"assumed\", \"source\": \"a test\"}}}"));
    g_autoptr(command_output) run = run_command(folder, WORDS("run", "case.json", "--chip", "dear.json", "--json"));
    g_autoptr(cJSON) dear = cJSON_Parse(run->out);
    g_autoptr(cJSON) usual = report_of_case(path, NULL, 0);
    cr_assert_not_null(dear, "%s", run->err);
    cr_expect_eq(json_number_at(dear, "cycles"), json_number_at(usual, "cycles"));
    // Each of the two calls loads and stores the slot's state and its flag's, at the least.
    cr_expect_gt(scalar_cycles(usual) / 1000,
                 loop_cycles() + 2 * cost("issue_cycles") + 8 * cost("scalar_memory_cycles"));
}
