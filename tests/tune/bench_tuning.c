// How fast a sweep and a tune are, and how close tune and matmul's planner come to the best of a longer search.
#include "tests/bench/bench.h"

#include <math.h>

// The matmuls of several language models, for decoding and for prefill.
static const char MODEL_SHAPES[] = SOURCE_ROOT "/tests/tune/llm-gemms.csv";

typedef struct {
    const char *name, *m, *n, *k;
    const char *base_m, *base_n, *base_k; // of the plain sweep
} shape;

// Each sweep has over 1000 tilings that fit, around the sizes that an author would try.
static const shape shapes[] = {
    {"square", "m=2048", "n=2048", "k=2048", "base_m=96:256:32", "base_n=96:256:32", "base_k=32,64,128"},
    {"tall", "m=16384", "n=256", "k=1024", "base_m=96:256:32", "base_n=96:256:32", "base_k=32,64,128"},
    {"M = 16", "m=16", "n=4096", "k=4096", "base_m=16", "base_n=32:256:16", "base_k=32,64,128,256"},
    {"ragged", "m=1000", "n=3000", "k=1500", "base_m=96:256:32", "base_n=96:256:32", "base_k=32,64,128"},
    {"larger than L2", "m=512", "n=16384", "k=6144", "base_m=96:256:32", "base_n=96:256:32", "base_k=32,64,128"},
};

static double number_of(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static double best_us(const cJSON *study)
{
    return number_of(cJSON_GetArrayItem(cJSON_GetObjectItem(study, "rows"), 0), "task_us");
}

static int usable_count(const cJSON *study)
{
    int count = 0;
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, cJSON_GetObjectItem(study, "rows"))
    {
        count += !isnan(number_of(row, "task_us"));
    }
    return count;
}

BENCHMARK(sweep)
{
    bench_command sweep = bench_aicsim(
        1, BENCH_WORDS("sweep", "matmul", "--set", "m=4096", "--set", "n=4096", "--set", "k=4096", "--set", "base_k=64",
                       "--vary", "base_m=96:160:16", "--vary", "base_n=128:192:16", "--vary", "step_ka=2,4", "--vary",
                       "step_kb=2,4", "--vary", "order=linear,swizzle", "--jobs", "2", "--json"));
    bench_sgemm_flops_per_s();
    bench_row("sweep of a 4096-cubed matmul on two cores", usable_count(sweep.json) * 60 / sweep.wall_s, "tilings/min",
              BENCH_AT_LEAST, 1000);
    bench_row("  its valid tilings", usable_count(sweep.json), "", BENCH_AT_LEAST, 200);
    cJSON_Delete(sweep.json);
}

static bench_command tune_model_shapes(void)
{
    bench_sgemm_flops_per_s();
    bench_command tune =
        bench_aicsim(1, BENCH_WORDS("tune", "matmul", "--shapes", MODEL_SHAPES, "--jobs", "2", "--json"));
    int checked_count = 0;
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, cJSON_GetObjectItem(tune.json, "rows"))
    {
        checked_count += cJSON_IsTrue(cJSON_GetObjectItem(row, "outputs_compared"));
    }
    bench_row("tune of 30 matmuls of language models on two cores", tune.wall_s, "s", BENCH_AT_MOST, 120);
    bench_row("  twice its largest process", 2 * tune.peak_mb, "MB", BENCH_AT_MOST, 2000);
    bench_row("  winners whose values were compared", checked_count, "", BENCH_AT_LEAST, 30);
    return tune;
}

BENCHMARK(shapes)
{
    cJSON_Delete(tune_model_shapes().json);
}

SLOW_BENCHMARK(thorough)
{
    bench_command usual = tune_model_shapes();
    bench_command thorough = bench_aicsim(1, BENCH_WORDS("tune", "matmul", "--shapes", MODEL_SHAPES, "--thorough",
                                                         "--no-check", "--leaders", "0", "--jobs", "2", "--json"));
    bench_row("the same with --thorough, and no checks", thorough.wall_s, "s", BENCH_NO_TARGET, 0);
    const cJSON *rows = cJSON_GetObjectItem(usual.json, "rows");
    const cJSON *thorough_rows = cJSON_GetObjectItem(thorough.json, "rows");
    for (int i = 0; i < cJSON_GetArraySize(rows); i++) {
        const cJSON *row = cJSON_GetArrayItem(rows, i);
        double ratio = number_of(row, "task_us") / number_of(cJSON_GetArrayItem(thorough_rows, i), "task_us");
        g_autofree char *what =
            g_strdup_printf("  the usual winner of %s", cJSON_GetStringValue(cJSON_GetObjectItem(row, "name")));
        bench_row(what, 100 * ratio, "% of its time", BENCH_AT_MOST, 101);
    }
    cJSON_Delete(usual.json);
    cJSON_Delete(thorough.json);
}

static void compare_on(const shape *problem)
{
    bench_command tune = bench_aicsim(1, BENCH_WORDS("tune", "matmul", "--set", problem->m, "--set", problem->n,
                                                     "--set", problem->k, "--jobs", "2", "--json"));
    bench_command sweep =
        bench_aicsim(1, BENCH_WORDS("sweep", "matmul", "--set", problem->m, "--set", problem->n, "--set", problem->k,
                                    "--vary", problem->base_m, "--vary", problem->base_n, "--vary", problem->base_k,
                                    "--vary", "step_ka=2,4,8", "--vary", "step_kb=1,2,4", "--vary",
                                    "order=linear,swizzle,diagonal", "--no-check", "--leaders", "0", "--json"));
    int tilings = usable_count(sweep.json);
    g_autofree char *what = g_strdup_printf("tune, %s: %s %s %s", problem->name, problem->m, problem->n, problem->k);
    bench_row(what, tune.wall_s, "s", BENCH_AT_MOST, 60);
    bench_row("  valid tilings of a plain sweep", tilings, "", BENCH_AT_LEAST, 1000);
    bench_row("  tune's runs", 100 * number_of(tune.json, "runs") / tilings, "% of those", BENCH_AT_MOST, 20);
    bench_row("  its winner", 100 * best_us(tune.json) / best_us(sweep.json), "% of the sweep's best time",
              BENCH_AT_MOST, 101);
    bench_row("  the planner's default", 100 * number_of(tune.json, "default_us") / best_us(tune.json),
              "% of the tuned time", BENCH_AT_MOST, 110);
    cJSON_Delete(tune.json);
    cJSON_Delete(sweep.json);
}

SLOW_BENCHMARK(tune)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        compare_on(&shapes[i]);
    }
}
