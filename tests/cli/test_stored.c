// Files that earlier releases wrote or read keep opening. Those under tests/stored are never written again.
#include "aicsim/timeline.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

#define FORMAT_1 SOURCE_ROOT "/tests/stored/format-1"

static cJSON *json_of(const char *const *arguments)
{
    g_autoptr(command_output) output = run_command(FORMAT_1, arguments);
    cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
    return cJSON_Parse(output->out);
}

Test(stored, a_case_runs_on_a_profile_and_compares_with_a_report)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(cJSON) report = json_of(WORDS("run", "case.json", "--chip", "profile.json", "--out", folder, "--json"));
    cr_assert(cJSON_IsTrue(json_at(report, "outputs.0.passed")));
    cr_assert_str_eq(json_text_at(report, "chip"), "Stored");
    cr_assert_eq(json_number_at(report, "clock_mhz"), 1000);
    g_autoptr(cJSON) diff = json_of(WORDS("diff", "run", folder, "--json"));
    cr_assert_float_eq(json_number_at(diff, "time.task_us.a"), 2.3238, 1e-4);
}

Test(stored, a_timeline_opens)
{
    char *error = NULL;
    aicsim_timeline *timeline = aicsim_timeline_open(FORMAT_1 "/run", &error);
    cr_assert_not_null(timeline, "%s", error);
    cr_assert_eq(aicsim_timeline_get_info(timeline)->core_count, 1);
    cr_assert_eq(aicsim_timeline_get_info(timeline)->event_count, 8);
    aicsim_timeline_destroy(timeline);
}

Test(stored, a_sweep_is_ranked)
{
    g_autoptr(cJSON) sweep = json_of(WORDS("merge", "sweep", "--json"));
    cr_assert_eq(json_number_at(sweep, "rows.0.params.tile"), 1024);
    cr_assert_float_eq(json_number_at(sweep, "rows.1.task_us"), 4.7643, 1e-4);
    cr_assert_str_eq(json_text_at(sweep, "rows.2.status"), "invalid");
}
