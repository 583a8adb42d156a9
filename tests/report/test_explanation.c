// The figures of "explain", against sums that can be done by hand.
#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <math.h>

#define SPLIT_MATMUL WORDS("m=256", "n=256", "k=2048", "split_k=true")

static const double ROUNDING_US = 1e-6;

static double sum_of(const cJSON *members, const char *key)
{
    double sum = 0;
    for (const cJSON *member = members->child; member; member = member->next) {
        sum += key ? json_number_at(member, key) : member->valuedouble;
    }
    return sum;
}

static const cJSON *entry_at_line(const cJSON *list, int line)
{
    for (const cJSON *entry = list->child; entry; entry = entry->next) {
        if (json_at(entry, "line") && json_number_at(entry, "line") == line) {
            return entry;
        }
    }
    cr_assert_fail("nothing is listed for line %d", line);
    return NULL;
}

static void assert_times_add_up(const cJSON *report)
{
    const cJSON *path = json_at(report, "explain.critical_path");
    double total_us = json_number_at(path, "total_us");
    cr_assert_gt(total_us, 0);
    cr_assert_float_eq(sum_of(json_at(path, "by_pipe"), NULL), total_us, ROUNDING_US);
    cr_assert_float_eq(sum_of(json_at(path, "by_line"), "us"), total_us, ROUNDING_US);
    cr_assert_float_eq(json_number_at(path, "launch_us") + total_us, json_number_at(report, "task_us"), ROUNDING_US);

    for (const cJSON *pipe = json_at(report, "explain.pipes")->child; pipe; pipe = pipe->next) {
        bool is_cube = g_str_has_prefix(pipe->string, "aic");
        double core_us =
            json_number_at(report, is_cube ? "explain.balance.aic.mean_us" : "explain.balance.aiv.mean_us");
        double waiting_us = json_number_at(pipe, "waiting_us");
        cr_assert_float_eq(json_number_at(pipe, "busy_us") + waiting_us + json_number_at(pipe, "idle_us"), core_us,
                           ROUNDING_US, "%s", pipe->string);
        cr_assert_float_eq(sum_of(json_at(pipe, "waits"), "us"), waiting_us, 0.001 * core_us, "%s: %f and %f",
                           pipe->string, sum_of(json_at(pipe, "waits"), "us"), waiting_us);
    }
}

Test(explanation, the_parts_of_the_time_add_up)
{
    const char *const *habits[] = {WORDS("slots=2"), WORDS("slots=1"), WORDS("barriers=1"), WORDS("repeats=8"),
                                   WORDS("blocks=100", "tiles=3", "n=2000000")};
    for (size_t i = 0; i < G_N_ELEMENTS(habits); i++) {
        g_autoptr(cJSON) report = report_of_stream(habits[i]);
        assert_times_add_up(report);
    }
    g_autoptr(cJSON) mixed = report_of_case("matmul", SPLIT_MATMUL, AICSIM_TIMING_ONLY);
    assert_times_add_up(mixed);
}

// Nothing overlaps, so all that a pipe does is on the path.
Test(explanation, a_serial_kernel_has_all_its_work_on_the_critical_path)
{
    g_autoptr(cJSON) report = report_of_stream(WORDS("blocks=1", "slots=1"));
    const cJSON *by_line = json_at(report, "explain.critical_path.by_line");
    const struct {
        int line;
        const char *busy;
    } parts[] = {{LOAD_LINE, "pipes_us.aiv_mte2_time"}, {STORE_LINE, "pipes_us.aiv_mte3_time"}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        double busy_us = json_number_at(report, parts[i].busy);
        cr_assert_float_eq(json_number_at(entry_at_line(by_line, parts[i].line), "us"), busy_us, 0.01 * busy_us);
    }
    cr_assert_str_eq(json_text_at(entry_at_line(by_line, ADD_LINE), "call"), "asc_add");
    assert_contains(json_text_at(entry_at_line(by_line, LOAD_LINE), "source"), "asc_copy_gm2ub_align(from");
}

Test(explanation, a_wait_names_its_flag_and_the_line_that_sets_it)
{
    g_autoptr(cJSON) report = report_of_stream(WORDS("slots=1"));
    const cJSON *wait = entry_at_line(json_at(report, "explain.pipes.aiv_vec.waits"), AWAIT_LOAD_LINE);
    cr_assert_str_eq(json_text_at(wait, "for"), "a flag from PIPE_MTE2");
    cr_assert_eq(json_number_at(wait, "set_at.line"), LOADED_LINE);
    cr_assert_eq(json_number_at(wait, "count"), STREAM_BLOCKS * STREAM_TILES);
}

Test(explanation, time_inside_the_library_names_both_lines)
{
    g_autoptr(cJSON) report = report_of_case("matmul", WORDS("m=16", "n=4096", "k=4096"), AICSIM_TIMING_ONLY);
    const cJSON *line = json_at(report, "explain.critical_path.by_line.0");
    cr_assert_str_eq(json_text_at(line, "file"), "matmul.c");
    assert_contains(json_text_at(line, "call"), "asc_copy_gm2l1");
    assert_contains(json_text_at(line, "library.file"), "lib/");
    assert_contains(json_text_at(line, "library.source"), "asc_copy_gm2l1");
}

// The blocks go round the same 8 tiles four times, so a quarter of their loads come from HBM.
Test(explanation, traffic_and_the_hit_rate_count_every_byte)
{
    g_autoptr(cJSON) report = report_of_stream(WORDS("wrap=8"));
    double bytes = STREAM_BLOCKS * STREAM_TILES * STREAM_TILE_BYTES;
    cr_assert_eq(json_number_at(report, "explain.traffic.GM_to_UB.bytes"), bytes);
    cr_assert_eq(json_number_at(report, "explain.traffic.UB_to_GM.bytes"), bytes);
    cr_assert_eq(json_number_at(report, "explain.traffic.HBM_read.bytes"), bytes / 4);
    cr_assert_eq(json_number_at(report, "explain.l2_hit_rate"), 0.75);
    cr_assert_float_eq(json_number_at(report, "explain.traffic.GM_to_UB.gb_per_s"),
                       bytes / 1e9 / (json_number_at(report, "task_us") * 1e-6), 1e-6);
}

// Each of the 24 cubes does 4096 multiply-adds a cycle, at 1850 MHz.
Test(explanation, the_roofline_of_a_product_is_the_cubes_peak)
{
    g_autoptr(cJSON) report = report_of_case("matmul", WORDS("m=2048", "n=2048", "k=2048"), AICSIM_TIMING_ONLY);
    const cJSON *roofline = json_at(report, "explain.roofline");
    double products = pow(2048, 3);
    double bound_us = products / 4096 / 24 / 1850;
    cr_assert_str_eq(json_text_at(roofline, "roof"), "cube");
    cr_assert_eq(json_number_at(roofline, "flops"), 2 * products);
    cr_assert_float_eq(json_number_at(roofline, "bound_us"), bound_us, ROUNDING_US);
    cr_assert_float_eq(json_number_at(roofline, "reached"), bound_us / json_number_at(report, "task_us"), 1e-6);
}

Test(explanation, balance_shows_the_core_with_five_times_the_work)
{
    g_autoptr(cJSON) report = report_of_stream(WORDS("extra=64", "n=1000000"));
    const cJSON *balance = json_at(report, "explain.balance.aiv");
    cr_assert_float_eq(json_number_at(balance, "max_us") / json_number_at(balance, "min_us"), 5, 0.5);
    cr_assert_str_eq(json_text_at(report, "explain.critical_path.core"), "aiv(0)");
}
