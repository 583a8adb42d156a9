// What the checker adds to a run, in host time and in memory, and how that grows with the work.
#include "tests/bench/bench.h"
#include "tests/check/kernels/patterns.h"

#include <math.h>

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
    bench_row("checks on an 8192-cubed matmul, timing only", large.slowdown, "times unchecked", BENCH_AT_MOST, 1.5);
    bench_row("the memory that they take", large.extra_mb, "MB", BENCH_NO_TARGET, 0);
    show_slowdown("checks on a 2048-cubed matmul with values", MATMUL(2048, 2048, 2048, "--set", "dtype=fp16"));
    show_slowdown("the same with ragged edges, which are padded", MATMUL(2047, 2041, 2043, "--set", "dtype=fp16"));
    show_slowdown("checks on an add of 8192 x 8192 with values", BENCH_WORDS("run", "elementwise/add_large"));
}

enum { USUAL_COLUMNS = 32000, USUAL_BLOCKS = 8 };

static bench_command run_pattern(int pattern, int columns, int blocks)
{
    g_autofree char *pattern_setting = g_strdup_printf("pattern=%d", pattern);
    g_autofree char *columns_setting = g_strdup_printf("columns=%d", columns);
    g_autofree char *blocks_setting = g_strdup_printf("blocks=%d", blocks);
    const char *path = SOURCE_ROOT "/tests/check/kernels/patterns.json";
    bench_command run = bench_aicsim(3, BENCH_WORDS("run", path, "--set", pattern_setting, "--set", columns_setting,
                                                    "--set", blocks_setting, "--timing-only", "--jobs", "1", "--json"));
    cJSON_Delete(run.json);
    return run;
}

// Returns how the peak memory grew.
static double show_growth(const char *what, bench_command usual, bench_command larger)
{
    g_autofree char *title = g_strconcat("checked, ten times the ", what, NULL);
    bench_row(title, larger.simulate_s / usual.simulate_s, "times the time", BENCH_AT_MOST, 12);
    return larger.peak_mb / usual.peak_mb;
}

BENCHMARK(check_growth)
{
    static const char *const names[PATTERN_COUNT] = {
        [PATTERN_STRIDED_STORES] = "strided stores",
        [PATTERN_STRIDED_LOADS] = "strided loads",
        [PATTERN_COLUMN_TILES] = "column tiles",
        [PATTERN_TWO_PITCHES] = "copies of two pitches",
        [PATTERN_CHANGING_PITCH] = "copies, each with a new pitch",
        [PATTERN_RAGGED_WORKSPACE] = "ragged tiles in one workspace",
        [PATTERN_ATOMICS] = "atomic updates",
        [PATTERN_SCALARS] = "scalar loads and stores",
        [PATTERN_SCALARS_AND_COPIES] = "scalar loads among strided copies",
        [PATTERN_FLAGS] = "flags",
        [PATTERN_QUEUES] = "turns of two queues",
    };
    double memory_growth = 0;
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        bench_command usual = run_pattern(pattern, USUAL_COLUMNS, USUAL_BLOCKS);
        bench_command larger = run_pattern(pattern, 10 * USUAL_COLUMNS, USUAL_BLOCKS);
        memory_growth = fmax(memory_growth, show_growth(names[pattern], usual, larger));
    }
    int strips = USUAL_COLUMNS / PATTERN_STRIP_COLUMNS;
    bench_command usual = run_pattern(PATTERN_STRIDED_STORES, USUAL_COLUMNS, strips);
    bench_command larger = run_pattern(PATTERN_STRIDED_STORES, 10 * USUAL_COLUMNS, 10 * strips);
    memory_growth = fmax(memory_growth, show_growth("blocks, with a strip each", usual, larger));
    bench_row("their peak memory, at worst", memory_growth, "times as much", BENCH_AT_MOST, 10);
}
