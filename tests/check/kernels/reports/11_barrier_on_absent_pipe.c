// A fence for all purposes drains the fixpipe, which a vector core lacks.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float tile[64];
    asc_init();
    asc_copy_gm2ub(tile, x, sizeof tile);
    ORDER(PIPE_MTE2, PIPE_MTE3);
    asc_copy_ub2gm(y, tile, sizeof tile);
    asc_sync_pipe(PIPE_MTE2);
    asc_sync_pipe(PIPE_MTE3);
    if (!fixed) {
        asc_sync_pipe(PIPE_FIX); // [1]
    }
}
