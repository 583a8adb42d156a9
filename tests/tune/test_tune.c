#include "tests/tune/studies.h"

#include <criterion/criterion.h>
#include <string.h>

static void assert_finds_the_valley(const cJSON *study)
{
    cr_assert_eq(json_number_at(study, "rows.0.params.a"), 23);
    cr_assert_eq(json_number_at(study, "rows.0.params.b"), 9);
    cr_assert_eq(json_number_at(study, "rows.0.params.habit"), 0);
    cr_assert(cJSON_IsTrue(json_at(study, "rows.0.rechecked")));
}

Test(tune, finds_the_best_of_a_thousand_points_in_a_tenth_of_the_runs)
{
    g_autoptr(cJSON) study = json_of_command(NULL, 0, WORDS("tune", VALLEY, "--max-runs", "100"));
    assert_finds_the_valley(study);
    cr_assert_eq(json_number_at(study, "points"), 1024);
    cr_assert_leq(json_number_at(study, "runs"), 100);
    cr_assert(json_number_at(study, "unfit") > 0 && json_number_at(study, "outclassed") > 0);
}

// Every other point has at least twice the passes of the best, so nothing runs once that is found.
Test(tune, estimates_lead_the_search_and_end_it)
{
    g_autoptr(cJSON) study = json_of_command(
        NULL, 0, WORDS("tune", VALLEY, "--set", "estimates=1", "--vary", "a=18:27", "--vary", "b=5:12"));
    assert_finds_the_valley(study);
    g_autoptr(cJSON) unguided =
        json_of_command(NULL, 0, WORDS("tune", VALLEY, "--vary", "a=18:27", "--vary", "b=5:12"));
    cr_assert_lt(json_number_at(study, "runs"), json_number_at(unguided, "runs") / 2);
}

Test(tune, goes_on_when_its_best_points_prove_wrong)
{
    g_autoptr(cJSON) study =
        json_of_command(NULL, 0, WORDS("tune", VALLEY, "--vary", "habit=0,1", "--vary", "a=20:25", "--vary", "b=7:10"));
    assert_finds_the_valley(study);
}

Test(tune, keeps_to_its_budget_and_does_not_depend_on_the_number_of_processes)
{
    g_autoptr(cJSON) one = json_of_command(NULL, 0, WORDS("tune", VALLEY, "--max-runs", "15", "-j", "1"));
    g_autoptr(cJSON) three = json_of_command(NULL, 0, WORDS("tune", VALLEY, "--max-runs", "15", "-j", "3"));
    cr_assert_eq(json_number_at(one, "runs"), 15);
    assert_same_rows(three, one);
    g_autoptr(cJSON) hurried = json_of_command(NULL, 0, WORDS("tune", VALLEY, "--max-seconds", "0.000001"));
    cr_assert_eq(json_number_at(hurried, "runs"), 1);
    cr_assert(cJSON_IsTrue(json_at(hurried, "rows.0.rechecked")));
}

Test(tune, a_case_that_is_refused_at_every_point_is_not_searched)
{
    g_autoptr(cJSON) refusal = json_of_command(NULL, 2, WORDS("tune", VALLEY, "--set", "habit=5"));
    assert_contains(json_text_at(refusal, "message"), "this does not fit");
    g_autoptr(cJSON) study = json_of_command(NULL, 0, WORDS("tune", VALLEY, "--set", "b=37", "--vary", "a=3,4"));
    cr_assert_eq(json_number_at(study, "rows.0.params.a"), 3);
}

Test(tune, shards_of_a_tune_merge)
{
    g_autofree char *folder = scratch_folder();
    const char *const shards[][2] = {{"1/2", "a"}, {"2/2", "b"}};
    for (size_t i = 0; i < G_N_ELEMENTS(shards); i++) {
        cJSON_Delete(json_of_command(folder, 0,
                                     WORDS("tune", VALLEY, "--vary", "a=18:27", "--vary", "b=5:12", "--shard",
                                           shards[i][0], "--out", shards[i][1])));
    }
    g_autoptr(cJSON) study = json_of_command(folder, 0, WORDS("merge", "a", "b"));
    assert_finds_the_valley(study);
}

static double time_with_params(const char *name, const cJSON *params)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const cJSON *param = params->child; param; param = param->next) {
        g_autofree char *value = cJSON_PrintUnformatted(param);
        g_autofree char *setting = g_strconcat(param->string, "=", value, NULL);
        g_strv_builder_add(builder, setting);
    }
    g_auto(GStrv) settings = g_strv_builder_end(builder);
    g_autoptr(cJSON) report = report_of_case(name, (const char *const *)settings, AICSIM_TIMING_ONLY);
    return json_number_at(report, "task_us");
}

Test(tune, every_bundled_operator_has_a_space_and_its_rows_reproduce)
{
    const char *const operators[][2] = {{"elementwise", "elements=100000"},
                                        {"matmul", "k=128"},
                                        {"concat", "shapes=[[64,100],[64,60]]"},
                                        {"paged_attention", "lengths=[200]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        const char *name = operators[i][0];
        g_autoptr(cJSON) study = json_of_command(
            NULL, 0, WORDS("tune", name, "--set", operators[i][1], "--max-runs", "5", "--leaders", "1"));
        g_autoptr(cJSON) start = report_of_case(name, WORDS(operators[i][1]), AICSIM_TIMING_ONLY);
        cr_assert_eq(json_number_at(study, "default_us"), json_number_at(start, "task_us"), "%s", name);
        cr_assert_gt(row_count(study), 1, "%s", name);
        for (const cJSON *row = json_at(study, "rows.0"); row && json_at(row, "task_us"); row = row->next) {
            cr_assert_eq(time_with_params(name, json_at(row, "params")), json_number_at(row, "task_us"), "%s", name);
        }
    }
}

Test(tune, the_manual_takes_a_kernel_from_slow_to_fast)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_geq(follow_manual("docs/tuning.md", folder), 6);
}

// Each block loads 16 tiles of `row_bytes`, so a quarter of the width is a quarter of the 2 * 16 * 16 KiB.
Test(tune, says_why_the_winner_wins)
{
    static const char stream[] = SOURCE_ROOT "/tests/report/stream/case.json";
    g_autoptr(command_output) output =
        run_command(NULL, WORDS("tune", stream, "--vary", "row_bytes=4096,8192,16384", "-j", "1"));
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(blanks, output->out, -1, 0, " ", 0, NULL);
    assert_contains(text, "Why against the case's own: on the critical path, PIPE_MTE");
    assert_contains(text, "GM→UB traffic falls by 75%");
    assert_contains(text, "against the runner-up: on the critical path, PIPE_MTE");
    assert_contains(text, "GM→UB traffic falls by 50%");
}
