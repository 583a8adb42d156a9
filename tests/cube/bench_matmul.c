// The whole simulation of a 2048-cubed matmul, with values and checks, against one-thread sgemm.
#include "tests/bench/bench.h"

static double simulate_s(const char *dtype, const char *out_dtype, const char *jobs)
{
    bench_command run =
        bench_aicsim(3, BENCH_WORDS("run", "matmul", "--set", "m=2048", "--set", "n=2048", "--set", "k=2048", "--set",
                                    dtype, "--set", out_dtype, "--jobs", jobs, "--json"));
    cJSON_Delete(run.json);
    return run.simulate_s;
}

BENCHMARK(matmul)
{
    double sgemm_s = 2.0 * 2048 * 2048 * 2048 / bench_sgemm_flops_per_s();
    double one_thread_s = simulate_s("dtype=float16", "out_dtype=float16", "1");
    bench_row("2048-cubed fp16 matmul, one thread", 100 * sgemm_s / one_thread_s, "% of sgemm", BENCH_AT_LEAST, 70);
    bench_row("the same on two threads", one_thread_s / simulate_s("dtype=float16", "out_dtype=float16", "2"),
              "times faster", BENCH_AT_LEAST, 1.5);
    bench_row("2048-cubed bf16 matmul, one thread",
              100 * sgemm_s / simulate_s("dtype=bfloat16", "out_dtype=bfloat16", "1"), "% of sgemm", BENCH_NO_TARGET,
              0);
    bench_row("2048-cubed int8 matmul, one thread", 100 * sgemm_s / simulate_s("dtype=int8", "out_dtype=int32", "1"),
              "% of sgemm", BENCH_NO_TARGET, 0);
}
