// The runs that docs/operators.md lists, each with the least that it has to do.
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    double input_bytes, cube_flops;
} roofline;

#define ATTENTION_BYTES(batch, heads, keys) (2.0 * ((batch) * (heads) * 576.0 + (keys) * (576.0 + 512)))
#define ATTENTION_WORK(batch, heads, keys) ATTENTION_BYTES(batch, heads, keys), 2.0 * (heads) * (keys) * (576 + 512)

static const roofline rooflines[] = {
    {"elementwise", 2 * 2.0 * 1048576, 0},
    {"elementwise/add_large", 2 * 2.0 * 67108864, 0},
    {"matmul --set m=4096 --set n=4096 --set k=4096", 2 * 2.0 * 4096 * 4096, 2.0 * 4096 * 4096 * 4096},
    {"paged_attention", ATTENTION_WORK(4, 32, 1024 + 700 + 513 + 1000)},
    {"paged_attention/dynamic_pa_low_lantency", ATTENTION_WORK(4, 32, 4 * 256)},
    {"paged_attention/dynamic_pa_high_throughput_dview_large", ATTENTION_WORK(32, 128, 32 * 4096)},
    {"paged_attention/dynamic_pa_high_throughput_dview_large_dyn_unalign", ATTENTION_WORK(32, 128, 32 * 4087)},
    {"paged_attention/dynamic_pa_high_throughput_only_batch_loop", ATTENTION_WORK(32, 128, 32 * 4096)},
    {"concat/concat_dim2_float32_moe", 4.0 * 67 * 7168, 0},
    {"concat --set shapes=[[32768,512],[32768,64]]", 4.0 * 32768 * 576, 0},
    {"softmax", 4.0 * 4096 * 1024, 0},
    {"rms_norm", 2.0 * 2049 * 4096, 0},
    {"matmul_gelu", 2.0 * (1536 + 2048) * 1024, 2.0 * 1536 * 2048 * 1024},
};

// Ascend910B1: 1.6 TB/s, and 24 cubes that do 16 x 16 x 16 multiply-adds a cycle at 1850 MHz.
static inline double hbm_bound_us(const roofline *run)
{
    return run->input_bytes / 1.6e6;
}

static inline double cube_bound_us(const roofline *run)
{
    return run->cube_flops / (24 * 2 * 4096 * 1850.0);
}

static inline char **roofline_words(const roofline *run)
{
    g_autofree char *line = g_strconcat("run ", run->name, " --timing-only --no-check --json", NULL);
    return g_strsplit(line, " ", -1);
}
