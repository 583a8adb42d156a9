// What a whole run costs the host: without values, when cached, and as the work grows.
#include "tests/bench/bench.h"

#include <stdio.h>

static bench_command timed_matmul(int m, int n, int k)
{
    char sides[3][24];
    snprintf(sides[0], sizeof sides[0], "m=%d", m);
    snprintf(sides[1], sizeof sides[1], "n=%d", n);
    snprintf(sides[2], sizeof sides[2], "k=%d", k);
    bench_command run = bench_aicsim(3, BENCH_WORDS("run", "matmul", "--set", sides[0], "--set", sides[1], "--set",
                                                    sides[2], "--timing-only", "--no-check", "--jobs", "1", "--json"));
    cJSON_Delete(run.json);
    return run;
}

BENCHMARK(timing)
{
    bench_command run = timed_matmul(8192, 8192, 8192);
    double sgemm_s = 2.0 * 8192 * 8192 * 8192 / bench_sgemm_flops_per_s();
    bench_row("8192-cubed matmul, timing only, no checks", sgemm_s / run.simulate_s, "times faster than sgemm",
              BENCH_AT_LEAST, 50);
    bench_row("  its peak memory", run.peak_mb, "MB", BENCH_AT_MOST, 100);
    bench_row("a matmul of 16 x 28672 x 4096, the same way", 1e3 * timed_matmul(16, 28672, 4096).simulate_s, "ms",
              BENCH_NO_TARGET, 0);
    bench_row("one of 16 x 16 x 16, which is what a launch costs", 1e3 * timed_matmul(16, 16, 16).simulate_s, "ms",
              BENCH_NO_TARGET, 0);
}

BENCHMARK(cached)
{
    bench_command run = bench_aicsim(10, BENCH_WORDS("run", "elementwise", "--set", "elements=65536", "--json"));
    bench_row("a small cached case, the whole command", run.wall_s, "s", BENCH_AT_MOST, 0.1);
    cJSON_Delete(run.json);
}

typedef struct {
    const char *name;
    const char *elements, *tile, *blocks;
} workload;

static const workload few_blocks = {NULL, "n=2048000", "TILE=320", "cores=40"};
static const workload finer = {"instructions", "n=2048000", "TILE=32", "cores=40"};
static const workload longer = {"data", "n=20480000", "TILE=320", "cores=40"};
static const workload many_blocks = {NULL, "n=2048000", "TILE=320", "cores=6400"};
static const workload more_blocks = {"blocks", "n=20480000", "TILE=320", "cores=64000"};

typedef struct {
    const char *name;
    const char *options[3]; // the last ones may be NULL
} run_mode;

static bench_command run_starter(const workload *work, const run_mode *mode)
{
    bench_command run = bench_aicsim(2, BENCH_WORDS("run", "starter", "--set", work->elements, "--set", work->tile,
                                                    "--set", work->blocks, "--jobs", "1", "--json", mode->options[0],
                                                    mode->options[1], mode->options[2]));
    cJSON_Delete(run.json);
    return run;
}

static void compare_growth(bench_command usual, const workload *larger, const run_mode *mode)
{
    bench_command grown = run_starter(larger, mode);
    g_autofree char *what = g_strdup_printf("ten times the %s, %s", larger->name, mode->name);
    bench_row(what, grown.simulate_s / usual.simulate_s, "times the time", BENCH_AT_MOST, 12);
    bench_row("  peak memory", grown.peak_mb / usual.peak_mb, "times as much", BENCH_AT_MOST, 10);
}

BENCHMARK(scaling)
{
    g_autofree char *folder = g_dir_make_tmp("aicsim-bench-XXXXXX", NULL);
    g_autofree char *out = g_strconcat("--out=", folder, NULL);
    const run_mode modes[] = {
        {"timing only", {"--timing-only", "--no-check"}},
        {"with values and checks", {"--no-verify"}},
        {"with a timeline", {"--timing-only", out, "--trace-cores=aiv0"}},
    };
    for (const run_mode *mode = modes; mode < modes + G_N_ELEMENTS(modes); mode++) {
        bench_command usual = run_starter(&few_blocks, mode);
        compare_growth(usual, &finer, mode);
        compare_growth(usual, &longer, mode);
        compare_growth(run_starter(&many_blocks, mode), &more_blocks, mode);
    }
    bench_program(1, BENCH_WORDS("/bin/rm", "-r", folder));
}
