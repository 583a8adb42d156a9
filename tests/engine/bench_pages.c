// What it costs to make inputs, to run a reference and to compare outputs.
#include "tests/bench/bench.h"

static bench_command verified_add(const char *elements)
{
    bench_command run = bench_aicsim(2, BENCH_WORDS("run", "elementwise", "--set", elements, "--jobs", "1", "--json"));
    cJSON_Delete(run.json);
    return run;
}

BENCHMARK(tensors)
{
    bench_command far = bench_aicsim(3, BENCH_WORDS("run", SOURCE_ROOT "/tests/engine/far_window/case.json", "--json"));
    cJSON_Delete(far.json);
    bench_row("a 4 GiB tensor, barely touched", far.wall_s, "s", BENCH_AT_MOST, 1);
    bench_row("  its peak memory", far.peak_mb, "MB", BENCH_AT_MOST, 200);

    bench_command base = verified_add("elements=8192000"), longer = verified_add("elements=81920000");
    bench_row("inputs, reference and comparison of ten times the data",
              (longer.wall_s - longer.simulate_s) / (base.wall_s - base.simulate_s), "times the time", BENCH_AT_MOST,
              12);
    bench_row("  their peak memory", longer.peak_mb / base.peak_mb, "times as much", BENCH_AT_MOST, 12);
}
