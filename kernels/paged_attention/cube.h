// The cube core's part: S = Q K^T and O' = P V. Only the live keys of a step are loaded or multiplied.
#ifndef PAGED_ATTENTION_CUBE_H
#define PAGED_ATTENTION_CUBE_H

#include "lib/matmul_instructions.h"

#include "steps.h"

typedef struct {
    TPipe pipe;
    TQue q, p, panels, sums;
    LocalTensor l0a, l0b;
    uint32_t l0_turn; // L0A and L0B change hands too often for a queue, so their flags are set by hand
    MatmulWindow held_q;
} Cube;

// Q and K come in two matrices that stand side by side. P and V are all in the left one.
typedef struct {
    Matrix left, right;
    int32_t left_columns;
} Operand;

typedef struct {
    CubeTile tile;
    int32_t m, k, n;
    Operand a, b;
    const MatmulWindow *held_a; // all of A in L1, or null
    bool b_is_transposed;
    __gm__ float *c;
    int32_t c_pitch;
} Product;

static __aicore__ inline Operand side_by_side(Matrix left, Matrix right)
{
    Operand operand = {left, right, LATENT};
    return operand;
}

static __aicore__ inline Operand whole(Matrix matrix)
{
    Operand operand = {matrix, matrix, INT32_MAX};
    return operand;
}

static __aicore__ inline void cube_init(Cube *cube, const AttentionTiling *t)
{
    TPipe *pipe = &cube->pipe;
    tpipe_init(pipe);
    tpipe_init_queue(pipe, &cube->q, TPOSITION_A1, "Q", 1, q_bytes(t));
    tpipe_init_queue(pipe, &cube->p, TPOSITION_A1, "P", p_slots(t), p_bytes(t));
    tpipe_init_queue(pipe, &cube->panels, TPOSITION_B1, "K and V", t->panel_slots, panel_bytes(t));
    cube->l0a = tpipe_init_buffer(pipe, TPOSITION_A2, "A2", t->l0_slots * l0a_bytes(t));
    cube->l0b = tpipe_init_buffer(pipe, TPOSITION_B2, "B2", t->l0_slots * l0b_bytes(t));
    tpipe_init_queue(pipe, &cube->sums, TPOSITION_CO1, "sums", t->l0c_slots, l0c_bytes(t));
    cube->l0_turn = 0;
    for (int32_t slot = 0; slot < t->l0_slots; slot++) {
        asc_sync_notify(PIPE_M, PIPE_MTE1, (event_t)slot);
    }
    asc_set_l0c_copy_params(1, 1, 1);
}

static __aicore__ inline void cube_finish(Cube *cube, const AttentionTiling *t)
{
    for (int32_t slot = 0; slot < t->l0_slots; slot++) {
        asc_sync_wait(PIPE_M, PIPE_MTE1, (event_t)slot);
    }
    tpipe_destroy(&cube->pipe);
}

// Brings part of an operand into L1, as NZ.
static __aicore__ inline MatmulWindow stage(TQue *queue, const Operand *operand, int32_t row, int32_t rows,
                                            int32_t column, int32_t columns)
{
    MatmulWindow panel = {tque_alloc(queue), 0, (int32_t)round_up(rows, FRACTAL)};
    int32_t on_left = (int32_t)max_of(0, min_of(columns, operand->left_columns - column));
    if (on_left > 0) {
        matmul_copy_to_l1(panel.strip, panel.strip_rows, element_of(operand->left, row, column), operand->left.layout,
                          rows, on_left);
    }
    if (on_left < columns) {
        matmul_copy_to_l1(panel.strip + (uint64_t)on_left * panel.strip_rows * BF16_BYTES, panel.strip_rows,
                          element_of(operand->right, row, column + on_left - operand->left_columns),
                          operand->right.layout, rows, columns - on_left);
    }
    tque_enque(queue, panel.strip);
    tque_deque(queue);
    return panel;
}

static __aicore__ inline MatmulWindow window_from(MatmulWindow panel, int32_t row, int32_t column)
{
    panel.strip += (uint64_t)column * panel.strip_rows * BF16_BYTES;
    panel.row += row;
    return panel;
}

static __aicore__ inline void multiply_in_l0(Cube *cube, const AttentionTiling *t, LocalTensor sums, MatmulWindow a,
                                             MatmulWindow b, bool b_is_transposed, int32_t m, int32_t k, int32_t n,
                                             MatmulStart start)
{
    uint32_t slot = cube->l0_turn++ % t->l0_slots;
    LocalTensor l0a = cube->l0a + slot * l0a_bytes(t), l0b = cube->l0b + slot * l0b_bytes(t);
    asc_sync_wait(PIPE_M, PIPE_MTE1, (event_t)slot);
    matmul_load_l0a(l0a, a, BF16_BYTES, false, m, k);
    matmul_load_l0b(l0b, b, MATMUL_BF16, b_is_transposed, n, k);
    asc_sync_notify(PIPE_MTE1, PIPE_M, (event_t)slot);

    asc_sync_wait(PIPE_MTE1, PIPE_M, (event_t)slot);
    if (start == MATMUL_FROM_L0C && m / FRACTAL * (n / FRACTAL) < 10 && t->l0_slots > 1) {
        asc_sync_pipe(PIPE_M); // so short an mmad could overtake the one before
    }
    // With m = 1 the cube would read A as a plain vector.
    asc_mmad((__cc__ float *)sums, (__ca__ bfloat16_t *)l0a, (__cb__ bfloat16_t *)l0b, max_of(m, 2), k, n, 0, false,
             false, start == MATMUL_FROM_ZERO);
    asc_sync_notify(PIPE_M, PIPE_MTE1, (event_t)slot);
}

// One tile of C, summed over all of K.
static __aicore__ inline void multiply_tile(Cube *cube, const AttentionTiling *t, const Product *product, int32_t row,
                                            int32_t column)
{
    const CubeTile *tile = &product->tile;
    const bool transposed = product->b_is_transposed;
    int32_t m = (int32_t)min_of(tile->m, product->m - row), n = (int32_t)min_of(tile->n, product->n - column);
    LocalTensor sums = tque_alloc(&cube->sums);
    for (int32_t first = 0; first < product->k; first += tile->k_l1) {
        int32_t depth = (int32_t)min_of(tile->k_l1, product->k - first);
        MatmulWindow a = product->held_a ? window_from(*product->held_a, row, first)
                                         : stage(&cube->p, &product->a, row, m, first, depth);
        MatmulWindow b = transposed ? stage(&cube->panels, &product->b, column, n, first, depth)
                                    : stage(&cube->panels, &product->b, first, depth, column, n);
        matmul_describe_panel(false, a.strip_rows);
        if (!transposed) {
            matmul_describe_panel(true, b.strip_rows);
        }
        for (int32_t k = 0; k < depth; k += tile->k) {
            MatmulWindow a_part = window_from(a, 0, k);
            MatmulWindow b_part = transposed ? window_from(b, 0, k) : window_from(b, k, 0);
            multiply_in_l0(cube, t, sums, a_part, b_part, transposed, m, (int32_t)min_of(tile->k, depth - k), n,
                           first + k == 0 ? MATMUL_FROM_ZERO : MATMUL_FROM_L0C);
        }
        if (!product->held_a) {
            tque_free(&cube->p, a.strip);
        }
        tque_free(&cube->panels, b.strip);
    }
    tque_enque(&cube->sums, sums);

    sums = tque_deque(&cube->sums);
    asc_copy_l0c2gm(product->c + (int64_t)row * product->c_pitch + column, (__cc__ float *)sums, n, m, product->c_pitch,
                    round_up(m, FRACTAL), 0, NoQuant, 0, false, true);
    tque_free(&cube->sums, sums);
}

static __aicore__ inline void multiply(Cube *cube, const AttentionTiling *t, const Product *product)
{
    for (int32_t column = 0; column < product->n; column += product->tile.n) {
        for (int32_t row = 0; row < product->m; row += product->tile.m) {
            multiply_tile(cube, t, product, row, column);
        }
    }
}

// Q stays in L1 from a task's first step to its last.
static __aicore__ inline void compute_scores(Cube *cube, Attention *attention, const Step *step)
{
    const AttentionTiling *t = &attention->tiling;
    Operand q, k;
    if (t->gathers) {
        __gm__ uint8_t *slot = ring_receive(&attention->gathered_keys);
        q = whole(gathered_q(slot));
        k = whole(gathered_k(t, slot));
    } else {
        int64_t row = look_up(attention, step->task.entry, step->first_key);
        q = side_by_side(queries_of(attention, step, attention->q_nope, LATENT),
                         queries_of(attention, step, attention->q_rope, ROPE));
        k = side_by_side(cached(t, attention->k_nope, LATENT, row), cached(t, attention->k_rope, ROPE, row));
    }
    if (is_first(step)) {
        cube->held_q = stage(&cube->q, &q, 0, t->head_tile, 0, FEATURES);
    }

    __gm__ float *scores = (__gm__ float *)ring_acquire(&attention->scores);
    Product product = {t->c1, t->head_tile, FEATURES, step->keys, q, k, &cube->held_q, true, scores, t->step_keys};
    multiply(cube, t, &product);
    ring_publish(&attention->scores);

    if (is_last(step)) {
        tque_free(&cube->q, cube->held_q.strip);
    }
    if (t->gathers) {
        ring_release(&attention->gathered_keys);
    }
}

static __aicore__ inline void weigh_values(Cube *cube, Attention *attention, const Step *step)
{
    const AttentionTiling *t = &attention->tiling;
    Operand v =
        whole(t->gathers ? gathered_v(t, ring_receive(&attention->gathered_values))
                         : cached(t, attention->v, LATENT, look_up(attention, step->task.entry, step->first_key)));
    Operand p = whole(matrix_at(ring_receive(&attention->weights), false, 0, t->step_keys));
    MatmulWindow held_p = {0, 0, 0};
    if (t->holds_p) {
        held_p = stage(&cube->p, &p, 0, t->head_tile, 0, step->keys);
    }

    __gm__ float *partial = (__gm__ float *)ring_acquire(&attention->partials);
    Product product = {t->c2, t->head_tile, step->keys, LATENT, p, v, t->holds_p ? &held_p : 0, false, partial, LATENT};
    multiply(cube, t, &product);
    ring_publish(&attention->partials);

    if (t->holds_p) {
        tque_free(&cube->p, held_p.strip);
    }
    ring_release(&attention->weights);
    if (t->gathers) {
        ring_release(&attention->gathered_values);
    }
}

#endif
