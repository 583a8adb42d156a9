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
              BENCH_AT_LEAST, 20);
    bench_row("its peak memory", run.peak_mb, "MB", BENCH_AT_MOST, 100);
}

BENCHMARK(cached)
{
    bench_command run = bench_aicsim(10, BENCH_WORDS("run", "elementwise", "--set", "elements=65536", "--json"));
    bench_row("a small cached case, the whole command", run.wall_s, "s", BENCH_AT_MOST, 0.1);
    cJSON_Delete(run.json);
}

static bench_command checked_add(const char *elements, const char *tile)
{
    bench_command run = bench_aicsim(3, BENCH_WORDS("run", "elementwise", "--set", elements, "--set", tile, "--set",
                                                    "cores=40", "--no-verify", "--jobs", "1", "--json"));
    cJSON_Delete(run.json);
    return run;
}

BENCHMARK(scaling)
{
    bench_command base = checked_add("elements=8192000", "tile=1280");
    bench_command finer = checked_add("elements=8192000", "tile=128");
    bench_command longer = checked_add("elements=81920000", "tile=1280");
    bench_row("ten times the instructions", finer.simulate_s / base.simulate_s, "times the time", BENCH_AT_MOST, 12);
    bench_row("their peak memory", finer.peak_mb / base.peak_mb, "times as much", BENCH_NO_TARGET, 0);
    bench_row("ten times the data", longer.simulate_s / base.simulate_s, "times the time", BENCH_AT_MOST, 12);
}
