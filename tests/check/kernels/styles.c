// Each style fills its own vector core's or cube core's share of y.
#include "styles.h"

#include "steps.h"

enum { SHARE = 256, TILE = 64 };

typedef struct {
    __gm__ float *x, *y, *work;
    int64_t core; // among the vector cores
} Tensors;

#define ON_VECTOR_CORES                                                                                                \
    if ASCEND_IS_AIC {                                                                                                 \
        return;                                                                                                        \
    }
#define ON_CUBE_CORES                                                                                                  \
    if ASCEND_IS_AIV {                                                                                                 \
        return;                                                                                                        \
    }

static __aicore__ inline void store_tile(Tensors gm, __ubuf__ float *tile)
{
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm(gm.y, tile, TILE * sizeof(float));
}

static __aicore__ inline void ping_pong(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tiles[2 * TILE];
    asc_sync_notify(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    asc_sync_notify(PIPE_MTE3, PIPE_MTE2, EVENT_ID1);
    for (int64_t i = 0; i < SHARE / TILE; i++) {
        __ubuf__ float *tile = tiles + i % 2 * TILE;
        asc_sync_wait(PIPE_MTE3, PIPE_MTE2, i % 2);
        asc_copy_gm2ub(tile, gm.x + i * TILE, TILE * sizeof(float));
        ORDER(PIPE_MTE2, PIPE_V);
        asc_exp(tile, tile, TILE);
        ORDER(PIPE_V, PIPE_MTE3);
        asc_copy_ub2gm(gm.y + i * TILE, tile, TILE * sizeof(float));
        asc_sync_notify(PIPE_MTE3, PIPE_MTE2, i % 2);
    }
    asc_sync_wait(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    asc_sync_wait(PIPE_MTE3, PIPE_MTE2, EVENT_ID1);
}

static __aicore__ inline void waits_before_sets(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_copy_ub2gm(gm.y, tile, sizeof tile);
    asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);
    asc_exp(tile, tile, TILE);
    asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_copy_gm2ub(tile, gm.x, sizeof tile);
    asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0);
}

static __aicore__ inline void copy_fences(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    for (int64_t i = 0; i < SHARE; i += TILE) {
        asc_copy_gm2ub(tile, gm.x + i, sizeof tile);
        asc_sync_mte2(0);
        asc_exp(tile, tile, TILE);
        asc_sync_vec();
        asc_copy_ub2gm(gm.y + i, tile, sizeof tile);
        asc_sync_mte3(0);
    }
}

// Eight rows of 27 floats. The filler after each goes through the arithmetic, but is masked out of the sums.
static __aicore__ inline void ragged_softmax(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float rows[8 * 32], sums[8], spread[8 * 8];
    asc_copy_gm2ub_align(rows, gm.x, 8, 27 * sizeof(float), 0, 0, 0, 0);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_exp(rows, rows, 8 * 32);
    asc_sync_pipe(PIPE_V);
    asc_set_vector_mask(0, (1U << 27) - 1);
    asc_repeat_reduce_sum(sums, rows, 8, 1, 1, 4);
    asc_sync_pipe(PIPE_V);
    asc_brcb((__ubuf__ uint32_t *)spread, (__ubuf__ uint32_t *)sums, 1, 8, 1);
    asc_sync_pipe(PIPE_V);
    asc_div(rows, rows, spread, 8, 1, 1, 0, 4, 4, 1);
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm_align(gm.y, rows, 8, 27 * sizeof(float), 0, 0, 0, 0);
}

// The register picks the first source in the 40 lanes that were loaded, and in the second call the other way round.
static __aicore__ inline void select_drops_garbage(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float partial[TILE], ones[TILE], is_valid[TILE], result[TILE];
    asc_copy_gm2ub_sync(partial, gm.x, 40 * sizeof(float));
    asc_duplicate(ones, 1.0F, TILE);
    asc_duplicate(is_valid + 40, 0.0F, TILE - 40);
    asc_duplicate_sync(is_valid, 1.0F, 40);
    asc_set_vector_mask(~0ULL, ~0ULL);
    asc_eq(is_valid, ones, 1, 1, 1, 1, 8, 8, 8);
    asc_sync_pipe(PIPE_V);
    asc_select(result, partial, ones, 1, 1, 1, 1, 8, 8, 8);
    asc_sync_pipe(PIPE_V);
    asc_ne(is_valid, ones, 1, 1, 1, 1, 8, 8, 8);
    asc_sync_pipe(PIPE_V);
    asc_select(result, result, partial, 1, 1, 1, 1, 8, 8, 8);
    store_tile(gm, result);
}

static __aicore__ inline void select_by_short_mask(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ uint8_t choices[8];
    __ubuf__ float tile[TILE], zeros[TILE];
    for (int i = 0; i < 8; i++) {
        choices[i] = 0x55;
    }
    asc_duplicate(zeros, 0.0F, TILE);
    asc_copy_gm2ub_sync(tile, gm.x, sizeof tile);
    asc_set_cmp_mask(choices);
    asc_sync_pipe(PIPE_V);
    asc_select(tile, tile, zeros, TILE);
    store_tile(gm, tile);
}

static __aicore__ inline void gather_from_padded_rows(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float rows[16 * 8], packed[TILE];
    __ubuf__ uint32_t offsets[TILE];
    asc_copy_gm2ub_align(rows, gm.x, 16, 16, 0, 0, 0, 0);
    for (uint32_t i = 0; i < TILE; i++) {
        offsets[i] = i / 4 * 32 + i % 4 * 4;
    }
    ORDER(PIPE_S, PIPE_V);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_gather(packed, rows, offsets, TILE);
    store_tile(gm, packed);
}

static __aicore__ inline void transpose_with_padding(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ uint16_t square[FRACTAL], turned[FRACTAL];
    asc_copy_gm2ub(square, gm.x, 6 * 32);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_transpose(turned, square);
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm_align((__gm__ uint16_t *)gm.y, turned, 16, 6 * sizeof(uint16_t), 0, 0, 0, 0);
}

static __aicore__ inline void pad_value(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    asc_set_copy_pad_val(0.0F);
    asc_copy_gm2ub_align(tile, gm.x, 8, 5 * sizeof(float), 0, 3, 0, 0);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_abs(tile, tile, TILE);
    store_tile(gm, tile);
}

// A running sum. The flag back to MTE2 is for the scalar stores.
static __aicore__ inline void scalar_in_ub(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    float sum = 0;
    for (int64_t first = 0; first < SHARE; first += TILE) {
        asc_copy_gm2ub(tile, gm.x + first, sizeof tile);
        ORDER(PIPE_MTE2, PIPE_S);
        for (int i = 0; i < TILE; i++) {
            tile[i] = sum += tile[i];
        }
        ORDER(PIPE_S, PIPE_MTE3);
        asc_copy_ub2gm(gm.y + first, tile, sizeof tile);
        ORDER(PIPE_MTE3, PIPE_MTE2);
    }
}

static __aicore__ inline void reduction_result(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE], total[8];
    asc_copy_gm2ub_align(tile, gm.x, 61 * sizeof(float));
    ORDER(PIPE_MTE2, PIPE_V);
    asc_repeat_reduce_sum(total, tile, 61);
    ORDER(PIPE_V, PIPE_S);
    asc_duplicate(tile, total[0], TILE);
    store_tile(gm, tile);
}

static __aicore__ inline void read_back(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    for (int pass = 0; pass < 3; pass++) {
        asc_copy_gm2ub(tile, gm.y, sizeof tile);
        ORDER(PIPE_MTE2, PIPE_V);
        asc_add_scalar(tile, tile, 1.0F, TILE);
        store_tile(gm, tile);
        ORDER(PIPE_MTE3, PIPE_MTE2);
    }
}

static __aicore__ inline void await_vector_cores(pipe_t pipe)
{
    asc_sync_inter_arrive(pipe, 0);
    asc_sync_inter_wait(PIPE_S, 0);
}

static __aicore__ inline void scalar_hand_over(Tensors gm)
{
    ON_VECTOR_CORES
    __gm__ float *own = gm.work + gm.core * 16, *other = gm.work + (gm.core ^ 3) * 16;
    for (int round = 0; round < 3; round++) {
        *own = gm.x[round];
        asc_dcci_single(own);
        await_vector_cores(PIPE_MTE3);
        asc_dcci_single(other);
        gm.y[round] = *other;
        await_vector_cores(PIPE_MTE3);
    }
    asc_dcci_entire_out();
}

static __aicore__ inline void clear_then_add_atomically(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    if (gm.core == 0) {
        asc_duplicate_sync(tile, 0.0F, TILE);
        asc_copy_ub2gm_sync(gm.work, tile, sizeof tile);
    }
    await_vector_cores(PIPE_MTE3);
    asc_copy_gm2ub_sync(tile, gm.x, sizeof tile);
    asc_set_atomic_add_float();
    asc_copy_ub2gm(gm.work, tile, sizeof tile);
    asc_copy_ub2gm(gm.work, tile, sizeof tile);
    asc_set_atomic_none();
    await_vector_cores(PIPE_MTE3);
    asc_copy_gm2ub_sync(tile, gm.work, sizeof tile);
    store_tile(gm, tile);
}

static __aicore__ inline void one_id_for_every_barrier(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    asc_copy_gm2ub_sync(tile, gm.x, sizeof tile);
    for (int round = 0; round < 20; round++) {
        asc_copy_ub2gm(gm.work + gm.core * TILE, tile, sizeof tile);
        await_vector_cores(PIPE_MTE3);
        asc_copy_gm2ub(tile, gm.work + (gm.core + 1) % 4 * TILE, sizeof tile);
        await_vector_cores(PIPE_MTE2);
    }
    store_tile(gm, tile);
}

static __aicore__ inline void swap_between_vector_cores(Tensors gm)
{
    ON_VECTOR_CORES
    __ubuf__ float tile[TILE];
    asc_copy_gm2ub_sync(tile, gm.x, sizeof tile);
    asc_copy_ub2gm(gm.work + gm.core * TILE, tile, sizeof tile);
    asc_sync_subblock_arrive(PIPE_MTE3, 1);
    asc_sync_subblock_wait(PIPE_S, 1);
    asc_copy_gm2ub_sync(tile, gm.work + (gm.core ^ 1) * TILE, sizeof tile);
    store_tile(gm, tile);
}

// Two tiles through one place in L0C, with no event flag between the cube and the fixpipe.
static __aicore__ inline void unit_flags(Tensors gm)
{
    ON_CUBE_CORES
    __cbuf__ half panel[FRACTAL];
    __ca__ half a[FRACTAL];
    __cb__ half b[FRACTAL];
    __cc__ float c[FRACTAL];
    asc_copy_gm2l1_sync(panel, gm.x, sizeof panel);
    load_fractal(a, b, panel);
    ORDER(PIPE_MTE1, PIPE_M);
    asc_set_l0c_copy_params(1, 1, 1);
    for (int64_t tile = 0; tile < 2; tile++) {
        asc_mmad(c, a, b, 16, 16, 16, 2, false, false, true);
        asc_sync_pipe(PIPE_M);
        asc_mmad(c, a, b, 16, 16, 16, 3, false, false, false);
        asc_copy_l0c2gm(gm.y + tile * FRACTAL, c, 16, 16, 16, 16, 3, NoQuant, 0, false, true);
    }
}

// Only 5 rows of the fractal are loaded, and only 5 x 5 results are stored.
static __aicore__ inline void ragged_product(Tensors gm)
{
    ON_CUBE_CORES
    __cbuf__ half panel[FRACTAL];
    __ca__ half a[FRACTAL];
    __cb__ half b[FRACTAL];
    __cc__ float c[FRACTAL];
    asc_copy_gm2l1_nd2nz(panel, (__gm__ half *)gm.x, 1, 5, 11, 0, 11, 16, 1, 0);
    ORDER(PIPE_MTE2, PIPE_MTE1);
    load_fractal(a, b, panel);
    ORDER(PIPE_MTE1, PIPE_M);
    asc_mmad(c, a, b, 16, 11, 16, 0, false, false, true);
    ORDER(PIPE_M, PIPE_FIX);
    asc_set_l0c_copy_params(1, 1, 1);
    asc_copy_l0c2gm(gm.y, c, 5, 5, 5, 16, 0, NoQuant, 0, false, true);
}

__global__ __mix__(1, 2) void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t style)
{
    int64_t core = asc_get_block_idx() * 2 + asc_get_sub_block_id();
    Tensors gm = {x, y + core * SHARE, work, core};
    asc_set_ffts_base_addr(0);
    asc_init();
    asc_set_atomic_none();
#define RUN_IF_CHOSEN(name)                                                                                            \
    if (style == STYLE_##name) {                                                                                       \
        name(gm);                                                                                                      \
    }
    STYLES(RUN_IF_CHOSEN)
}
