// The four large attention cases, with values and checks, against one-thread sgemm.
#include "tests/bench/bench.h"

BENCHMARK(attention)
{
    const struct {
        const char *name;
        double keys;
    } cases[] = {
        {"dview_large", 4096},
        {"only_batch_loop", 4096},
        {"dview_large_dyn_valid_shape", 4096},
        {"dview_large_dyn_unalign", 4087},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("paged_attention/dynamic_pa_high_throughput_", cases[i].name, NULL);
        g_autofree char *what = g_strconcat("attention, ", cases[i].name, NULL);
        double sgemm_s = 2.0 * 32 * 128 * cases[i].keys * (576 + 512) / bench_sgemm_flops_per_s();
        bench_command run = bench_aicsim(2, BENCH_WORDS("run", path, "--jobs", "1", "--json"));
        cJSON_Delete(run.json);
        bench_row(what, run.simulate_s / sgemm_s, "times sgemm", BENCH_AT_MOST, 4);
        bench_row("its peak memory, with the reference", run.peak_mb, "MB", BENCH_AT_MOST, 1500);
    }
}
