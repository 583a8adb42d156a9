// What an author waits for after an edit, and what C++ costs beside C.
#include "tests/bench/bench.h"

#include <glib/gstdio.h>
#include <math.h>

enum { EDIT_COUNT = 3 };

static bench_command run_starter(int repeats, const char *folder, const char *size)
{
    bench_command run = bench_aicsim(repeats, BENCH_WORDS("run", folder, "--set", size, "--set", "TILE=64", "--json"));
    cJSON_Delete(run.json);
    return run;
}

// The first run precompiles the headers, as it does once for each user.
static double edit_to_result_s(const char *folder, const char *kernel_name)
{
    g_autofree char *kernel = g_build_filename(folder, kernel_name, NULL), *text = NULL;
    g_file_get_contents(kernel, &text, NULL, NULL);
    run_starter(1, folder, "n=4096");
    double best_s = INFINITY;
    for (int edit = 0; text && edit < EDIT_COUNT; edit++) {
        g_autofree char *edited = g_strdup_printf("%s\nenum { EDIT = %d };\n", text, edit);
        g_file_set_contents(kernel, edited, -1, NULL);
        best_s = fmin(best_s, run_starter(1, folder, "n=4096").wall_s);
    }
    return best_s;
}

static char *start_kernel(const char *parent, const char *template_name)
{
    char *folder = g_build_filename(parent, template_name, NULL);
    cJSON_Delete(bench_aicsim(1, BENCH_WORDS("new", folder, "--template", template_name, "--json")).json);
    return folder;
}

BENCHMARK(compile)
{
    g_autofree char *parent = g_dir_make_tmp("aicsim-bench-XXXXXX", NULL);
    g_autofree char *in_c = start_kernel(parent, "c"), *in_cpp = start_kernel(parent, "cpp");
    bench_row("from an edit to the result, a kernel in C", edit_to_result_s(in_c, "kernel.c"), "s", BENCH_NO_TARGET, 0);
    bench_row("the same in C++", edit_to_result_s(in_cpp, "kernel.cpp"), "s", BENCH_AT_MOST, 1.5);
    double c_s = run_starter(3, in_c, "n=8000000").simulate_s, cpp_s = run_starter(3, in_cpp, "n=8000000").simulate_s;
    bench_row("125,000 small tiles in C++, against C", cpp_s / c_s, "times as long", BENCH_AT_MOST, 1.3);
    bench_program(1, BENCH_WORDS("rm", "-r", parent));
}
