// The fit, on a made-up card whose constants are known.
#include "tests/calibrate/study.h"

static const char card[] =
    "{\"format\": 1, \"extends\": \"Ascend910B1\", \"origin\": \"measured\", \"source\": \"a test\", "
    "\"timing\": {\"read_latency_cycles\": 300, \"fixpipe_latency_cycles\": 400, "
    "\"launch_per_core_us\": 0.12}}";

// Writes rows.csv with the card's times.
static char *measure_card(void)
{
    char *folder = scratch_folder();
    g_free(write_file(folder, "card.json", card));
    static const char *const ops[] = {"copy", "nd2nz", "fixpipe"};
    g_autoptr(GString) csv = g_string_new("workload,case,params,l2,task_us\n");
    for (int i = 0; i < 12; i++) {
        g_string_append_printf(csv, "%s,silicon/probe,op=%s cores=%d count=%d bytes=4096,warm,1\n", ops[i % 3],
                               ops[i % 3], i / 3 % 2 ? 16 : 1, i / 6 ? 40 : 2);
    }
    g_free(write_file(folder, "rows.csv", csv->str));
    g_autoptr(cJSON) times = study_report(folder, WORDS("accuracy", "rows.csv", "--chip", "card.json", "--json"));
    for (const cJSON *row = json_at(times, "rows.0"); row; row = row->next) {
        g_autofree char *cell = g_strdup_printf(",%f\n", json_number_at(row, "times.task_us.predicted"));
        g_string_replace(csv, ",1\n", cell, 1);
    }
    g_free(write_file(folder, "rows.csv", csv->str));
    return folder;
}

Test(fit, finds_a_cards_constants_and_leaves_the_rest_alone)
{
    g_autofree char *folder = measure_card();
    g_autoptr(cJSON) report = study_report(folder, WORDS("calibrate", "rows.csv", "--json"));
    cr_expect_gt(json_number_at(report, "before.task.mean_error"), 0.1);
    cr_expect_lt(json_number_at(report, "totals.task.worst_error"), 0.02);
    cr_expect_float_eq(json_number_at(report, "constants.read_latency_cycles.after"), 300, 6);
    cr_expect_float_eq(json_number_at(report, "constants.fixpipe_latency_cycles.after"), 400, 8);
    cr_expect_float_eq(json_number_at(report, "constants.launch_per_core_us.after"), 0.12, 0.006);

    // No row is cold, and none runs on a vector core.
    static const char *const unseen[] = {"launch_cold_us", "hbm_latency_ns", "vector_requests"};
    for (size_t i = 0; i < G_N_ELEMENTS(unseen); i++) {
        const cJSON *constant = json_at(json_at(report, "constants"), unseen[i]);
        cr_expect(cJSON_IsFalse(json_at(constant, "determined")), "%s", unseen[i]);
        cr_expect_eq(json_number_at(constant, "after"), json_number_at(constant, "before"), "%s", unseen[i]);
    }
    cr_expect_null(json_at(report, "constants.flag_cycles"));

    // The two kinds of load stand in for each other, but nothing else knows the latency of fixpipe.
    cr_expect_lt(json_number_at(report, "leave_one_out.workloads.copy.task.mean_error"), 0.03);
    cr_expect_gt(json_number_at(report, "leave_one_out.workloads.fixpipe.task.worst_error"), 0.15);

    g_autoptr(cJSON) again = study_report(folder, WORDS("accuracy", "rows.csv", "--chip", "calibrated.json", "--json"));
    cr_expect(cJSON_Compare(json_at(again, "totals"), json_at(report, "totals"), true));
    g_autofree char *text = read_file(folder, "calibrated.json");
    g_autoptr(cJSON) profile = cJSON_Parse(text);
    cr_expect_eq(json_number_at(profile, "accuracy.mean_error"), json_number_at(report, "totals.task.mean_error"));
}

Test(fit, never_sees_a_row_that_is_held_out_and_states_its_error)
{
    g_autofree char *folder = measure_card();
    g_autofree char *rows = read_file(folder, "rows.csv");
    g_autoptr(GString) csv = g_string_new(rows);
    g_string_replace(csv, "task_us\n", "task_us,held_out,kernel_kind,sweep\n", 1);
    // Two launches that take under 10 us, of which the longer is said to be half as long.
    g_string_append(csv, "odd,silicon/probe,op=copy count=1,warm,2000,yes,transfer,s\n"
                         "odd,silicon/probe,op=copy count=4,warm,1000,yes,transfer,s\n");
    g_free(write_file(folder, "rows.csv", csv->str));
    g_autoptr(cJSON) report = study_report(folder, WORDS("calibrate", "rows.csv", "--json"));
    cr_expect_lt(json_number_at(report, "fitted.totals.task.worst_error"), 0.02);
    cr_expect_eq(json_number_at(report, "held_out.totals.regret.mean_error"), 1);
    cr_expect_eq(json_number_at(report, "held_out.totals.ranking.right"), 0);
    g_autofree char *text = read_file(folder, "calibrated.json");
    g_autoptr(cJSON) profile = cJSON_Parse(text);
    cr_expect_gt(json_number_at(profile, "accuracy.mean_error"), 0.99);
    cr_expect_gt(json_number_at(profile, "accuracy.transfer.mean_error"), 0.99);
}

Test(fit, gives_one_profile_at_any_thread_count_and_replaces_none_unasked)
{
    g_autofree char *folder = measure_card();
    g_autoptr(command_output) one = run_command(folder, WORDS("calibrate", "rows.csv", "--jobs", "1"));
    g_autoptr(command_output) refused = run_command(folder, WORDS("calibrate", "rows.csv"));
    g_autoptr(command_output) three =
        run_command(folder, WORDS("calibrate", "rows.csv", "--jobs", "3", "--out", "three.json"));
    cr_expect_eq(refused->status, 2);
    assert_contains(refused->err, "calibrated.json exists");
    assert_contains(one->out, "left alone: the data cannot determine it");
    g_autofree char *first = read_file(folder, "calibrated.json"), *second = read_file(folder, "three.json");
    cr_expect_str_eq(first, second);
}
