// Tables of shapes. In valley/ the passes are 2 + 2 |a - 23| + 3 |a - b - 14|, so with `a` as the shape the best `b` is
// a - 14, and each step away from it costs the same.
#include "aicsim/tilings.h"
#include "tests/tune/studies.h"

#include <criterion/criterion.h>

#define TUNE "tune", VALLEY, "--vary", "b=5:11", "--shapes"

static const char CLEAN[] = "name,a,weight\nlow,20,1\nmiddle,22,1\nhigh,24,1\n";

static char *folder_with_shapes(const char *text)
{
    char *folder = scratch_folder();
    g_free(write_file(folder, "shapes.csv", text));
    return folder;
}

Test(shapes, each_row_gets_its_own_winner_which_replays_to_its_time)
{
    g_autofree char *folder = folder_with_shapes(CLEAN);
    g_autoptr(cJSON) tilings = json_of_command(folder, 0, WORDS(TUNE, "shapes.csv", "--out", "out"));
    for (int i = 0; i < 3; i++) {
        const cJSON *row = cJSON_GetArrayItem(json_at(tilings, "rows"), i);
        cr_assert_eq(json_number_at(row, "params.b"), 6 + 2 * i);
        cr_assert_eq(json_number_at(row, "params.TILE"), 8192);
        cr_assert_lt(json_number_at(row, "task_us"), json_number_at(row, "default_us"));
        cr_assert_lt(json_number_at(row, "task_us"), json_number_at(row, "runners_up.0.task_us"));
        cr_assert_lt(json_number_at(row, "runners_up.0.task_us"), json_number_at(row, "runners_up.1.task_us"));
        g_autofree char *a = g_strdup_printf("a=%d", 20 + 2 * i), *b = g_strdup_printf("b=%d", 6 + 2 * i);
        g_autoptr(cJSON) replay = json_of_command(folder, 0, WORDS("run", VALLEY, "--set", a, "--set", b));
        cr_assert_eq(json_number_at(replay, "task_us"), json_number_at(row, "task_us"));
    }
    g_autofree char *table = read_file(folder, "out/tilings.csv");
    assert_contains(table, "name,a,status,task_us,default_us,b,habit,TILE,");
    assert_contains(table, "\nmiddle,22,ok,");
}

Test(shapes, the_shared_tiling_is_the_weighted_median)
{
    g_autofree char *folder = folder_with_shapes(CLEAN);
    g_autoptr(cJSON) even = json_of_command(folder, 0, WORDS(TUNE, "shapes.csv", "--shared", "--out", "out"));
    cr_assert_eq(json_number_at(even, "shared.tiling.b"), 8);
    cr_assert_eq(json_number_at(even, "rows.1.shared_loss"), 0);
    cr_assert_gt(json_number_at(even, "rows.0.shared_loss"), 0);

    g_free(write_file(folder, "shapes.csv", "name,a,weight\nlow,20,1\nmiddle,22,1\nhigh,24,5\n"));
    g_autoptr(cJSON) heavy = json_of_command(folder, 0, WORDS(TUNE, "shapes.csv", "--shared", "--out", "out"));
    cr_assert_eq(json_number_at(heavy, "shared.tiling.b"), 10);
}

Test(shapes, a_spreadsheet_and_two_shards_give_the_same_table)
{
    g_autofree char *folder = folder_with_shapes(CLEAN);
    g_autoptr(cJSON) clean = json_of_command(folder, 0, WORDS(TUNE, "shapes.csv"));
    g_free(write_file(
        folder, "saved.csv",
        "\xEF\xBB\xBFOur shapes;;\r\n\r\nName;A;Weight\r\nlow;20,0;1\r\n;;\r\nmiddle;22;1,0\r\nhigh;24;1\r\n"));
    g_autoptr(cJSON) first = json_of_command(folder, 0, WORDS(TUNE, "saved.csv", "--shard", "1/2", "--out", "out"));
    g_autoptr(cJSON) second = json_of_command(folder, 0, WORDS(TUNE, "saved.csv", "--shard", "2/2", "--out", "out"));
    cr_assert_eq(row_count(first) + row_count(second), 3);
    g_autoptr(cJSON) joined = json_of_command(folder, 0, WORDS(TUNE, "saved.csv", "--out", "out"));
    cr_assert(cJSON_Compare(clean, joined, true));
}

Test(shapes, a_refused_row_has_its_reason_and_names_stay_text)
{
    g_autofree char *folder = folder_with_shapes("name,a,habit\nrefused,22,5\n\"=1+1 */ \"\"q\"\" \\ ?\?/\",22,\n");
    g_autoptr(cJSON) tilings = json_of_command(folder, 2, WORDS(TUNE, "shapes.csv", "--out", "out"));
    cr_assert_str_eq(json_text_at(tilings, "rows.0.status"), "invalid");
    cr_assert_str_not_empty(json_text_at(tilings, "rows.0.reason"));
    g_autofree char *table = read_file(folder, "out/tilings.csv");
    assert_contains(table, "\"'=1+1");

    g_free(write_file(folder, "main.c",
                      "#include \"out/tilings.h\"\n#include <stdio.h>\n"
                      "int main(void) { printf(\"%d %s %d\", TUNED_TILING_COUNT, tuned_tilings[0].name, "
                      "(int)tuned_tilings[0].params.b); }\n"));
    g_autoptr(command_output) printed =
        run_program(folder, WORDS("sh", "-c", USER_CC " -std=c11 -Wall -Werror main.c && ./a.out"));
    cr_assert_str_eq(printed->out, "1 =1+1 */ \"q\" \\ ?\?/ 8", "%s", printed->err);
}

Test(shapes, the_header_of_the_bundled_matmul_sets_a_cube_tiling)
{
    g_autofree char *folder = folder_with_shapes("name,m,n,k\nsmall,96,64,80\n");
    g_free(write_file(folder, "main.c",
                      "#include \"lib/matmul_tiling.h\"\n#include \"out/tilings.h\"\n#include <stdio.h>\n"
                      "int main(void) { TCubeTiling t = {0}; TUNED_SET_CUBE_TILING(t, tuned_tilings[0]);\n"
                      "printf(\"%d %d %d %d\", t.M, t.N, t.Ka, t.baseM); }\n"));
    const char *const rechecked_counts[] = {"1", "0"};
    for (size_t i = 0; i < G_N_ELEMENTS(rechecked_counts); i++) {
        cJSON_Delete(
            json_of_command(folder, 0,
                            WORDS("tune", "matmul", "--vary", "base_m=48", "--max-runs", "2", "--shapes", "shapes.csv",
                                  "--out", "out", "--restart", "--leaders", rechecked_counts[i])));
        g_autoptr(command_output) printed = run_program(
            folder, WORDS("sh", "-c", USER_CC " -std=c11 -Wall -Werror -I " SOURCE_ROOT "/kernels main.c && ./a.out"));
        cr_assert_str_eq(printed->out, "96 64 80 48", "%s", printed->err);
    }
}

Test(shapes, an_unknown_column_is_named)
{
    g_autofree char *folder = folder_with_shapes("name,a,habbit\nlow,20,0\n");
    g_autoptr(cJSON) refusal = json_of_command(folder, 2, WORDS(TUNE, "shapes.csv"));
    assert_contains(json_text_at(refusal, "message"), "shapes.csv:1: unknown column \"habbit\"");
}

Test(shapes, a_table_of_format_1_opens)
{
    char *error = NULL;
    aicsim_tilings *tilings = aicsim_tilings_open(SOURCE_ROOT "/tests/stored/format-1/tilings.json", &error);
    cr_assert_not_null(tilings, "%s", error);
    g_autofree char *table = aicsim_tilings_csv(tilings);
    aicsim_tilings_destroy(tilings);
    assert_contains(table, "name,a,status,task_us,default_us,shared_us,shared_loss,b,");
    assert_contains(table, "\nhigh,24,ok,");
}

Test(shapes, a_sweep_ranks_each_problem_apart_and_a_tune_refuses_to_mix_them)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(cJSON) sweep = json_of_command(
        folder, 0, WORDS("sweep", "starter", "--vary", "n=200000,9000", "--vary", "cores=1,4", "--leaders", "1"));
    for (int i = 0; i < 4; i++) {
        const cJSON *row = cJSON_GetArrayItem(json_at(sweep, "rows"), i);
        cr_assert_eq(json_number_at(row, "params.n"), i < 2 ? 9000 : 200000);
        cr_assert_eq(json_number_at(row, "gap") == 0, i % 2 == 0);
        cr_assert_eq(cJSON_IsTrue(json_at(row, "rechecked")), i % 2 == 0);
    }
    g_autoptr(command_output) tuned =
        run_command(folder, WORDS("tune", "starter", "--vary", "n=200000,9000", "--set", "TILE=2048"));
    cr_assert_eq(tuned->status, 2);
    assert_contains(tuned->err, "put it in a table for --shapes");
}
