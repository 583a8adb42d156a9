// What the check of a large winner costs, on a sample and with all values.
#include "tests/bench/bench.h"

// A sweep of one point, which is timed and then checked. `option` may be NULL.
static bench_command check_winner(const char *m, const char *n, const char *option)
{
    bench_command sweep = bench_aicsim(2, BENCH_WORDS("sweep", "matmul", "--set", m, "--set", n, "--set", "k=4096",
                                                      "--vary", "base_m=128", "--jobs", "1", "--json", option));
    cJSON_Delete(sweep.json);
    return sweep;
}

BENCHMARK(winner)
{
    bench_command full = check_winner("m=4096", "n=4096", "--full-check");
    bench_command sampled = check_winner("m=4096", "n=4096", NULL), larger = check_winner("m=8192", "n=20480", NULL);
    bench_row("checking a 4096-cubed winner on a sample", full.wall_s / sampled.wall_s, "times as fast as in full",
              BENCH_NO_TARGET, 0);
    bench_row("  its peak memory", sampled.peak_mb, "MB", BENCH_AT_MOST, 1000);
    bench_row("  ten times the work", larger.wall_s / sampled.wall_s, "times the time", BENCH_AT_MOST, 12);
    bench_row("  its peak memory", larger.peak_mb, "MB", BENCH_AT_MOST, 1000);
}
