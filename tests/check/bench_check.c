// What the checker adds to a run, in host time and in memory.
#include "tests/bench/bench.h"

typedef struct {
    double slowdown, extra_mb;
} cost;

static cost cost_of_checks(const char *const *arguments)
{
    bench_command runs[2];
    for (int checked = 0; checked < 2; checked++) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_addv(builder, (const char **)arguments);
        g_strv_builder_add_many(builder, "--jobs", "1", "--no-verify", "--json", checked ? NULL : "--no-check", NULL);
        g_auto(GStrv) words = g_strv_builder_end(builder);
        runs[checked] = bench_aicsim(3, (const char *const *)words);
        cJSON_Delete(runs[checked].json);
    }
    return (cost){runs[1].simulate_s / runs[0].simulate_s, runs[1].peak_mb - runs[0].peak_mb};
}

#define MATMUL(m, n, k, ...)                                                                                           \
    BENCH_WORDS("run", "matmul", "--set", "m=" #m, "--set", "n=" #n, "--set", "k=" #k, __VA_ARGS__)

static void show_slowdown(const char *what, const char *const *arguments)
{
    bench_row(what, cost_of_checks(arguments).slowdown, "times unchecked", BENCH_NO_TARGET, 0);
}

BENCHMARK(check)
{
    cost large = cost_of_checks(MATMUL(8192, 8192, 8192, "--timing-only"));
    bench_row("checks on an 8192-cubed matmul, timing only", large.slowdown, "times unchecked", BENCH_AT_MOST, 2);
    bench_row("the memory that they take", large.extra_mb, "MB", BENCH_NO_TARGET, 0);
    show_slowdown("checks on a 2048-cubed matmul with values", MATMUL(2048, 2048, 2048, "--set", "dtype=fp16"));
    show_slowdown("the same with ragged edges, which are padded", MATMUL(2047, 2041, 2043, "--set", "dtype=fp16"));
    show_slowdown("checks on an add of 8192 x 8192 with values", BENCH_WORDS("run", "elementwise/add_large"));
}
