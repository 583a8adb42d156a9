// What an author waits for after an edit, and what C++ costs beside C.
#include "tests/bench/bench.h"

#include <math.h>

enum { EDIT_COUNT = 3, TURN_COUNT = 9 };

static bench_command run(int repeats, const char *const *words)
{
    bench_command done = bench_aicsim(repeats, words);
    cJSON_Delete(done.json);
    return done;
}

// The first run precompiles the headers, as it does once for each user.
static double edit_to_result_s(const char *folder, const char *edited_name, const char *const *words)
{
    g_autofree char *path = g_build_filename(folder, edited_name, NULL), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    run(1, words);
    double best_s = INFINITY;
    for (int edit = 0; text && edit < EDIT_COUNT; edit++) {
        g_autofree char *edited = g_strdup_printf("%s\nenum { EDIT = %d };\n", text, edit);
        g_file_set_contents(path, edited, -1, NULL);
        best_s = fmin(best_s, run(1, words).wall_s);
    }
    g_file_set_contents(path, text ? text : "", -1, NULL);
    return best_s;
}

static double edit_case_s(const char *folder, const char *kernel_name)
{
    return edit_to_result_s(folder, kernel_name, BENCH_WORDS("run", folder, "--json"));
}

static double small_tiles_s(const char *folder)
{
    return run(1, BENCH_WORDS("run", folder, "--set", "n=8000000", "--set", "TILE=64", "--json")).simulate_s;
}

static char *start_kernel(const char *parent, const char *template_name)
{
    char *folder = g_build_filename(parent, template_name, NULL);
    run(1, BENCH_WORDS("new", folder, "--template", template_name, "--json"));
    return folder;
}

static void bench_matmul_edits(const char *parent)
{
    g_autofree char *folder = g_build_filename(parent, "fused_matmul", NULL);
    g_autofree char *program = g_build_filename(folder, "program.asc", NULL);
    bench_program(1, BENCH_WORDS("cp", "-r", (SOURCE_ROOT "/tests/compile/fused_matmul"), folder));
    bench_row("the same with Matmul, on both kinds of core", edit_case_s(folder, "kernel.cpp"), "s", BENCH_AT_MOST, 3);
    bench_row("the same as a whole program, with its tiling",
              edit_to_result_s(folder, "kernel.cpp", BENCH_WORDS("exec", program, "--json")), "s", BENCH_AT_MOST, 3);
}

BENCHMARK(compile)
{
    g_autofree char *parent = g_dir_make_tmp("aicsim-bench-XXXXXX", NULL);
    g_autofree char *in_c = start_kernel(parent, "c"), *in_cpp = start_kernel(parent, "cpp");
    bench_row("from an edit to the result, a kernel in C", edit_case_s(in_c, "kernel.c"), "s", BENCH_NO_TARGET, 0);
    bench_row("the same in C++", edit_case_s(in_cpp, "kernel.cpp"), "s", BENCH_AT_MOST, 1.5);
    bench_matmul_edits(parent);
    // In turns, so that a slow spell of the host strikes both.
    double c_s = INFINITY, cpp_s = INFINITY;
    for (int turn = 0; turn < TURN_COUNT; turn++) {
        c_s = fmin(c_s, small_tiles_s(in_c));
        cpp_s = fmin(cpp_s, small_tiles_s(in_cpp));
    }
    bench_row("125,000 small tiles in C++, against C", cpp_s / c_s, "times as long", BENCH_AT_MOST, 1.3);
    bench_program(1, BENCH_WORDS("rm", "-r", parent));
}
