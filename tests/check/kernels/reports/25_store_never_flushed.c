// One core hands on a scalar store behind barriers, but leaves it in its cache.
#include "../steps.h"

__global__ __mix__(0, 1) void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float tile[8];
    asc_set_ffts_base_addr(0);
    asc_init();
    if (asc_get_block_idx() == 0) {
        for (int i = 0; i < 8; i++) {
            work[i] = x[i]; // [2]
        }
        if (fixed) {
            asc_dcci_single(work);
        }
        asc_sync();
        asc_sync_data_barrier(DSB_ALL);
    }
    asc_sync_inter_arrive(PIPE_MTE3, 0);
    asc_sync_inter_wait(PIPE_S, 0);
    asc_copy_gm2ub(tile, work, sizeof tile); // [1]
    ORDER(PIPE_MTE2, PIPE_MTE3);
    asc_copy_ub2gm(y + asc_get_block_idx() * 8, tile, sizeof tile);
}
