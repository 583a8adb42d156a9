// One cross-core id stands both for "scores ready" and for "done with the keys".
#include "../steps.h"

__global__ __mix__(1, 2) void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    asc_set_atomic_none();
    int scores_flag = 3, keys_flag = fixed ? 4 : 3;
    asc_set_ffts_base_addr(0);
    if ASCEND_IS_AIC {
        __cc__ float c[FRACTAL];
        square_fractal(c, x);
        store_rows(work, c, 16);
        asc_sync_block_arrive(PIPE_FIX, scores_flag); // [2]
        asc_sync_block_arrive(PIPE_MTE2, keys_flag);  // [3]
    } else {
        __ubuf__ float rows[FRACTAL / 2];
        int64_t first = asc_get_sub_block_id() * FRACTAL / 2;
        asc_init();
        asc_sync_block_wait(PIPE_S, scores_flag);        // [1]
        asc_copy_gm2ub(rows, work + first, sizeof rows); // [4]
        asc_sync_block_wait(PIPE_S, keys_flag);
        ORDER(PIPE_MTE2, PIPE_MTE3);
        asc_copy_ub2gm(y + first, rows, sizeof rows);
    }
}
