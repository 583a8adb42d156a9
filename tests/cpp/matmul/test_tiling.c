// The host's tiling classes, in a whole program.
#include "tests/support/harness.h"

#include <criterion/criterion.h>

static const char program[] = SOURCE_ROOT "/tests/cpp/matmul/tilings.asc";

Test(tiling, setters_and_pins_are_honoured_and_the_run_says_who_chose)
{
    g_autoptr(command_output) planned = run_command(NULL, WORDS("exec", "--json", program, "--", "setters"));
    cr_assert_eq(planned->status, 0, "%s", planned->err);
    cr_assert_null(strstr(planned->err, "BROKEN"), "%s", planned->err);
    assert_contains(planned->err, "too large: holds");
    assert_contains(planned->err, "L0C: 256 x 256 x 4 = 262144 bytes, 131072 available");
    assert_contains(planned->err, "TCubeTiling chosen by aicsim's planner");
    g_autoptr(cJSON) report = cJSON_Parse(planned->out);
    cr_assert_str_eq(json_text_at(report, "launches.0.cube_tilings.0.chosen_by"), "planner");

    g_autoptr(command_output) pinned = run_command(NULL, WORDS("exec", "--json", "--set", "tiling.baseM=48", program));
    g_autoptr(cJSON) pinned_report = cJSON_Parse(pinned->out);
    cr_assert_eq(json_number_at(pinned_report, "launches.0.cube_tilings.0.fields.baseM"), 48);
    cr_assert_str_eq(json_text_at(pinned_report, "launches.0.cube_tilings.0.chosen_by"), "planner_then_user");

    assert_refusal(NULL, WORDS("exec", "--set", "tiling.baseMM=48", program), "baseM");
    assert_refusal(NULL, WORDS("exec", "--set", "tiling.baseM=large", program), "a whole number");
}

Test(tiling, a_table_of_tuned_shapes_holds_the_tiling_that_ran)
{
    const char *case_path = SOURCE_ROOT "/tests/cpp/matmul/constant.json";
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "shapes.csv", "name,workspace_bytes\nonly,1024\n"));
    g_autoptr(command_output) tuned = run_command(
        folder, WORDS("tune", case_path, "--vary", "largest_input=1,2", "--shapes", "shapes.csv", "--out", "out"));
    cr_assert_eq(tuned->status, 0, "%s", tuned->err);
    g_autofree char *text = read_file(folder, "out/tilings.json");
    g_autoptr(cJSON) tilings = cJSON_Parse(text);
    cr_assert_eq(json_number_at(tilings, "rows.0.cube_tiling.baseM"), 48);
    g_autofree char *header = read_file(folder, "out/tilings.h");
    assert_contains(header, "int32_t baseM;");
}
