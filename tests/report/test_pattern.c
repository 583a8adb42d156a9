// Faults are planted in known places, and the report must name those places.
#include "sim/report/result.h"
#include "tests/report/stream.h"

#include <criterion/criterion.h>

enum { ROWS = 40, COLUMNS = 96, COUNT = ROWS * COLUMNS };

typedef double (*damage)(int row, int column);

static double right_value(int row, int column)
{
    return 1 + row * COLUMNS + column;
}

static void assert_pattern(damage value, const char *words)
{
    g_autofree double *want = g_new(double, COUNT);
    g_autofree float *got = g_new(float, COUNT);
    for (int i = 0; i < COUNT; i++) {
        want[i] = right_value(i / COLUMNS, i % COLUMNS);
        got[i] = (float)value(i / COLUMNS, i % COLUMNS);
    }
    plan_tensor tensor = {.dtype = AICSIM_FP32,
                          .rank = 2,
                          .shape = {ROWS, COLUMNS},
                          .element_count = COUNT,
                          .size_bytes = COUNT * sizeof(float)};
    output_result output = {.tensor = &tensor, .data = got};
    output_compare(&output, &(plan_expected){.values = want}, NULL, 0);
    cr_assert_gt(output.wrong, 0);
    cr_assert_str_eq(output.pattern.text, words);
}

static double lacks_last_rows(int row, int column)
{
    return row < 32 ? right_value(row, column) : 0;
}

static double lacks_corner(int row, int column)
{
    return row >= 16 || column < 64 ? right_value(row, column) : 0;
}

static double lacks_lanes(int row, int column)
{
    return column % 16 < 12 ? right_value(row, column) : 0;
}

static double is_scattered(int row, int column)
{
    return (row * COLUMNS + column) % 7 != 0 ? right_value(row, column) : 0;
}

static double is_stored_by_columns(int row, int column)
{
    int place = row * COLUMNS + column;
    return right_value(place % ROWS, place / ROWS);
}

Test(pattern, places_in_the_tensor)
{
    assert_pattern(lacks_last_rows, "they lie in every row from 32 on (the last 8)");
    assert_pattern(lacks_corner, "they lie in rows 0 to 15, every column from 64 on (the last 32)");
    assert_pattern(lacks_lanes, "they lie in elements 12 to 15 of every 16");
    assert_pattern(is_stored_by_columns, "the output is the transpose of what is expected");
    assert_pattern(is_scattered, "");
}

// Three blocks store three tiles of ones each, in turn. A bit of `bad` turns one of the nine into zeros.
static const char TILES[] = "#include \"c_api/asc_simd.h\"\n"
                            "__global__ __vector__ void k(__gm__ float *y, int bad) {\n"
                            "    __ubuf__ float tile[8];\n"
                            "    asc_init();\n"
                            "    for (int i = block_idx; i < 9; i += 3) {\n"
                            "        asc_duplicate_sync(tile, bad >> i & 1 ? 0.0f : 1.0f, 8);\n"
                            "        asc_copy_ub2gm_sync(y + i * 8, tile, 32);\n"
                            "    }\n"
                            "}\n";

Test(pattern, blocks_and_tiles)
{
    g_autofree char *path =
        write_case(TILES, "'blocks': 3, 'params': {'bad': 0}, 'args': [{'name': 'y', 'dtype': 'fp32',"
                          "'shape': [72], 'output': true, 'expect': 'y.bin'}, {'name': 'bad', 'value': '$bad'}]");
    float ones[72];
    for (size_t i = 0; i < G_N_ELEMENTS(ones); i++) {
        ones[i] = 1;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *expected = g_build_filename(folder, "y.bin", NULL);
    cr_assert(g_file_set_contents(expected, (const char *)ones, sizeof ones, NULL));

    const char *const faults[][2] = {
        {"bad=146", "block 1 stored all of them"},
        {"bad=7", "they lie in elements 0 to 23; they are in the first tile of each core"},
        {"bad=192", "they lie in elements 48 to 63; they are in the last tile of 2 of the 3 cores"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(aicsim_result) result = run_case(path, WORDS(faults[i][0]), 0);
        g_autoptr(cJSON) report = report_of(result);
        cr_assert_str_eq(json_text_at(report, "outputs.0.pattern"), faults[i][1]);
        g_autofree char *summary = aicsim_result_summary(result, 100, false);
        assert_contains(summary, faults[i][1]);
    }
}
