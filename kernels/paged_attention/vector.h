// The buffers of a vector core, which takes half of a task's heads.
#ifndef PAGED_ATTENTION_VECTOR_H
#define PAGED_ATTENTION_VECTOR_H

#include "lib/row_copies.h"
#include "lib/rows.h"
#include "lib/tpipe.h"

#include "steps.h"

#define SOFTMAX_SCALE (1.0F / 24) // 1 / sqrt(FEATURES)

// For each head, the largest score, unscaled, and the sum of exp(scale * (score - peak)). The sums follow the peaks.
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

static __aicore__ inline Statistics statistics_at(const AttentionTiling *t, __ubuf__ float *peak)
{
    Statistics statistics = {peak, peak + statistic_bytes(t) / FP32_BYTES};
    return statistics;
}

// Rows of the first or the second half of a head tile, as far as there are any.
static __aicore__ inline void take_heads(Vector *core, int64_t side, int64_t row, int64_t rows)
{
    int64_t first = side * half_tile(core->tiling);
    int64_t end = min_of(first + half_tile(core->tiling), core->tiling->head_tile);
    core->first_head = (uint32_t)(first + row);
    core->heads = (uint32_t)max_of(0, min_of(rows, end - core->first_head));
}

static __aicore__ inline void vector_init(Vector *core, const AttentionTiling *t)
{
    core->tiling = t;
    take_heads(core, asc_get_sub_block_id(), 0, half_tile(t));
    TPipe *pipe = &core->pipe;
    tpipe_init(pipe);
    tpipe_init_queue(pipe, &core->output, TPOSITION_VECOUT, "output", 1, state_bytes(t));
    tpipe_init_queue(pipe, &core->in, TPOSITION_VECIN, "in", BUFFERS, in_bytes(t));
    tpipe_init_queue(pipe, &core->weights, TPOSITION_VECOUT, "P", BUFFERS, tile_bytes(t->v1, BF16_BYTES));
    core->lanes = new_floats(core, "lanes", t->v1.rows * ROWS_LANES * FP32_BYTES);
    core->blocks[0] = new_floats(core, "broadcast", ROWS_BLOCK * statistic_bytes(t));
    core->blocks[1] = new_floats(core, "second broadcast", ROWS_BLOCK * statistic_bytes(t));
    core->old_factor = new_floats(core, "old factor", statistic_bytes(t));
    core->new_factor = new_floats(core, "new factor", statistic_bytes(t));
    for (int32_t slot = 0; slot < t->slots; slot++) {
        core->of_step[slot] = statistics_at(t, new_floats(core, "statistics", 2 * statistic_bytes(t)));
    }
}

#endif
