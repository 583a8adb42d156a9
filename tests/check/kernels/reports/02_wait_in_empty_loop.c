// The only wait for the loads is in a loop that one block of work never enters.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float sum[64], total[64];
    asc_init();
    asc_copy_gm2ub(sum, x, sizeof sum);
    asc_copy_gm2ub(total, x + 64, sizeof total); // [2]
    for (int64_t block = 1; block < asc_get_block_num(); block++) {
        ORDER(PIPE_MTE2, PIPE_V);
        asc_add(sum, sum, total, 64);
        asc_sync_pipe(PIPE_V);
    }
    if (fixed) {
        ORDER(PIPE_MTE2, PIPE_V);
    }
    asc_div(sum, sum, total, 64); // [1]
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm(y, sum, sizeof sum);
}
