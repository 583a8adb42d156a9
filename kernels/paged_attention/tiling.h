// What the host step tells the kernel, and the sizes that both derive from it.
#ifndef PAGED_ATTENTION_TILING_H
#define PAGED_ATTENTION_TILING_H

#include "lib/integers.h"

enum {
    LATENT = 512, // columns of q_nope, k_nope, v and out
    ROPE = 64,
    FEATURES = LATENT + ROPE,
    FRACTAL = 16,
    BF16_BYTES = 2,
    FP32_BYTES = 4,
    MAX_UNROLL = 4,
    MAX_SLOTS = MAX_UNROLL + 1,
    BUFFERS = 2,
};

#define VARIANT_NAMES "standard|unroll|manual_unroll|immediate|batch_loop"
enum { STANDARD, UNROLL, MANUAL_UNROLL, IMMEDIATE, BATCH_LOOP };

// m x k x n is one mmad, and k_l1 columns of A and rows of B are staged in L1 at a time.
typedef struct {
    int32_t m, k, n, k_l1;
} CubeTile;

typedef struct {
    int32_t rows, columns;
} VectorTile;

typedef struct {
    int32_t batch, heads, head_tile, block_size, table_width, cache_is_nz;
    int32_t kv_splits; // the most tasks among which an entry's keys are shared out
    int32_t step_keys; // the most that one softmax step takes
    int32_t gathers;   // a step is several pages, which the vector cores put together
    int32_t lead;      // steps by which the first product runs ahead of the second
    int32_t slots;     // of each ring
    CubeTile c1, c2;
    VectorTile v0, v1, v2;

    int32_t holds_p; // all of a step's P stays in L1, or else it is staged like K and V
    int32_t panel_slots, l0_slots, l0c_slots;
    int32_t strip_keys; // columns of scores that UB holds at a time, in whole v1 tiles
} AttentionTiling;

// The keys that each task of an entry takes, but for the last: whole pages to gather, or whole tiles of the cube.
// A short entry may need fewer tasks than kv_splits.
LIB_SHARED int32_t share_of(const AttentionTiling *t, int64_t length)
{
    return (int32_t)round_up(ceil_div(length, t->kv_splits), t->gathers ? t->block_size : 128);
}

LIB_SHARED int32_t head_tile_count(const AttentionTiling *t)
{
    return t->batch * (t->heads / t->head_tile);
}

// --- The workspace: a slot of each ring. Each starts on a line of L2. ---

LIB_SHARED int64_t matrix_bytes(int64_t rows, int64_t columns, int64_t element_bytes)
{
    return round_up(rows * columns * element_bytes, 512);
}

LIB_SHARED int64_t scores_bytes(const AttentionTiling *t)
{
    return matrix_bytes(t->head_tile, t->step_keys, FP32_BYTES);
}

LIB_SHARED int64_t weights_bytes(const AttentionTiling *t)
{
    return matrix_bytes(t->head_tile, t->step_keys, BF16_BYTES);
}

LIB_SHARED int64_t partials_bytes(const AttentionTiling *t)
{
    return matrix_bytes(t->head_tile, LATENT, FP32_BYTES);
}

LIB_SHARED int64_t q_bytes(const AttentionTiling *t)
{
    return matrix_bytes(round_up(t->head_tile, FRACTAL), FEATURES, BF16_BYTES);
}

// Q, and then K.
LIB_SHARED int64_t gathered_keys_bytes(const AttentionTiling *t)
{
    return t->gathers ? q_bytes(t) + matrix_bytes(t->step_keys, FEATURES, BF16_BYTES) : 0;
}

LIB_SHARED int64_t gathered_values_bytes(const AttentionTiling *t)
{
    return t->gathers ? matrix_bytes(t->step_keys, LATENT, BF16_BYTES) : 0;
}

LIB_SHARED int64_t core_workspace_bytes(const AttentionTiling *t)
{
    return t->slots *
           (scores_bytes(t) + weights_bytes(t) + partials_bytes(t) + gathered_keys_bytes(t) + gathered_values_bytes(t));
}

// --- A slot of each buffer of the cube core. The two products take turns in them. ---

LIB_SHARED int64_t p_bytes(const AttentionTiling *t)
{
    return t->holds_p ? round_up(t->head_tile, FRACTAL) * t->step_keys * BF16_BYTES
                      : (int64_t)t->c2.m * t->c2.k_l1 * BF16_BYTES;
}

LIB_SHARED int32_t p_slots(const AttentionTiling *t)
{
    return t->holds_p ? 1 : BUFFERS;
}

LIB_SHARED int64_t panel_bytes(const AttentionTiling *t)
{
    return max_of((int64_t)t->c1.k_l1 * t->c1.n, (int64_t)t->c2.k_l1 * t->c2.n) * BF16_BYTES;
}

LIB_SHARED int64_t l0a_bytes(const AttentionTiling *t)
{
    return max_of((int64_t)t->c1.m * t->c1.k, (int64_t)t->c2.m * t->c2.k) * BF16_BYTES;
}

LIB_SHARED int64_t l0b_bytes(const AttentionTiling *t)
{
    return max_of((int64_t)t->c1.k * t->c1.n, (int64_t)t->c2.k * t->c2.n) * BF16_BYTES;
}

LIB_SHARED int64_t l0c_bytes(const AttentionTiling *t)
{
    return max_of((int64_t)t->c1.m * t->c1.n, (int64_t)t->c2.m * t->c2.n) * FP32_BYTES;
}

// --- And of a vector core, which takes half of the heads ---

LIB_SHARED int32_t half_tile(const AttentionTiling *t)
{
    return (int32_t)ceil_div(t->head_tile, 2);
}

LIB_SHARED int64_t tile_bytes(VectorTile tile, int64_t element_bytes)
{
    return (int64_t)tile.rows * tile.columns * element_bytes;
}

// A float for each head.
LIB_SHARED int64_t statistic_bytes(const AttentionTiling *t)
{
    return round_up(half_tile(t), 8) * FP32_BYTES;
}

// The output so far, then its peaks and its sums.
LIB_SHARED int64_t state_bytes(const AttentionTiling *t)
{
    return (int64_t)half_tile(t) * LATENT * FP32_BYTES + 2 * statistic_bytes(t);
}

// Where the keys are shared out, each task leaves the states of its two vector cores in the workspace, after the rings.
LIB_SHARED int64_t saved_state_bytes(const AttentionTiling *t)
{
    return t->kv_splits > 1 ? round_up(state_bytes(t), 512) : 0;
}

// A strip of scores, a tile of a partial output, or the statistics of a saved state.
LIB_SHARED int64_t in_bytes(const AttentionTiling *t)
{
    int64_t floats = max_of((int64_t)t->v1.rows * t->strip_keys, (int64_t)t->v2.rows * t->v2.columns);
    return max_of(floats * FP32_BYTES, 2 * statistic_bytes(t));
}

#endif
