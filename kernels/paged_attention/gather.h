// For manual_unroll: the vector cores join the two halves of Q and K, and the pages of a step, in the workspace.
#ifndef PAGED_ATTENTION_GATHER_H
#define PAGED_ATTENTION_GATHER_H

#include "lib/row_copies.h"
#include "lib/tpipe.h"

#include "steps.h"

typedef struct {
    TQue tiles;
    uint32_t turn; // the two cores take tiles in turn
} Gatherer;

// A tile of an ND matrix is a burst for each row, and one of an NZ matrix a burst for each strip.
static __aicore__ inline RowCopy bursts_of(Matrix matrix, int64_t rows, int64_t columns)
{
    int64_t pitch = matrix.layout.pitch;
    return matrix.layout.strip == 0
               ? rows_of(BF16_BYTES, rows, columns, pitch, columns)
               : rows_of(BF16_BYTES, columns / FRACTAL, rows * FRACTAL, pitch * FRACTAL, rows * FRACTAL);
}

static __aicore__ inline void copy_matrix(Gatherer *gatherer, VectorTile v0, Matrix target, Matrix source, int32_t rows,
                                          int32_t columns)
{
    for (int32_t row = 0; row < rows; row += v0.rows) {
        for (int32_t column = 0; column < columns; column += v0.columns) {
            if (gatherer->turn++ % 2 != asc_get_sub_block_id()) {
                continue;
            }
            int64_t height = min_of(v0.rows, rows - row), width = min_of(v0.columns, columns - column);
            LocalTensor tile = tque_alloc(&gatherer->tiles);
            rows_load((__ubuf__ void *)tile, element_of(source, row, column), bursts_of(source, height, width));
            tque_enque(&gatherer->tiles, tile);

            tile = tque_deque(&gatherer->tiles);
            rows_store(element_of(target, row, column), (__ubuf__ void *)tile, bursts_of(target, height, width));
            tque_free(&gatherer->tiles, tile);
        }
    }
}

static __aicore__ inline void gather_pages(Gatherer *gatherer, const Attention *attention, const Step *step,
                                           Matrix target, __gm__ uint8_t *cache, int32_t columns)
{
    const AttentionTiling *t = &attention->tiling;
    for (int32_t key = 0; key < step->keys; key += t->block_size) {
        Matrix page = cached(t, cache, columns, look_up(attention, step->task.entry, step->first_key + key));
        copy_matrix(gatherer, t->v0, part_from(target, key, 0), page, t->block_size, columns);
    }
}

static __aicore__ inline void gather_keys(Gatherer *gatherer, Attention *attention, const Step *step)
{
    const AttentionTiling *t = &attention->tiling;
    __gm__ uint8_t *slot = ring_acquire(&attention->gathered_keys);
    Matrix q = gathered_q(slot), k = gathered_k(t, slot);
    if (is_first(step)) {
        copy_matrix(gatherer, t->v0, q, queries_of(attention, step, attention->q_nope, LATENT), t->head_tile, LATENT);
        copy_matrix(gatherer, t->v0, part_from(q, 0, LATENT), queries_of(attention, step, attention->q_rope, ROPE),
                    t->head_tile, ROPE);
    }
    gather_pages(gatherer, attention, step, k, attention->k_nope, LATENT);
    gather_pages(gatherer, attention, step, part_from(k, 0, LATENT), attention->k_rope, ROPE);
    ring_publish(&attention->gathered_keys);
}

static __aicore__ inline void gather_values(Gatherer *gatherer, Attention *attention, const Step *step)
{
    Matrix v = gathered_v(&attention->tiling, ring_acquire(&attention->gathered_values));
    gather_pages(gatherer, attention, step, v, attention->v, LATENT);
    ring_publish(&attention->gathered_values);
}

#endif
