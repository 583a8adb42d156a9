// The predictions against the published measurements. A change that makes them worse fails here.
#include "tests/calibrate/study.h"

#include "sim/base/data.h"

#include <math.h>

static cJSON *shipped_profile(void)
{
    g_autofree char *folder = data_path("chips/families");
    g_autofree char *text = read_file(folder, "timing-2201.json");
    return cJSON_Parse(text);
}

Test(gate, the_short_fitted_rows_are_matched)
{
    g_autoptr(cJSON) report =
        study_report(NULL, WORDS("accuracy", "--only", "probes-00*", "--only", "ub-banks", "--only", "mmv3-tiles-003",
                                 "--only", "mmv3-tiles-006", "--json"));
    cr_expect_eq(json_number_at(report, "fitted.totals.task.count"), 6 + 2);
    cr_expect_leq(json_number_at(report, "fitted.totals.task.mean_error"), 0.035);
    cr_expect_leq(json_number_at(report, "workloads.ub-banks.every_pipe.worst_error"), 0.1);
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

Test(gate, every_constant_says_where_it_comes_from)
{
    g_autoptr(cJSON) profile = shipped_profile();
    for (const cJSON *constant = json_at(profile, "timing")->child; constant; constant = constant->next) {
        cr_expect(*json_text_at(constant, "source"), "%s", constant->string);
    }
}

Test(gate, the_manual_can_be_followed)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_geq(follow_manual("docs/timing.md", folder), 3);
}
