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
    __gm__ uint8_t *saved_states;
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

// A task is one head tile of one batch entry, with one share of its keys. The cores take tasks in turn.
typedef struct {
    int32_t number;
    int32_t entry, head_tile; // the latter counts through all entries
    int32_t split, splits;
    int32_t first_key, end_key;
} Task;

// Some keys of a task, or none if the core has no task left.
typedef struct {
    Task task;
    int32_t first_key, keys;
} Step;

static __aicore__ inline Task task_of(const Attention *attention, int32_t number)
{
    const AttentionTiling *t = &attention->tiling;
    Task task;
    task.number = number;
    task.split = number / head_tile_count(t);
    task.head_tile = number % head_tile_count(t);
    task.entry = task.head_tile / (t->heads / t->head_tile);
    int32_t length = LENGTHS(attention)[task.entry], share = share_of(t, length);
    task.splits = (int32_t)ceil_div(length, share);
    task.first_key = task.split * share;
    task.end_key = (int32_t)min_of(task.first_key + share, length);
    return task;
}

// In q_nope, q_rope and out.
static __aicore__ inline int64_t first_row(const Attention *attention, const Task *task)
{
    return (int64_t)task->head_tile * attention->tiling.head_tile;
}

static __aicore__ inline bool is_first(const Step *step)
{
    return step->first_key == step->task.first_key;
}

static __aicore__ inline bool is_last(const Step *step)
{
    return step->first_key + step->keys == step->task.end_key;
}

static __aicore__ inline void move_to(const AttentionTiling *t, Step *step, int32_t key)
{
    int32_t left = step->task.end_key - key;
    step->first_key = key;
    step->keys = t->step_keys;
    if (!t->gathers) {
        step->keys = (int32_t)min_of(min_of(step->keys, left), t->block_size - key % t->block_size);
    }
    while (step->keys > left) { // 4 pages, 2 or 1
        step->keys /= 2;
    }
}

// The first step of this core's first task from that number on that has any keys.
static __aicore__ inline Step first_step(const Attention *attention, int64_t number)
{
    const AttentionTiling *t = &attention->tiling;
    Step step = {{0, 0, 0, 0, 0, 0, 0}, 0, 0};
    for (; step.keys == 0 && number < (int64_t)head_tile_count(t) * t->kv_splits; number += asc_get_block_num()) {
        step.task = task_of(attention, (int32_t)number);
        if (step.task.split < step.task.splits) {
            move_to(t, &step, step.task.first_key);
        }
    }
    return step;
}

static __aicore__ inline void advance(const Attention *attention, Step *step)
{
    if (is_last(step)) {
        *step = first_step(attention, step->task.number + asc_get_block_num());
    } else {
        move_to(&attention->tiling, step, step->first_key + step->keys);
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
    return part_from(matrix_at(tensor, false, 0, columns), first_row(attention, &step->task), 0);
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
