#include "tests/bench/bench.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double now_s(void)
{
    return (double)g_get_monotonic_time() * 1e-6;
}

// OpenBLAS picks its kernel when it loads, and falls back to a slow one on a processor newer than itself.
double bench_sgemm_flops_per_s(void)
{
    static double best;
    const char *cores[] = {NULL, __builtin_cpu_supports("avx2") ? "Haswell" : NULL,
                           __builtin_cpu_supports("avx512f") ? "SkylakeX" : NULL};
    if (best > 0) {
        return best;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++) {
        if (i > 0 && !cores[i]) {
            continue;
        }
        g_autofree char *choice = g_strconcat(cores[i] ? "OPENBLAS_CORETYPE=" : "DEFAULT_CORETYPE=", cores[i], NULL);
        const char *program = BUILD_ROOT "/tests/bench/sgemm";
        bench_command run = bench_program(1, BENCH_WORDS("env", "OPENBLAS_NUM_THREADS=1", choice, program));
        best = fmax(best, cJSON_GetNumberValue(run.json));
        cJSON_Delete(run.json);
    }
    bench_row("baseline: one-thread OpenBLAS sgemm, 2048 cubed", best * 1e-9, "GFLOP/s", BENCH_NO_TARGET, 0);
    return best;
}

double bench_memcpy_s(size_t size_bytes)
{
    g_autofree char *source = memset(g_malloc(size_bytes), 1, size_bytes);
    g_autofree char *target = memset(g_malloc(size_bytes), 2, size_bytes);
    double best_s = INFINITY;
    for (int i = 0; i < 5; i++) {
        double start_s = now_s();
        memcpy(target, source, size_bytes);
        __asm__ volatile("" : : "r"(target) : "memory");
        best_s = fmin(best_s, now_s() - start_s);
    }
    return best_s;
}

static bench_command run_once(const char *const *words)
{
    double start_s = now_s();
    GPid child = 0;
    int out = -1;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_pipes(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                  NULL, &child, NULL, &out, NULL, &error)) {
        bench_fail("%s", error->message);
        return (bench_command){NULL, NAN, NAN, NAN};
    }
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(out);
    g_io_channel_set_close_on_unref(channel, true);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_autofree char *text = NULL;
    gsize length = 0;
    g_io_channel_read_to_end(channel, &text, &length, NULL);
    int status = 0;
    struct rusage usage = {0};
    wait4(child, &status, 0, &usage);
    bench_command run = {.wall_s = now_s() - start_s, .peak_mb = (double)usage.ru_maxrss * 1024e-6};
    if (status != 0) {
        g_autofree char *line = g_strjoinv(" ", (char **)words);
        bench_fail("%s ended with status %d", line, WEXITSTATUS(status));
    }
    run.json = cJSON_Parse(text);
    run.simulate_s = cJSON_GetNumberValue(cJSON_GetObjectItem(cJSON_GetObjectItem(run.json, "host"), "simulate_s"));
    return run;
}

bench_command bench_program(int repeats, const char *const *words)
{
    bench_command best = run_once(words);
    for (int i = 1; i < repeats; i++) {
        bench_command run = run_once(words);
        best.simulate_s = fmin(best.simulate_s, run.simulate_s);
        best.wall_s = fmin(best.wall_s, run.wall_s);
        best.peak_mb = fmin(best.peak_mb, run.peak_mb);
        cJSON_Delete(run.json);
    }
    return best;
}

bench_command bench_aicsim(int repeats, const char *const *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, BUILD_ROOT "/aicsim");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) line = g_strv_builder_end(builder);
    return bench_program(repeats, (const char *const *)line);
}
