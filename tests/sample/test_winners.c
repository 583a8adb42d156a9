// How sweep and tune check a large winner, and what they say of it.
#include "tests/sample/tiled/tiled.h"
#include "tests/support/harness.h"

#include <criterion/criterion.h>

static const char TILED[] = SOURCE_ROOT "/tests/sample/tiled/case.json";

// Runs the command, which must succeed, and gives what it printed.
static char *printed_by(const char *folder, const char *const *arguments)
{
    g_autoptr(command_output) output = run_command(folder, arguments);
    cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
    return g_strdup(output->out);
}

static cJSON *read_json(const char *folder, const char *name)
{
    g_autofree char *text = read_file(folder, name);
    return cJSON_Parse(text);
}

Test(winners, no_faulty_point_of_a_large_problem_is_usable)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *faults = g_strdup_printf("fault=0:%d", FAULT_COUNT - 1);
    g_autofree char *table =
        printed_by(folder, WORDS("sweep", TILED, "--vary", faults, "--leaders", "9", "--out", "out"));
    assert_contains(table, "sampled");
    assert_contains(table, "--full-check");
    assert_contains(table, "in a sample");
    g_autoptr(cJSON) sweep = read_json(folder, "out/sweep.json");
    cr_expect_eq(json_number_at(sweep, "rows.0.params.fault"), SOUND);
    cr_expect_str_eq(json_text_at(sweep, "rows.0.values"), "sampled");
    cr_expect_lt(json_number_at(sweep, "rows.0.sampled_share"), 0.1);
    cr_expect_str_neq(json_text_at(sweep, "rows.1.status"), "ok");
    g_autofree char *csv = read_file(folder, "out/sweep.csv");
    assert_contains(csv, ",sampled,0.0");
}

Test(winners, a_small_problem_or_the_option_gets_all_values)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "shapes.csv", "name,workspace_mib\nsmall,1\nlarge,40\n"));
    g_autofree char *table =
        printed_by(folder, WORDS("tune", TILED, "--vary", "route=0,1", "--shapes", "shapes.csv", "--out", "out"));
    assert_contains(table, "1 sampled");
    g_autoptr(cJSON) usual = read_json(folder, "out/tilings.json");
    cr_expect_str_eq(json_text_at(usual, "rows.0.values"), "passed");
    cr_expect_str_eq(json_text_at(usual, "rows.1.values"), "sampled");
    g_autofree char *csv = read_file(folder, "out/tilings.csv");
    assert_contains(csv, ",passed,,needless-sync\nlarge,");
    assert_contains(csv, ",sampled,0.0");

    // It goes on from the stored rows, and their sample does not do.
    g_free(printed_by(
        folder, WORDS("tune", TILED, "--vary", "route=0,1", "--shapes", "shapes.csv", "--out", "out", "--full-check")));
    g_autoptr(cJSON) full = read_json(folder, "out/tilings.json");
    cr_expect_str_eq(json_text_at(full, "rows.1.values"), "passed");
    cr_expect_null(json_at(full, "rows.1.sampled_share"));
    assert_refusal(folder, WORDS("sweep", TILED, "--vary", "route=0,1", "--full-check", "--leaders", "0"), "--leaders");
}
