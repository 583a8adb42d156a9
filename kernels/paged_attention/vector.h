// A vector core's part, for its half of the heads: the softmax of each step, and the merge of the steps' results.
#ifndef PAGED_ATTENTION_VECTOR_H
#define PAGED_ATTENTION_VECTOR_H

#include "lib/row_copies.h"
#include "lib/rows.h"
#include "lib/tpipe.h"

#include "steps.h"

#define SOFTMAX_SCALE (1.0F / 24) // 1 / sqrt(FEATURES)

// For each head, the largest score, unscaled, and the sum of exp(scale * (score - peak)).
typedef struct {
    __ubuf__ float *peak, *sum;
} Statistics;

typedef struct {
    const AttentionTiling *tiling;
    uint32_t first_head, heads;
    TPipe pipe;
    TQue in, weights, output;
    __ubuf__ float *o; // the output so far, from a task's first step to its last
    Statistics running, of_step[MAX_SLOTS];
    __ubuf__ float *old_factor, *new_factor;
    __ubuf__ float *lanes, *blocks[2]; // scratch for reductions and broadcasts
} Vector;

static __aicore__ inline __ubuf__ float *new_floats(Vector *core, const char *name, int64_t size_bytes)
{
    return (__ubuf__ float *)tpipe_init_buffer(&core->pipe, TPOSITION_VECCALC, name, size_bytes);
}

static __aicore__ inline void vector_init(Vector *core, const AttentionTiling *t)
{
    core->tiling = t;
    core->first_head = asc_get_sub_block_id() * half_tile(t);
    core->heads = (uint32_t)min_of(half_tile(t), t->head_tile - core->first_head);
    TPipe *pipe = &core->pipe;
    tpipe_init(pipe);
    tpipe_init_queue(pipe, &core->output, TPOSITION_VECOUT, "output", 1, half_tile(t) * LATENT * FP32_BYTES);
    tpipe_init_queue(pipe, &core->in, TPOSITION_VECIN, "in", BUFFERS, in_bytes(t));
    tpipe_init_queue(pipe, &core->weights, TPOSITION_VECOUT, "P", BUFFERS, tile_bytes(t->v1, BF16_BYTES));
    core->lanes = new_floats(core, "lanes", t->v1.rows * ROWS_LANES * FP32_BYTES);
    core->blocks[0] = new_floats(core, "broadcast", ROWS_BLOCK * statistic_bytes(t));
    core->blocks[1] = new_floats(core, "second broadcast", ROWS_BLOCK * statistic_bytes(t));
    core->old_factor = new_floats(core, "old factor", statistic_bytes(t));
    core->new_factor = new_floats(core, "new factor", statistic_bytes(t));
    core->running.peak = new_floats(core, "peak", statistic_bytes(t));
    core->running.sum = new_floats(core, "sum", statistic_bytes(t));
    for (int32_t slot = 0; slot < t->slots; slot++) {
        core->of_step[slot].peak = new_floats(core, "peak of a step", statistic_bytes(t));
        core->of_step[slot].sum = new_floats(core, "sum of a step", statistic_bytes(t));
    }
}

// --- The softmax of one step ---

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

// --- The merge: O = old_factor * O + new_factor * O' ---

// Turns the distances to the new peak into the factors: exp(scale * distance).
static __aicore__ inline void make_factors(const Vector *core)
{
    asc_mul_scalar(core->old_factor, core->old_factor, SOFTMAX_SCALE, core->heads);
    asc_mul_scalar(core->new_factor, core->new_factor, SOFTMAX_SCALE, core->heads);
    asc_sync_pipe(PIPE_V);
    asc_exp(core->old_factor, core->old_factor, core->heads);
    asc_exp(core->new_factor, core->new_factor, core->heads);
}

static __aicore__ inline void merge_statistics(const Vector *core, Statistics step)
{
    Statistics running = core->running;
    __ubuf__ float *peak = core->blocks[0];
    uint32_t heads = core->heads;
    asc_max(peak, running.peak, step.peak, heads);
    asc_sync_pipe(PIPE_V);
    asc_sub(core->old_factor, running.peak, peak, heads);
    asc_sub(core->new_factor, step.peak, peak, heads);
    asc_sync_pipe(PIPE_V);
    asc_copy_ub2ub(running.peak, peak, statistic_bytes(core->tiling));
    make_factors(core);
    asc_sync_pipe(PIPE_V);
    asc_mul(running.sum, running.sum, core->old_factor, heads);
    asc_mul(step.sum, step.sum, core->new_factor, heads);
    asc_sync_pipe(PIPE_V);
    asc_add(running.sum, running.sum, step.sum, heads);
}

// O = O op column, tile by tile.
static __aicore__ inline void scale_output(const Vector *core, RowOperation operation, RowOperand by, VectorTile tile)
{
    for (uint32_t row = 0; row < core->heads; row += tile.rows) {
        for (uint32_t column = 0; column < LATENT; column += tile.columns) {
            RowOperand o = rows_from(rows_matrix(core->o, LATENT), row, column);
            rows_apply(operation, o, o, rows_from(by, row, 0), min_of(tile.rows, core->heads - row),
                       min_of(tile.columns, LATENT - column));
        }
    }
}

// O = O', or with a factor O += factor * O'.
static __aicore__ inline void take_partial(Vector *core, __gm__ float *partial, const RowOperand *factor)
{
    VectorTile tile = core->tiling->v2;
    for (uint32_t row = 0; row < core->heads; row += tile.rows) {
        for (uint32_t column = 0; column < LATENT; column += tile.columns) {
            uint32_t rows = (uint32_t)min_of(tile.rows, core->heads - row);
            uint32_t columns = (uint32_t)min_of(tile.columns, LATENT - column);
            LocalTensor slot = tque_alloc(&core->in);
            rows_load((__ubuf__ void *)slot, partial + row * LATENT + column,
                      rows_of(FP32_BYTES, rows, columns, LATENT, columns));
            tque_enque(&core->in, slot);

            RowOperand x = rows_matrix((__ubuf__ float *)tque_deque(&core->in), columns);
            RowOperand o = rows_from(rows_matrix(core->o, LATENT), row, column);
            if (factor) {
                rows_apply(ROWS_MUL, x, x, rows_from(*factor, row, 0), rows, columns);
                asc_sync_pipe(PIPE_V);
                rows_apply(ROWS_ADD, o, o, x, rows, columns);
            } else {
                asc_copy_ub2ub(o.first, x.first, rows, x.row_stride, 0, o.row_stride - x.row_stride);
            }
            tque_free(&core->in, slot);
        }
    }
    asc_sync_pipe(PIPE_V);
}

static __aicore__ inline void start_output(Vector *core, Attention *attention, Statistics step, bool merges_later)
{
    if (merges_later) {
        asc_copy_ub2ub(core->running.peak, step.peak, statistic_bytes(core->tiling));
        asc_copy_ub2ub(core->running.sum, step.sum, statistic_bytes(core->tiling));
    }
    core->o = (__ubuf__ float *)tque_alloc(&core->output);
    take_partial(core, (__gm__ float *)ring_receive(&attention->partials) + core->first_head * LATENT, 0);
}

// O is scaled while the cube is still at work on O'.
static __aicore__ inline void add_to_output(Vector *core, Attention *attention, Statistics step)
{
    merge_statistics(core, step);
    RowOperand old_factor = rows_broadcast(core->blocks[0], core->old_factor, 0, core->heads);
    RowOperand new_factor = rows_broadcast(core->blocks[1], core->new_factor, 0, core->heads);
    asc_sync_pipe(PIPE_V);
    scale_output(core, ROWS_MUL, old_factor, core->tiling->v1);
    take_partial(core, (__gm__ float *)ring_receive(&attention->partials) + core->first_head * LATENT, &new_factor);
}

static __aicore__ inline void finish_output(Vector *core, __gm__ float *out, __ubuf__ float *sum)
{
    RowOperand divisor = rows_broadcast(core->blocks[1], sum, 0, core->heads);
    asc_sync_pipe(PIPE_V);
    scale_output(core, ROWS_DIV, divisor, core->tiling->v2);
    tque_enque(&core->output, (LocalTensor)core->o);

    LocalTensor o = tque_deque(&core->output);
    asc_copy_ub2gm(out + core->first_head * LATENT, (__ubuf__ float *)o, core->heads * LATENT * FP32_BYTES);
    tque_free(&core->output, o);
}

static __aicore__ inline void merge_step(Vector *core, Attention *attention, const Step *step)
{
    Statistics statistics = core->of_step[attention->partials.turn % core->tiling->slots];
    if (core->heads == 0) { // the second core, with a head tile of 1
        ring_receive(&attention->partials);
    } else if (is_first(step)) {
        start_output(core, attention, statistics, !is_last(step));
    } else {
        add_to_output(core, attention, statistics);
    }
    ring_release(&attention->partials);
    if (is_last(step) && core->heads > 0) {
        finish_output(core, attention->out + first_row(attention, step) * LATENT,
                      is_first(step) ? statistics.sum : core->running.sum);
    }
}

#endif
