// The whole simulation of a matmul, with values and checks: against one-thread sgemm, and as it grows.
#include "tests/bench/bench.h"

static double simulate_s(const char *dtype, const char *out_dtype, const char *jobs)
{
    bench_command run =
        bench_aicsim(5, BENCH_WORDS("run", "matmul", "--set", "m=2048", "--set", "n=2048", "--set", "k=2048", "--set",
                                    dtype, "--set", out_dtype, "--jobs", jobs, "--no-verify", "--json"));
    cJSON_Delete(run.json);
    return run.simulate_s;
}

static bench_command with_rows(const char *m)
{
    bench_command run = bench_aicsim(2, BENCH_WORDS("run", "matmul", "--set", m, "--set", "n=2048", "--set", "k=2048",
                                                    "--jobs", "1", "--no-verify", "--json"));
    cJSON_Delete(run.json);
    return run;
}

BENCHMARK(matmul)
{
    double sgemm_s = 2.0 * 2048 * 2048 * 2048 / bench_sgemm_flops_per_s();
    double one_thread_s = simulate_s("dtype=float16", "out_dtype=float16", "1");
    bench_row("2048-cubed fp16 matmul, one thread", 100 * sgemm_s / one_thread_s, "% of sgemm", BENCH_AT_LEAST, 80);
    bench_row("the same on two threads", one_thread_s / simulate_s("dtype=float16", "out_dtype=float16", "2"),
              "times faster", BENCH_AT_LEAST, 1.8);
    bench_row("2048-cubed bf16 matmul, one thread",
              100 * sgemm_s / simulate_s("dtype=bfloat16", "out_dtype=bfloat16", "1"), "% of sgemm", BENCH_NO_TARGET,
              0);
    bench_row("2048-cubed int8 matmul, one thread", 100 * sgemm_s / simulate_s("dtype=int8", "out_dtype=int32", "1"),
              "% of sgemm", BENCH_NO_TARGET, 0);

    bench_command usual = with_rows("m=2048");
    bench_command taller = with_rows("m=20480");
    bench_row("fp16 with ten times the rows", taller.simulate_s / usual.simulate_s, "times the time", BENCH_AT_MOST,
              12);
    bench_row("its peak memory", taller.peak_mb / usual.peak_mb, "times as much", BENCH_AT_MOST, 10);
}
