// The merge of partial outputs, on a vector core: O = old_factor * O + new_factor * O', and in the end O / sum.
#ifndef PAGED_ATTENTION_MERGE_H
#define PAGED_ATTENTION_MERGE_H

#include "vector.h"

enum { ALL_SAVED_FLAG = 10 }; // the first that the rings leave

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
}

static __aicore__ inline void start_output(Vector *core, __gm__ float *partial)
{
    core->o = (__ubuf__ float *)tque_alloc(&core->output);
    core->running = statistics_at(core->tiling, core->o + half_tile(core->tiling) * LATENT);
    take_partial(core, partial, 0);
}

static __aicore__ inline void start_statistics(const Vector *core, Statistics first)
{
    uint32_t size_bytes = (uint32_t)round_up(core->heads, ROWS_BLOCK) * FP32_BYTES;
    asc_copy_ub2ub(core->running.peak, first.peak, size_bytes);
    asc_copy_ub2ub(core->running.sum, first.sum, size_bytes);
    asc_sync_pipe(PIPE_V);
}

static __aicore__ inline void add_to_output(Vector *core, __gm__ float *partial, Statistics statistics)
{
    merge_statistics(core, statistics);
    RowOperand old_factor = rows_broadcast(core->blocks[0], core->old_factor, 0, core->heads);
    RowOperand new_factor = rows_broadcast(core->blocks[1], core->new_factor, 0, core->heads);
    asc_sync_pipe(PIPE_V);
    scale_output(core, ROWS_MUL, old_factor, core->tiling->v1);
    take_partial(core, partial, &new_factor);
}

static __aicore__ inline void store_output(Vector *core, __gm__ float *target, int64_t size_bytes)
{
    tque_enque(&core->output, (LocalTensor)core->o);
    LocalTensor o = tque_deque(&core->output);
    asc_copy_ub2gm(target, (__ubuf__ float *)o, size_bytes);
    tque_free(&core->output, o);
}

static __aicore__ inline void finish_output(Vector *core, const Attention *attention, const Task *task,
                                            __ubuf__ float *sum)
{
    RowOperand divisor = rows_broadcast(core->blocks[1], sum, 0, core->heads);
    asc_sync_pipe(PIPE_V);
    scale_output(core, ROWS_DIV, divisor, core->tiling->v2);
    store_output(core, attention->out + (first_row(attention, task) + core->first_head) * LATENT,
                 core->heads * LATENT * FP32_BYTES);
}

static __aicore__ inline __gm__ float *saved_state(const Attention *attention, const Task *task, int32_t split,
                                                   int64_t side)
{
    const AttentionTiling *t = &attention->tiling;
    int64_t number = ((int64_t)task->head_tile * t->kv_splits + split) * 2 + side;
    return (__gm__ float *)(attention->saved_states + number * saved_state_bytes(t));
}

static __aicore__ inline void merge_step(Vector *core, Attention *attention, const Step *step)
{
    const Task *task = &step->task;
    Statistics statistics = core->of_step[attention->partials.turn % core->tiling->slots];
    __gm__ float *partial = (__gm__ float *)ring_receive(&attention->partials) + core->first_head * LATENT;
    if (core->heads == 0) { // the second core, with a head tile of 1
        ring_release(&attention->partials);
        return;
    }
    if (is_first(step)) {
        start_output(core, partial);
    } else {
        add_to_output(core, partial, statistics);
    }
    ring_release(&attention->partials);

    if (is_last(step) && task->splits == 1) {
        finish_output(core, attention, task, is_first(step) ? statistics.sum : core->running.sum);
        return;
    }
    if (is_first(step)) {
        start_statistics(core, statistics);
    }
    if (is_last(step)) {
        store_output(core, saved_state(attention, task, task->split, asc_get_sub_block_id()),
                     state_bytes(core->tiling));
    }
}

static __aicore__ inline Statistics load_statistics(Vector *core, __gm__ float *state, int64_t row)
{
    const AttentionTiling *t = core->tiling;
    LocalTensor slot = tque_alloc(&core->in);
    asc_copy_gm2ub((__ubuf__ float *)slot, state + half_tile(t) * LATENT, 2 * statistic_bytes(t));
    tque_enque(&core->in, slot);
    slot = tque_deque(&core->in);
    asc_copy_ub2ub(core->of_step[0].peak, (__ubuf__ float *)slot, 2 * statistic_bytes(t));
    tque_free(&core->in, slot);
    asc_sync_pipe(PIPE_V);
    return statistics_at(t, core->of_step[0].peak + row);
}

// Some rows of one side's saved states, which merge just as steps do.
static __aicore__ inline void merge_states(Vector *core, const Attention *attention, const Task *task, int64_t side,
                                           int64_t row)
{
    for (int32_t split = 0; split < task->splits; split++) {
        __gm__ float *state = saved_state(attention, task, split, side);
        Statistics statistics = load_statistics(core, state, row);
        if (split == 0) {
            start_output(core, state + row * LATENT);
            start_statistics(core, statistics);
        } else {
            add_to_output(core, state + row * LATENT, statistics);
        }
    }
    finish_output(core, attention, task, core->running.sum);
}

// Once every vector core has saved its states, they all take a few heads at a time, whoever computed them.
static __aicore__ inline void merge_splits(Vector *core, const Attention *attention)
{
    asc_sync_inter_arrive(PIPE_MTE3, ALL_SAVED_FLAG);
    asc_sync_inter_wait(PIPE_S, ALL_SAVED_FLAG);

    const AttentionTiling *t = core->tiling;
    int64_t rows = round_up(t->v2.rows, ROWS_BLOCK), slices = ceil_div(half_tile(t), rows);
    for (int64_t number = asc_get_block_idx() * 2 + asc_get_sub_block_id(); number < head_tile_count(t) * 2 * slices;
         number += asc_get_block_num() * 2) {
        Task task = task_of(attention, (int32_t)(number / slices / 2));
        int64_t side = number / slices % 2, row = number % slices * rows;
        take_heads(core, side, row, rows);
        if (task.splits > 1 && core->heads > 0) {
            merge_states(core, attention, &task, side, row);
        }
    }
}

#endif
