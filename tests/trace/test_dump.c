#include "sim/case/npy.h"
#include "tests/trace/planted.h"

#include <criterion/criterion.h>

static void assert_matrix(const char *folder, const char *name, int rows, int columns, int (*expected)(int, int))
{
    g_autofree char *path = g_build_filename(folder, "out", name, NULL), *bytes = NULL;
    gsize size_bytes = 0;
    npy_array array;
    cr_assert(g_file_get_contents(path, &bytes, &size_bytes, NULL), "no %s", name);
    cr_assert(npy_parse(bytes, size_bytes, &array, NULL));
    cr_assert(array.rank == 2 && array.shape[0] == rows && array.shape[1] == columns, "the shape of %s", name);
    g_autofree double *values = g_new(double, array.element_count);
    npy_to_doubles(&array, AICSIM_FP32, values);
    for (int i = 0; i < rows * columns; i++) {
        cr_assert_eq(values[i], expected(i / columns, i % columns), "element %d of %s", i, name);
    }
}

static int a_at(int row, int k)
{
    return 32 * row + k;
}

static int b_at(int k, int column)
{
    return k % 16 == column;
}

static int c_at(int row, int column)
{
    return a_at(row, column) + a_at(row, column + 16);
}

static double time_with(const char *folder, const char *const *words)
{
    g_autoptr(command_output) output = run_planted(folder, 0, words);
    cr_assert_eq(output->status, 0, "%s%s", output->out, output->err);
    g_autoptr(cJSON) report = cJSON_Parse(output->out);
    return json_number_at(report, "task_us");
}

Test(dump, gives_row_major_matrices_from_l1_and_l0)
{
    g_autofree char *folder = cube_case(false);
    cr_assert_eq(time_with(folder, WORDS("--json", "--out", "out", "--dump", "kernel.c:12")),
                 time_with(folder, WORDS("--json")));
    assert_matrix(folder, "dump-00-aic0-in1.npy", 16, 32, a_at);
    assert_matrix(folder, "dump-00-aic0-in2.npy", 32, 16, b_at);
    assert_matrix(folder, "dump-00-aic0-out0.npy", 16, 16, c_at);
    time_with(folder, WORDS("--json", "--out", "out", "--dump", "kernel.c:8"));
    assert_matrix(folder, "dump-00-aic0-out0.npy", 16, 32, a_at);
    time_with(folder, WORDS("--json", "--out", "out", "--dump", "kernel.c:14"));
    assert_matrix(folder, "dump-00-aic0-in1.npy", 16, 16, c_at);
    assert_matrix(folder, "dump-00-aic0-out0.npy", 16, 16, c_at);

    assert_refusal(folder, WORDS("run", "case.json", "--dump", "kernel.c:12"), "needs --out");
    assert_refusal(folder, WORDS("run", "case.json", "--out", "out", "--dump", "kernel.c"), "such as");
    assert_refusal(folder, WORDS("run", "case.json", "--out", "out", "--dump", "kernel.c:3"), "instruction ran");
}
