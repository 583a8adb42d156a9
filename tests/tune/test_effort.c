// The ways in which a sweep or a tune saves work, and that none of them loses the winner.
#include "tests/tune/studies.h"

#include <criterion/criterion.h>

static const char ROWS[] = SOURCE_ROOT "/tests/tune/rows/case.json";

// No point takes twice as long as another, so only its pace can end a run.
Test(effort, a_long_run_is_given_up_once_its_pace_cannot_win)
{
    g_autoptr(cJSON) study = json_of_command(NULL, 0, WORDS("tune", ROWS, "--vary", "stalls=0:200:5"));
    cr_assert_eq(json_number_at(study, "rows.0.params.stalls"), 0);
    cr_assert_lt(row_count(study), json_number_at(study, "runs") / 2);
}

Test(effort, a_winner_that_begins_slowly_is_not_given_up)
{
    g_autoptr(cJSON) study =
        json_of_command(NULL, 0, WORDS("tune", ROWS, "--vary", "stalls=10:210:10", "--vary", "habit=0,1"));
    cr_assert_eq(json_number_at(study, "rows.0.params.stalls"), 10);
    cr_assert_eq(json_number_at(study, "rows.0.params.habit"), 1);
}

Test(effort, a_race_late_in_a_long_run_is_found_without_a_second_run)
{
    for (const char *const *command = WORDS("sweep", "tune"); *command; command++) {
        g_autoptr(cJSON) study =
            json_of_command(NULL, 0, WORDS(*command, ROWS, "--vary", "habit=0:2", "--leaders", "0"));
        cr_assert_eq(json_number_at(study, "rows.0.params.habit"), 1);
        cr_assert_str_eq(json_text_at(study, "rows.2.kind"), "race");
    }
}

// The host step reads `note`, and passes nothing of it on.
Test(effort, points_that_launch_alike_run_once)
{
    g_autoptr(cJSON) study =
        json_of_command(NULL, 0, WORDS("tune", VALLEY, "--set", "b=9", "--vary", "a=21:25", "--vary", "note=1:20"));
    cr_assert_eq(json_number_at(study, "rows.0.params.a"), 23);
    cr_assert_leq(json_number_at(study, "runs"), 5);
}

Test(effort, a_finished_tune_runs_nothing_again)
{
    g_autofree char *folder = scratch_folder();
    const char *const *words = WORDS("tune", VALLEY, "--vary", "a=18:27", "--vary", "b=5:12", "--out", "out");
    g_autoptr(cJSON) first = json_of_command(folder, 0, words);
    g_autoptr(cJSON) second = json_of_command(folder, 0, words);
    cr_assert(cJSON_Compare(first, second, true));
}

// The second shape has two runs: the case's own point, and one more.
Test(effort, a_shape_starts_from_the_winner_of_the_nearest)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "shapes.csv", "note\n1\n"));
    cJSON_Delete(json_of_command(folder, 0, WORDS("tune", VALLEY, "--shapes", "shapes.csv", "--out", "out")));
    g_free(write_file(folder, "shapes.csv", "note\n1\n2\n"));
    g_autoptr(cJSON) tilings =
        json_of_command(folder, 0, WORDS("tune", VALLEY, "--shapes", "shapes.csv", "--out", "out", "--max-runs", "2"));
    cr_assert_eq(json_number_at(tilings, "rows.1.params.a"), 23);
    cr_assert_eq(json_number_at(tilings, "rows.1.params.b"), 9);
}

Test(effort, a_table_does_not_depend_on_the_number_of_processes)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "shapes.csv", "a\n16\n30\n17\n29\n16\n16\n"));
    g_autoptr(cJSON) one = json_of_command(
        folder, 0, WORDS("tune", VALLEY, "--vary", "b=1:40", "--shapes", "shapes.csv", "--max-runs", "6", "-j", "1"));
    g_autoptr(cJSON) many = json_of_command(
        folder, 0, WORDS("tune", VALLEY, "--vary", "b=1:40", "--shapes", "shapes.csv", "--max-runs", "6", "-j", "9"));
    cr_assert_eq(row_count(one), 6);
    cr_assert(cJSON_Compare(one, many, true));
}

// B's rows are too long for one copy, which the vendor's Matmul allows only with intrinsicsCheck.
Test(effort, a_matmul_with_very_long_rows_gets_a_tiling)
{
    g_autoptr(cJSON) study = json_of_command(
        NULL, 0, WORDS("tune", "matmul", "--set", "m=1", "--set", "n=65552", "--set", "k=16", "--max-runs", "1"));
    cr_assert(cJSON_IsTrue(json_at(study, "rows.0.outputs_compared")));
    cr_assert(cJSON_IsTrue(json_at(study, "rows.0.all_params.intrinsics_check")));
}
