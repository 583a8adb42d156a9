// The predictions against the published measurements. A change that makes them worse fails here.
#include "tests/calibrate/study.h"

#include "sim/base/data.h"

#include <math.h>

// Lower these as the model improves. The task's figures come from the profile, which states them to users.
static const double busiest_pipe_mean = 0.042, all_pipes_mean = 0.067, least_ranked_share = 0.96, apart_worst = 0.10;
static const double mean_leeway = 0.001, worst_leeway = 0.005;

static cJSON *shipped_profile(void)
{
    g_autofree char *folder = data_path("chips/families");
    g_autofree char *text = read_file(folder, "timing-2201.json");
    return cJSON_Parse(text);
}

static void check_rows_scored_apart(const cJSON *report, int count)
{
    for (const cJSON *row = json_at(report, "rows.0"); row; row = row->next) {
        if (g_str_equal(json_text_at(row, "score"), "apart")) {
            cr_expect_leq(fabs(json_number_at(json_at(row, "times")->child, "error")), apart_worst, "%s",
                          json_text_at(row, "id"));
            count--;
        }
    }
    cr_expect_eq(count, 0);
}

Test(gate, the_published_measurements_are_matched_as_well_as_the_profile_says, .disabled = UNDER_SANITIZERS)
{
    g_autoptr(cJSON) report = study_report(NULL, WORDS("accuracy", "--json"));
    g_autoptr(cJSON) profile = shipped_profile();
    g_autofree char *totals = cJSON_Print(json_at(report, "totals"));
    double mean = json_number_at(report, "totals.task.mean_error");
    double worst = json_number_at(report, "totals.task.worst_error");
    cr_expect_eq(json_number_at(report, "totals.task.count"), 88);
    cr_expect(mean <= 0.035 && worst <= 0.15, "%s", totals);
    cr_expect(fabs(mean - json_number_at(profile, "accuracy.mean_error")) <= mean_leeway &&
                  fabs(worst - json_number_at(profile, "accuracy.worst_error")) <= worst_leeway,
              "the profile states another error; docs/timing.md says how to fit it again: %s", totals);
    cr_expect_leq(json_number_at(report, "totals.busiest_pipe.mean_error"), busiest_pipe_mean, "%s", totals);
    cr_expect_leq(json_number_at(report, "totals.pipes.mean_error"), all_pipes_mean, "%s", totals);
    cr_expect_eq(json_number_at(report, "totals.ranking.pairs"), 107);
    cr_expect_geq(json_number_at(report, "totals.ranking.share"), least_ranked_share, "%s", totals);
    check_rows_scored_apart(report, 12);
    for (const cJSON *row = json_at(report, "left_out.0"); row; row = row->next) {
        cr_expect(*json_text_at(row, "note") && *json_text_at(row, "source"), "%s", json_text_at(row, "id"));
    }
}

Test(gate, the_short_ones_are_matched_too)
{
    g_autoptr(cJSON) report = study_report(NULL, WORDS("accuracy", "--only", "probes-00*", "--only", "mmv3-shapes",
                                                       "--only", "add-cold-00*", "--only", "ub-banks", "--json"));
    cr_expect_eq(json_number_at(report, "totals.task.count"), 9 + 5 + 9);
    cr_expect_leq(json_number_at(report, "totals.task.mean_error"), 0.035);
    check_rows_scored_apart(report, 8);
}

Test(gate, a_run_states_the_profiles_error)
{
    g_autoptr(cJSON) profile = shipped_profile();
    g_autoptr(command_output) output = run_command(NULL, WORDS("run", "silicon/probe", "--timing-only"));
    g_autofree char *stated =
        g_strdup_printf("%.1f%% mean, %.1f%% worst", 100 * json_number_at(profile, "accuracy.mean_error"),
                        100 * json_number_at(profile, "accuracy.worst_error"));
    assert_contains(output->out, stated);
}

Test(gate, every_fitted_constant_has_a_first_guess)
{
    g_autoptr(cJSON) profile = shipped_profile();
    g_autofree char *folder = data_path("kernels/silicon");
    g_autofree char *text = read_file(folder, "first_guesses.json");
    g_autoptr(cJSON) guesses = cJSON_Parse(text);
    for (const cJSON *constant = json_at(profile, "timing")->child; constant; constant = constant->next) {
        cr_expect_eq(cJSON_HasObjectItem(json_at(guesses, "timing"), constant->string),
                     g_str_equal(json_text_at(constant, "origin"), "fitted"), "%s", constant->string);
        cr_expect(*json_text_at(constant, "source"), "%s", constant->string);
    }
}

Test(gate, the_manual_can_be_followed)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_geq(follow_manual("docs/timing.md", folder), 3);
}
