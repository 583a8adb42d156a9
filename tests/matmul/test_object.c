// The Matmul object in kernels other than the bundled one.
#include "tests/support/harness.h"

#include <criterion/criterion.h>

Test(object, the_mixed_kernel_of_the_manual_runs)
{
    g_autoptr(cJSON) report = report_of_case(SOURCE_ROOT "/tests/matmul/kernels/mixed/case.json", NULL, 0);
    assert_clean(report);
}

enum { M = 40, N = 24, K = 48, BASE = 16, BEFORE = 1000 };

// A tile of 3 x 2 base blocks, written once in the way `how`.
static const char writer[] =
    "#include \"lib/matmul.h\"\n"
    "__global__ __cube__ void writer(__gm__ half *a, __gm__ half *b, __gm__ float *c, int32_t how, int32_t triangle)\n"
    "{\n"
    "    TCubeTiling tiling = {.usedCoreNum = 1, .M = 40, .N = 24, .Ka = 48, .Kb = 48, .singleCoreM = 40,\n"
    "        .singleCoreN = 24, .singleCoreK = 48, .baseM = 16, .baseN = 16, .baseK = 32, .depthA1 = 2, .depthB1 = 2,\n"
    "        .stepM = 1, .stepN = 1, .stepKa = 1, .stepKb = 1};\n"
    "    MatmulConfig config = {.c.dtype = MATMUL_FP32, .unit_flag = true, .triangle = triangle};\n"
    "    TPipe pipe;\n"
    "    Matmul mm;\n"
    "    tpipe_init(&pipe);\n"
    "    matmul_init(&mm, &pipe, &tiling, &config);\n"
    "    matmul_set_tensor_a(&mm, a);\n"
    "    matmul_set_tensor_b(&mm, b);\n"
    "    matmul_iterate_all(&mm, c, how);\n"
    "    matmul_end(&mm);\n"
    "    tpipe_destroy(&pipe);\n"
    "}\n";

static double a_at(int row, int column)
{
    return (row * 7 + column * 3) % 5 - 2;
}

static double b_at(int row, int column)
{
    return (row * 2 + column * 5) % 7 - 3;
}

static void write_halves(const char *folder, const char *name, int rows, int columns, double (*element_at)(int, int))
{
    _Float16 elements[K * M];
    for (int i = 0; i < rows * columns; i++) {
        elements[i] = (_Float16)element_at(i / columns, i % columns);
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    cr_assert(g_file_set_contents(path, (char *)elements, (gssize)(sizeof *elements * rows * columns), NULL));
}

static void assert_written(bool sequential, bool adds, bool lower)
{
    g_autofree char *keys = g_strdup_printf(
        "'args': [{'name': 'a', 'dtype': 'fp16', 'shape': [40, 48], 'file': 'a.bin'},"
        "{'name': 'b', 'dtype': 'fp16', 'shape': [48, 24], 'file': 'b.bin'},"
        "{'name': 'c', 'dtype': 'fp32', 'shape': [1536], 'fill': 1000, 'output': true},"
        "{'name': 'how', 'dtype': 'int32', 'value': %d}, {'name': 'triangle', 'dtype': 'int32', 'value': %d}]",
        sequential + 2 * adds, 2 * lower);
    g_autofree char *path = write_case(writer, keys), *folder = g_path_get_dirname(path);
    write_halves(folder, "a.bin", M, K, a_at);
    write_halves(folder, "b.bin", K, N, b_at);
    g_autoptr(aicsim_result) result = run_case(path, NULL, 0);
    g_autoptr(cJSON) report = report_of(result);
    assert_clean(report);

    double want[6 * BASE * BASE];
    for (size_t i = 0; i < G_N_ELEMENTS(want); i++) {
        want[i] = BEFORE;
    }
    for (int i = 0; i < M * N; i++) {
        int row = i / N, column = i % N, width = column < BASE ? BASE : N - BASE;
        int in_sequence = (column / BASE * 3 + row / BASE) * BASE * BASE + row % BASE * width + column % BASE;
        double sum = adds ? BEFORE : 0;
        for (int l = 0; l < K; l++) {
            sum += a_at(row, l) * b_at(l, column);
        }
        want[sequential ? in_sequence : i] = lower && row / BASE < column / BASE ? BEFORE : sum;
    }
    size_t size_bytes = 0;
    const float *c = aicsim_result_output(result, "c", &size_bytes);
    for (size_t i = 0; i < G_N_ELEMENTS(want); i++) {
        cr_assert_eq(c[i], want[i], "c[%zu] is %g, not %g", i, c[i], want[i]);
    }
}

Test(object, the_tiling_page_can_be_followed)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_eq(follow_manual("docs/matmul.md", folder), 2);
}

Test(object, writes_blocks_in_place_in_sequence_and_atomically)
{
    assert_written(false, false, false);
    assert_written(true, false, false);
    assert_written(false, true, false);
    assert_written(true, true, false);
}

Test(object, a_skipped_block_keeps_its_place_in_the_sequence)
{
    assert_written(true, false, true);
}
