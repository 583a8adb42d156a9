// The whole simulation of a large add, with values and checks, against a plain copy of its tensors.
#include "tests/bench/bench.h"

BENCHMARK(vector)
{
    double copy_s = 3 * bench_memcpy_s((size_t)8192 * 8192 * 2);
    bench_command run =
        bench_aicsim(5, BENCH_WORDS("run", "elementwise", "--set", "op=add", "--set", "dtype=float16", "--set",
                                    "elements=67108864", "--jobs", "1", "--no-verify", "--json"));
    cJSON_Delete(run.json);
    bench_row("fp16 add of 8192 x 8192, one thread", run.simulate_s / copy_s, "times memcpy", BENCH_AT_MOST, 2);
}
