// C = gelu(A x B), with halves in and out. The cube core passes each block of the product, in float, through a ring in
// GM. Its two vector cores take half of the block's rows each, while it computes the next.
#include "c_api/asc_simd.h"

#include "lib/matmul.h"
#include "lib/ring.h"
#include "lib/row_copies.h"
#include "lib/tiling_data.h"

#include "tiling.h"

static __aicore__ inline void multiply(const MatmulPlan *plan, __gm__ uint8_t *a, __gm__ uint8_t *b, Ring *ring)
{
    TPipe pipe;
    Matmul mm;
    tpipe_init(&pipe);
    matmul_init(&mm, &pipe, &plan->tiling, &plan->config);
    MatmulWalk walk = matmul_walk(plan, asc_get_block_idx());
    for (MatmulTile tile; matmul_next_tile(&walk, &tile);) { // a tile is one block
        MatmulOffsets offsets = matmul_tile_offsets(&plan->tiling, &plan->config, &tile);
        matmul_set_tensor_a(&mm, a + offsets.a_bytes);
        matmul_set_tensor_b(&mm, b + offsets.b_bytes);
        matmul_set_tail(&mm, tile.m, tile.n, tile.k);
        matmul_iterate(&mm);
        matmul_get_tensor_c(&mm, ring_acquire(ring), MATMUL_SEQUENTIAL);
        ring_publish(ring);
    }
    ring_drain(ring);
    matmul_end(&mm);
    tpipe_destroy(&pipe);
}

// The tanh form, as x / (1 + exp(-2u)) with u = sqrt(2 / pi) x (1 + 0.044715 x^2).
static __aicore__ inline void gelu(__ubuf__ half *y, __ubuf__ float *x, __ubuf__ float *t, uint32_t count)
{
    const float factor = -1.5957691F;
    asc_mul(t, x, x, count);
    asc_sync_pipe(PIPE_V);
    asc_mul_scalar(t, t, factor * 0.044715F, count);
    asc_sync_pipe(PIPE_V);
    asc_add_scalar(t, t, factor, count);
    asc_sync_pipe(PIPE_V);
    asc_mul(t, t, x, count);
    asc_sync_pipe(PIPE_V);
    asc_exp(t, t, count);
    asc_sync_pipe(PIPE_V);
    asc_add_scalar(t, t, 1.0F, count);
    asc_sync_pipe(PIPE_V);
    asc_div(x, x, t, count); // not into t, which the next call may write while the conversion still reads
    asc_sync_pipe(PIPE_V);
    asc_float2half_rn(y, x, count);
}

static __aicore__ inline void activate(const MatmulPlan *plan, __gm__ half *c, Ring *ring)
{
    asc_init();
    TPipe pipe;
    TQue in, out;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "x", 2, PIECE_ELEMENTS * sizeof(float));
    tpipe_init_queue(&pipe, &out, TPOSITION_VECOUT, "y", 2, PIECE_ELEMENTS * sizeof(half));
    LocalTensor scratch = tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "t", PIECE_ELEMENTS * sizeof(float));

    MatmulWalk walk = matmul_walk(plan, asc_get_block_idx()); // the same tiles as the cube core's
    for (MatmulTile tile; matmul_next_tile(&walk, &tile);) {
        __gm__ float *block = (__gm__ float *)ring_receive(ring);
        int64_t pitch = round_up(tile.n, 16), piece_rows = PIECE_ELEMENTS / pitch, share = ceil_div(tile.m, 2);
        int64_t first = asc_get_sub_block_id() * share, end = min_of(first + share, tile.m);
        for (int64_t row = first; row < end; row += piece_rows) {
            int64_t rows = min_of(piece_rows, end - row);
            __ubuf__ float *x = (__ubuf__ float *)tque_alloc(&in);
            rows_load(x, block + row * tile.n, rows_of(sizeof(float), rows, tile.n, tile.n, pitch));
            tque_enque(&in, (LocalTensor)x);

            x = (__ubuf__ float *)tque_deque(&in);
            __ubuf__ half *y = (__ubuf__ half *)tque_alloc(&out);
            gelu(y, x, (__ubuf__ float *)scratch, rows * pitch);
            tque_free(&in, (LocalTensor)x);
            tque_enque(&out, (LocalTensor)y);

            y = (__ubuf__ half *)tque_deque(&out);
            rows_store(c + (tile.m0 + row) * plan->tiling.N + tile.n0, y,
                       rows_of(sizeof(half), rows, tile.n, plan->tiling.N, pitch));
            tque_free(&out, (LocalTensor)y);
        }
        ring_release(ring);
    }
    tpipe_destroy(&pipe);
}

__global__ __mix__(1, 2) void matmul_gelu(__gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ half *c, uint64_t sync_address,
                                          __gm__ uint8_t *workspace, __gm__ uint8_t *tiling)
{
    asc_set_ffts_base_addr(sync_address);
    MatmulPlan plan;
    copy_tiling(&plan, tiling, sizeof plan);
    Ring ring;
    uint64_t slot_bytes = block_bytes(&plan.tiling);
    ring_init(&ring, 0, workspace + asc_get_block_idx() * RING_SLOTS * slot_bytes, RING_SLOTS, slot_bytes);
    if ASCEND_IS_AIC {
        multiply(&plan, a, b, &ring);
    } else {
        activate(&plan, c, &ring);
    }
}
