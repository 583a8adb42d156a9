// lib/rows.h and lib/row_copies.h, at the limits of the instructions' fields.
#include "tests/workloads/runs.h"

#include <criterion/criterion.h>
#include <math.h>

// y = x - reduce(x), in place.
static const char kernel[] =
    "#include \"lib/row_copies.h\"\n"
    "#include \"lib/rows.h\"\n"
    "__global__ __vector__ void k(__gm__ float *x, __gm__ float *y, int operation, int rows, int columns, int pitch)\n"
    "{\n"
    "    asc_init();\n"
    "    __ubuf__ float *tile = (__ubuf__ float *)asc_get_phy_buf_addr(0), *lanes = tile + rows * pitch;\n"
    "    __ubuf__ float *values = lanes + rows * 64, *blocks = values + round_up(rows, 8);\n"
    "    RowCopy copy = rows_of(4, rows, columns, columns, pitch);\n"
    "    RowOperand matrix = rows_matrix(tile, pitch);\n"
    "    rows_load(tile, x, copy);\n"
    "    asc_sync();\n"
    "    rows_reduce((RowOperation)operation, values, matrix, rows, columns, lanes);\n"
    "    asc_sync_pipe(PIPE_V);\n"
    "    RowOperand column = rows_broadcast(blocks, values, 0, rows);\n"
    "    asc_sync_pipe(PIPE_V);\n"
    "    rows_apply(ROWS_SUB, matrix, matrix, column, rows, columns);\n"
    "    asc_sync();\n"
    "    rows_store(y, tile, copy);\n"
    "    asc_sync();\n"
    "}\n";

enum { ADD = 0, MAXIMUM = 4, MINIMUM = 5 };

// Whole numbers, so that sums are exact in any order. A zero that got into a maximum or a minimum would win.
static float draw_element(GRand *random, int operation)
{
    if (operation == ADD) {
        return (float)g_rand_int_range(random, -99, 99);
    }
    float size = (float)g_rand_int_range(random, 1, 1000000);
    return operation == MAXIMUM ? -size : size;
}

static float combine(int operation, float first, float second)
{
    if (operation == ADD) {
        return first + second;
    }
    return operation == MAXIMUM ? MAX(first, second) : MIN(first, second);
}

static void assert_right(int operation, int rows, int columns, int pitch)
{
    size_t count = (size_t)rows * columns;
    g_autofree float *x = g_new(float, count);
    g_autofree float *y = g_new(float, count);
    g_autoptr(GRand) random = g_rand_new_with_seed(rows);
    for (size_t first = 0; first < count; first += columns) {
        float reduced = 0;
        for (size_t i = first; i < first + columns; i++) {
            x[i] = draw_element(random, operation);
            reduced = i == first ? x[i] : combine(operation, reduced, x[i]);
        }
        for (size_t i = first; i < first + columns; i++) {
            y[i] = x[i] - reduced;
        }
    }
    g_autofree char *keys = g_strdup_printf(
        "'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [%zu], 'file': 'x.bin'}, "
        "{'name': 'y', 'dtype': 'fp32', 'shape': [%zu], 'output': true, 'expect': 'y.bin', 'rtol': 0, 'atol': 0}, "
        "{'name': 'operation', 'dtype': 'int32', 'value': %d}, {'name': 'rows', 'dtype': 'int32', 'value': %d}, "
        "{'name': 'columns', 'dtype': 'int32', 'value': %d}, {'name': 'pitch', 'dtype': 'int32', 'value': %d}]",
        count, count, operation, rows, columns, pitch);
    g_autofree char *path = write_case(kernel, keys);
    g_autofree char *folder = g_path_get_dirname(path);
    write_bytes(folder, "x.bin", x, count * sizeof *x);
    write_bytes(folder, "y.bin", y, count * sizeof *y);
    assert_passes(path, "");
}

Test(rows, reduce_and_broadcast_past_every_limit)
{
    const int shapes[][3] = {
        {1, 1, 8},        {5, 63, 80},      {9, 64, 64},     {3, 65, 72},       {256, 70, 72},     {520, 5, 8},
        {20, 2040, 2040}, {20, 2041, 2048}, {20, 100, 2048}, {2, 16320, 16320}, {2, 16384, 16384}, {1, 40001, 40008},
    };
    const int operations[] = {ADD, MAXIMUM, MINIMUM};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        for (size_t turn = 0; turn < 2; turn++) {
            assert_right(operations[(i + turn) % 3], shapes[i][0], shapes[i][1], shapes[i][2]);
        }
    }
}

Test(rows, a_pitch_that_would_be_cut_short_ends_the_run)
{
    for (int rows = 1; rows <= 2; rows++) {
        g_autofree char *keys = g_strdup_printf(
            "'args': [{'name': 'x', 'dtype': 'fp32', 'shape': [24], 'fill': 1}, {'name': 'y', 'dtype': 'fp32', "
            "'shape': [24]}, {'name': 'operation', 'value': 0}, {'name': 'rows', 'value': %d}, "
            "{'name': 'columns', 'value': 12}, {'name': 'pitch', 'value': 12}]",
            rows);
        g_autoptr(cJSON) report = report_of_kernel(kernel, keys, 0);
        assert_contains(json_text_at(report, "findings.0.message"), "the pitch of rows in UB");
    }
}
