// Goes over the same few bytes again and again, with copies whose lengths keep changing and with syncs of every kind.
#include "steps.h"

__global__ __mix__(0, 1) void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t passes)
{
    __ubuf__ float tile[1024], other[1024];
    int64_t own = asc_get_block_idx() * 1024;
    asc_set_ffts_base_addr(0);
    asc_init();
    for (int64_t pass = 0; pass < passes; pass++) {
        asc_copy_gm2ub(tile, x, sizeof tile);
        ORDER(PIPE_MTE2, PIPE_V);
        asc_abs(other + pass % 61 * 8, tile, 1 + pass % 509);
        asc_sync();
        tile[pass % 1024] = x[pass % 1024];
        ORDER(PIPE_S, PIPE_MTE3);
        asc_copy_ub2gm_align(work + own, tile, 4 + pass % 1021 * 4);
        asc_copy_ub2gm(y + own, tile, sizeof tile);
        asc_sync_inter_arrive(PIPE_MTE3, 0);
        asc_sync_inter_wait(PIPE_S, 0);
    }
}
