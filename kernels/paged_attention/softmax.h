// The softmax of one step, on a vector core: from S to P, with a peak and a sum for each head.
#ifndef PAGED_ATTENTION_SOFTMAX_H
#define PAGED_ATTENTION_SOFTMAX_H

#include "vector.h"

// Some rows of the scores, and of P. In UB, their v1 tiles follow one another.
typedef struct {
    __gm__ float *scores;
    __gm__ bfloat16_t *weights;
    uint32_t rows, keys;
} Strip;

static __aicore__ inline Strip strip_from(const AttentionTiling *t, Strip strip, uint32_t key)
{
    strip.scores += key;
    strip.weights += key;
    strip.keys = (uint32_t)min_of(t->strip_keys, strip.keys - key);
    return strip;
}

static __aicore__ inline __ubuf__ float *load_scores(Vector *core, Strip strip)
{
    const AttentionTiling *t = core->tiling;
    __ubuf__ float *scores = (__ubuf__ float *)tque_alloc(&core->in);
    for (uint32_t key = 0; key < strip.keys; key += t->v1.columns) {
        int64_t keys = min_of(t->v1.columns, strip.keys - key);
        rows_load(scores + key * strip.rows, strip.scores + key,
                  rows_of(FP32_BYTES, strip.rows, keys, t->step_keys, round_up(keys, FRACTAL)));
    }
    tque_enque(&core->in, (LocalTensor)scores);
    return (__ubuf__ float *)tque_deque(&core->in);
}

static __aicore__ inline void fold_peaks(Vector *core, Strip strip, __ubuf__ float *scores)
{
    const AttentionTiling *t = core->tiling;
    for (uint32_t key = 0; key < strip.keys; key += t->v1.columns) {
        uint32_t keys = (uint32_t)min_of(t->v1.columns, strip.keys - key);
        asc_sync_pipe(PIPE_V);
        rows_reduce_fold(ROWS_MAX, core->lanes, rows_matrix(scores + key * strip.rows, round_up(keys, FRACTAL)),
                         strip.rows, keys);
    }
}

// P = exp(scale * (S - peak)). It is summed before it is rounded.
static __aicore__ inline void exponentiate(Vector *core, Strip strip, __ubuf__ float *scores, RowOperand peak)
{
    const AttentionTiling *t = core->tiling;
    for (uint32_t key = 0; key < strip.keys; key += t->v1.columns) {
        uint32_t keys = (uint32_t)min_of(t->v1.columns, strip.keys - key);
        uint32_t pitch = (uint32_t)round_up(keys, FRACTAL), count = strip.rows * pitch;
        __ubuf__ float *x = scores + key * strip.rows;
        RowOperand tile = rows_matrix(x, pitch);
        rows_apply(ROWS_SUB, tile, tile, peak, strip.rows, keys);
        asc_sync_pipe(PIPE_V);
        asc_mul_scalar(x, x, SOFTMAX_SCALE, count);
        asc_sync_pipe(PIPE_V);
        asc_exp(x, x, count);
        asc_sync_pipe(PIPE_V);

        __ubuf__ bfloat16_t *p = (__ubuf__ bfloat16_t *)tque_alloc(&core->weights);
        asc_float2bfloat16_rn(p, x, count);
        tque_enque(&core->weights, (LocalTensor)p);
        rows_reduce_fold(ROWS_ADD, core->lanes, tile, strip.rows, keys);

        p = (__ubuf__ bfloat16_t *)tque_deque(&core->weights);
        rows_store(strip.weights + key, p, rows_of(BF16_BYTES, strip.rows, keys, t->step_keys, pitch));
        tque_free(&core->weights, (LocalTensor)p);
    }
}

// Two passes: the peaks, then P and its sums. Rows that are longer than a strip are loaded for each.
static __aicore__ inline void softmax_rows(Vector *core, Strip all, uint32_t row, Statistics statistics)
{
    const AttentionTiling *t = core->tiling;
    bool stays = all.keys <= (uint32_t)t->strip_keys;
    __ubuf__ float *scores = 0;

    rows_reduce_begin(ROWS_MAX, core->lanes, all.rows);
    for (uint32_t key = 0; key < all.keys; key += t->strip_keys) {
        Strip strip = strip_from(t, all, key);
        scores = load_scores(core, strip);
        fold_peaks(core, strip, scores);
        if (!stays) {
            tque_free(&core->in, (LocalTensor)scores);
        }
    }
    asc_sync_pipe(PIPE_V);
    rows_reduce_end(ROWS_MAX, statistics.peak + row, core->lanes, all.rows);
    asc_sync_pipe(PIPE_V);

    RowOperand peak = rows_broadcast(core->blocks[0], statistics.peak, row, all.rows);
    rows_reduce_begin(ROWS_ADD, core->lanes, all.rows);
    asc_sync_pipe(PIPE_V);
    for (uint32_t key = 0; key < all.keys; key += t->strip_keys) {
        Strip strip = strip_from(t, all, key);
        if (!stays) {
            scores = load_scores(core, strip);
        }
        exponentiate(core, strip, scores, peak);
        tque_free(&core->in, (LocalTensor)scores);
    }
    asc_sync_pipe(PIPE_V);
    rows_reduce_end(ROWS_ADD, statistics.sum + row, core->lanes, all.rows);
    asc_sync_pipe(PIPE_V);
}

static __aicore__ inline void softmax_step(Vector *core, Attention *attention, const Step *step)
{
    const AttentionTiling *t = core->tiling;
    Statistics statistics = core->of_step[attention->scores.turn % t->slots];
    __gm__ float *scores = (__gm__ float *)ring_receive(&attention->scores);
    __gm__ bfloat16_t *weights = (__gm__ bfloat16_t *)ring_acquire(&attention->weights);
    for (uint32_t row = 0; row < core->heads; row += t->v1.rows) {
        int64_t offset = (int64_t)(core->first_head + row) * t->step_keys;
        Strip all = {scores + offset, weights + offset, (uint32_t)min_of(t->v1.rows, core->heads - row),
                     (uint32_t)step->keys};
        softmax_rows(core, all, row, statistics);
    }
    ring_publish(&attention->weights);
    ring_release(&attention->scores);
}

#endif
