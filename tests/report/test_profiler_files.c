// The CSV files, against the habits of the vendor's profiler.
#include "tests/report/stream.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

// Row 0 is the header. The caller frees it.
static char *cell_of(const char *folder, const char *file, int row, const char *column)
{
    g_autofree char *text = read_file(folder, file);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    cr_assert_lt(row + 1, (int)g_strv_length(lines));
    g_auto(GStrv) names = g_strsplit(lines[0], ",", -1);
    g_auto(GStrv) cells = g_strsplit(lines[row], ",", (int)g_strv_length(names));
    for (int i = 0; names[i]; i++) {
        if (g_str_equal(names[i], column)) {
            return g_strdup(cells[i]);
        }
    }
    cr_assert_fail("%s has no column %s", file, column);
    return NULL;
}

static void assert_cell(const char *folder, const char *file, int row, const char *column, const char *expected)
{
    g_autofree char *cell = cell_of(folder, file, row, column);
    cr_assert_str_eq(cell, expected, "%s of %s is %s, not %s", column, file, cell, expected);
}

static double number_in(const char *folder, const char *file, int row, const char *column)
{
    g_autofree char *cell = cell_of(folder, file, row, column);
    cr_assert_str_neq(cell, "NA", "%s of %s", column, file);
    return g_ascii_strtod(cell, NULL);
}

Test(profiler_files, have_the_vendors_columns_and_spelling)
{
    const struct {
        const char *name;
        int column_count;
    } files[] = {{"PipeUtilization.csv", 48}, {"ArithmeticUtilization.csv", 20},
                 {"Memory.csv", 38},          {"MemoryL0.csv", 12},
                 {"L2Cache.csv", 24},         {"ResourceConflictRatio.csv", 18}};
    g_autofree char *folder = folder_of_case(STREAM_CASE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        int count = files[i].column_count - 2;
        g_autofree char *pattern = g_strdup_printf("\\Ablock_id,sub_block_id,([^,\\n]+,){%d}\\n"
                                                   "([01],vector0,((NA|\\d+|\\d+\\.\\d{6}),){%d}\\n){2}\\z",
                                                   count, count);
        g_autofree char *text = read_file(folder, files[i].name);
        cr_assert(g_regex_match_simple(pattern, text, 0, 0), "%s", text);
        assert_cell(folder, files[i].name, 1, "aic_time(us)", "NA");
    }
    g_autoptr(cJSON) report = read_json(folder, "report.json");
    g_autofree char *basic = read_file(folder, "OpBasicInfo.csv");
    g_autofree char *expected = g_strdup_printf(
        "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq,\n"
        "stream,vector,%.6f,2,NA,0,NA,1850,1850,\n",
        json_number_at(report, "task_us"));
    cr_assert_str_eq(basic, expected);
}

Test(profiler_files, follow_the_vendors_definitions)
{
    g_autofree char *folder = folder_of_case(STREAM_CASE, WORDS("blocks=1", "wrap=4"));
    g_autoptr(cJSON) report = read_json(folder, "report.json");
    const char *pipes = "PipeUtilization.csv";
    double core_us = number_in(folder, pipes, 1, "aiv_time(us)");
    double load_us = number_in(folder, pipes, 1, "aiv_mte2_time(us)");
    double gibibytes = STREAM_TILES * STREAM_TILE_BYTES / 0x1p30;
    cr_assert_float_eq(core_us, json_number_at(report, "core_us"), 1e-6);
    cr_assert_float_eq(load_us, json_number_at(report, "pipes_us.aiv_mte2_time"), 1e-6);
    cr_assert_float_eq(number_in(folder, pipes, 1, "aiv_total_cycles"), core_us * 1850, 1);
    cr_assert_float_eq(number_in(folder, pipes, 1, "aiv_mte2_ratio"), load_us / core_us, 1e-5);
    cr_assert_float_eq(number_in(folder, pipes, 1, "aiv_mte2_active_bw(GB/s)"), gibibytes / load_us * 1e6, 1e-3);
    cr_assert_float_eq(number_in(folder, "Memory.csv", 1, "aiv_gm_to_ub_bw(GB/s)"), gibibytes / core_us * 1e6, 1e-3);
    assert_cell(folder, "Memory.csv", 1, "GM_to_UB_datas(KB)", "256.000000");
    assert_cell(folder, "Memory.csv", 1, "aiv_mte2_instructions", "16");
    assert_cell(folder, "L2Cache.csv", 1, "aiv_read_hit_rate(%)", "75.000000");
    assert_cell(folder, pipes, 1, "aiv_icache_miss_rate", "NA");
}

Test(profiler_files, a_mixed_launch_has_three_rows_a_block_and_divides_by_the_tasks_time)
{
    g_autofree char *folder = folder_of_case("matmul", WORDS("m=64", "n=64", "k=1024", "split_k=2", "cores=2"));
    const char *pipes = "PipeUtilization.csv";
    const char *sub_blocks[] = {"cube0", "vector0", "vector1"};
    for (int row = 0; row < 6; row++) {
        assert_cell(folder, pipes, row + 1, "block_id", row < 3 ? "0" : "1");
        assert_cell(folder, pipes, row + 1, "sub_block_id", sub_blocks[row % 3]);
        assert_cell(folder, pipes, row + 1, row % 3 ? "aic_mte2_ratio" : "aiv_mte2_ratio", "NA");
    }
    assert_cell(folder, "OpBasicInfo.csv", 1, "Op Type", "mix");
    assert_cell(folder, "OpBasicInfo.csv", 1, "Mix Block Dim", "4");
    double whole_us = floor(number_in(folder, "OpBasicInfo.csv", 1, "Task Duration(us)"));
    cr_assert_float_eq(number_in(folder, pipes, 1, "aic_mte2_ratio"),
                       number_in(folder, pipes, 1, "aic_mte2_time(us)") / whole_us, 1e-5);
}

// With one slot no two loads overlap, so their sum, their union and the pipe's busy time are the same.
Test(profiler_files, lines_and_instructions_are_costed_and_sorted)
{
    g_autofree char *folder = folder_of_case(STREAM_CASE, WORDS("blocks=1", "slots=1"));
    g_autoptr(cJSON) report = read_json(folder, "report.json");
    double load_us = json_number_at(report, "pipes_us.aiv_mte2_time");
    const char *const files[][4] = {
        {"code_exe.csv", "code,call_count,cycles,running_time(us)\n", "code", "stream.c:20"},
        {"instr_exe.csv", "instr,addr,pipe,call_count,cycles,running_time(us),detail\n", "instr",
         "MOV_OUT_TO_UB_ALIGN"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *file = files[i][0];
        g_autofree char *text = read_file(folder, file);
        cr_assert(g_str_has_prefix(text, files[i][1]));
        for (int row = 1;; row++) {
            cr_assert_geq(number_in(folder, file, row, "cycles"), number_in(folder, file, row + 1, "cycles"));
            g_autofree char *name = cell_of(folder, file, row, files[i][2]);
            if (g_str_equal(name, files[i][3])) {
                assert_cell(folder, file, row, "call_count", "16");
                cr_assert_float_eq(number_in(folder, file, row, "cycles"), load_us * 1850, 1);
                cr_assert_float_eq(number_in(folder, file, row, "running_time(us)"), load_us, 0.01);
                break;
            }
        }
    }
}

// Block 0 has 2 + 4 tiles, and shares its core with blocks 48 and 96.
Test(profiler_files, have_a_row_for_each_block)
{
    g_autofree char *folder =
        folder_of_case(STREAM_CASE, WORDS("blocks=100", "tiles=2", "extra=4", "row_bytes=512", "n=131072"));
    const char *pipes = "PipeUtilization.csv";
    double sum_us = 0;
    for (int block = 0; block < 100; block++) {
        cr_assert_eq(number_in(folder, pipes, block + 1, "block_id"), block);
        cr_assert_eq(number_in(folder, "Memory.csv", block + 1, "aiv_mte2_instructions"), block == 0 ? 6 : 2);
        cr_assert_eq(number_in(folder, "Memory.csv", block + 1, "GM_to_UB_datas(KB)"), block == 0 ? 3 : 1);
        sum_us += number_in(folder, pipes, block + 1, "aiv_mte2_time(us)");
    }
    g_autoptr(cJSON) report = read_json(folder, "report.json");
    cr_assert_float_eq(sum_us / 48, json_number_at(report, "pipes_us.aiv_mte2_time"), 1e-5);
    cr_assert_gt(number_in(folder, pipes, 1, "aiv_time(us)"), 2 * number_in(folder, pipes, 2, "aiv_time(us)"));
}
