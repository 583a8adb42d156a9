// The work of one AI core as a list of steps, which its cube core and its vector cores each walk on their own.
#ifndef PAGED_ATTENTION_STEPS_H
#define PAGED_ATTENTION_STEPS_H

#include "c_api/asc_simd.h"

#include "lib/matmul_tiling.h"
#include "lib/ring.h"

#include "tiling.h"

typedef struct {
    AttentionTiling tiling;
    __gm__ uint8_t *q_nope, *q_rope, *k_nope, *k_rope, *v;
    __gm__ int32_t *block_table, *seq_lens;
    __gm__ float *out;
    Ring scores, partials;                        // from the cube: S = Q K^T, and O' = P V
    Ring weights, gathered_keys, gathered_values; // to the cube: P, and what gather.h puts together
} Attention;

#ifdef IMMEDIATE_LENGTHS
static const int32_t immediate_lengths[] = {IMMEDIATE_LENGTHS}, immediate_table[] = {IMMEDIATE_TABLE};
#define LENGTHS(attention) immediate_lengths
#define TABLE(attention) immediate_table
#else
#define LENGTHS(attention) (attention)->seq_lens
#define TABLE(attention) (attention)->block_table
#endif

// A task is one head tile of one batch entry, and a step is some of its keys. The cores take tasks in turn.
typedef struct {
    int32_t task, entry, length;
    int32_t first_key, keys; // no keys: past the last step
} Step;

static __aicore__ inline bool is_first(const Step *step)
{
    return step->first_key == 0;
}

static __aicore__ inline bool is_last(const Step *step)
{
    return step->first_key + step->keys == step->length;
}

// The task's first row in q_nope, q_rope and out.
static __aicore__ inline int64_t first_row(const Attention *attention, const Step *step)
{
    return (int64_t)step->task * attention->tiling.head_tile;
}

static __aicore__ inline int32_t keys_from(const AttentionTiling *t, int32_t first_key, int32_t length)
{
    int32_t keys = t->step_keys, left = length - first_key;
    if (!t->gathers) {
        return (int32_t)min_of(min_of(keys, left), t->block_size - first_key % t->block_size);
    }
    while (keys > left) { // 4 blocks, 2 or 1
        keys /= 2;
    }
    return keys;
}

static __aicore__ inline Step first_step_of(const Attention *attention, int32_t task)
{
    const AttentionTiling *t = &attention->tiling;
    Step step = {task, task / (t->heads / t->head_tile), 0, 0, 0};
    if (step.entry < t->batch) {
        step.length = LENGTHS(attention)[step.entry];
        step.keys = keys_from(t, 0, step.length);
    }
    return step;
}

static __aicore__ inline Step first_step(const Attention *attention)
{
    return first_step_of(attention, (int32_t)asc_get_block_idx());
}

static __aicore__ inline void advance(const Attention *attention, Step *step)
{
    if (is_last(step)) {
        *step = first_step_of(attention, step->task + (int32_t)asc_get_block_num());
    } else {
        step->first_key += step->keys;
        step->keys = keys_from(&attention->tiling, step->first_key, step->length);
    }
}

// --- Matrices of bfloat16 in GM ---

typedef struct {
    __gm__ uint8_t *start;
    MatmulLayout layout;
} Matrix;

static __aicore__ inline Matrix matrix_at(__gm__ uint8_t *start, bool is_nz, int32_t rows, int32_t columns)
{
    Matrix matrix = {start, {BF16_BYTES, is_nz ? FRACTAL : 0, is_nz ? rows : columns}};
    return matrix;
}

static __aicore__ inline __gm__ uint8_t *element_of(Matrix matrix, int64_t row, int64_t column)
{
    return matrix.start + matmul_offset_bytes(matrix.layout, row, column);
}

static __aicore__ inline Matrix part_from(Matrix matrix, int64_t row, int64_t column)
{
    matrix.start = element_of(matrix, row, column);
    return matrix;
}

static __aicore__ inline Matrix queries_of(const Attention *attention, const Step *step, __gm__ uint8_t *tensor,
                                           int32_t columns)
{
    return part_from(matrix_at(tensor, false, 0, columns), first_row(attention, step), 0);
}

// The row of the caches that holds a key.
static __aicore__ inline int64_t look_up(const Attention *attention, int32_t entry, int32_t key)
{
    const AttentionTiling *t = &attention->tiling;
    int64_t page = TABLE(attention)[(int64_t)entry * t->table_width + key / t->block_size];
    return page * t->block_size + key % t->block_size;
}

// A cache from that row to the end of its page.
static __aicore__ inline Matrix cached(const AttentionTiling *t, __gm__ uint8_t *cache, int32_t columns, int64_t row)
{
    int64_t in_page = row % t->block_size;
    __gm__ uint8_t *page = cache + (row - in_page) * columns * BF16_BYTES;
    return part_from(matrix_at(page, t->cache_is_nz, t->block_size, columns), in_page, 0);
}

// What a slot of gathered_keys or gathered_values holds. K and V keep the format of the caches.
static __aicore__ inline Matrix gathered_q(__gm__ uint8_t *slot)
{
    return matrix_at(slot, false, 0, FEATURES);
}

static __aicore__ inline Matrix gathered_k(const AttentionTiling *t, __gm__ uint8_t *slot)
{
    return matrix_at(slot + q_bytes(t), t->cache_is_nz, t->step_keys, FEATURES);
}

static __aicore__ inline Matrix gathered_v(const AttentionTiling *t, __gm__ uint8_t *slot)
{
    return matrix_at(slot, t->cache_is_nz, t->step_keys, LATENT);
}

#endif
