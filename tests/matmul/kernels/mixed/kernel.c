// max(A x B, 0.1 x A x B). The cube core writes each base block to a workspace, and its vector core takes it from
// there while the next one is computed.
#include "c_api/asc_simd.h"
#include "lib/matmul.h"

enum { BLOCK_READY, BLOCK_TAKEN };

static __aicore__ inline void multiply(const MatmulPlan *plan, const MatmulTile *tile, __gm__ uint8_t *a,
                                       __gm__ uint8_t *b, __gm__ float *handover)
{
    MatmulOffsets offsets = matmul_tile_offsets(&plan->tiling, &plan->config, tile);
    TPipe pipe;
    Matmul mm;
    tpipe_init(&pipe);
    matmul_init(&mm, &pipe, &plan->tiling, &plan->config);
    matmul_set_tensor_a(&mm, a + offsets.a_bytes);
    matmul_set_tensor_b(&mm, b + offsets.b_bytes);
    matmul_set_tail(&mm, tile->m, tile->n, tile->k);
    for (int blocks = 0; matmul_iterate(&mm); blocks++) {
        if (blocks > 0) {
            asc_sync_block_wait(PIPE_FIX, BLOCK_TAKEN);
        }
        matmul_get_tensor_c(&mm, handover, MATMUL_SEQUENTIAL);
        asc_sync_block_arrive(PIPE_FIX, BLOCK_READY);
    }
    asc_sync_block_wait(PIPE_FIX, BLOCK_TAKEN);
    matmul_end(&mm);
    tpipe_destroy(&pipe);
}

static __aicore__ inline void activate(const TCubeTiling *tiling, const MatmulTile *tile, __gm__ float *handover,
                                       __gm__ float *c)
{
    TPipe pipe;
    TQue in, out;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "in", 1, tiling->baseM * tiling->baseN * sizeof(float));
    tpipe_init_queue(&pipe, &out, TPOSITION_VECOUT, "out", 1, in.slot_bytes);
    for (int32_t row = 0; row < tile->m; row += tiling->baseM) { // as iterateOrder 1 goes
        for (int32_t column = 0; column < tile->n; column += tiling->baseN) {
            uint32_t m = min_of(tiling->baseM, tile->m - row), n = min_of(tiling->baseN, tile->n - column);
            asc_sync_block_wait(PIPE_MTE2, BLOCK_READY);
            __ubuf__ float *x = (__ubuf__ float *)tque_alloc(&in);
            asc_copy_gm2ub(x, handover, m * n * sizeof(float));
            asc_sync_block_arrive(PIPE_MTE2, BLOCK_TAKEN);
            tque_enque(&in, (LocalTensor)x);

            x = (__ubuf__ float *)tque_deque(&in);
            __ubuf__ float *y = (__ubuf__ float *)tque_alloc(&out);
            asc_mul_scalar(y, x, 0.1F, m * n);
            asc_sync_pipe(PIPE_V);
            asc_max(y, x, y, m * n);
            tque_free(&in, (LocalTensor)x);
            tque_enque(&out, (LocalTensor)y);

            y = (__ubuf__ float *)tque_deque(&out);
            __gm__ float *target = c + (int64_t)(tile->m0 + row) * tiling->N + tile->n0 + column;
            asc_copy_ub2gm(target, y, m, n / 8, 0, (tiling->N - n) / 8);
            tque_free(&out, (LocalTensor)y);
        }
    }
    tpipe_destroy(&pipe);
}

__global__ __mix__(1, 1) void matmul_leaky_relu(__gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ float *c,
                                                uint64_t sync_address, __gm__ float *workspace, __gm__ uint8_t *data)
{
    asc_set_ffts_base_addr(sync_address);
    MatmulPlan plan;
    MatmulTile tile;
    copy_tiling(&plan, data, sizeof plan);
    if (!matmul_core_tile(&plan.tiling, asc_get_block_idx(), &tile)) {
        return;
    }
    __gm__ float *handover = workspace + asc_get_block_idx() * plan.tiling.baseM * plan.tiling.baseN;
    if ASCEND_IS_AIC {
        multiply(&plan, &tile, a, b, handover);
    } else {
        asc_init();
        activate(&plan.tiling, &tile, handover, c);
    }
}
