// The kernel returns straight after its last store.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float tile[64];
    asc_init();
    asc_copy_gm2ub(tile, x, sizeof tile);
    ORDER(PIPE_MTE2, PIPE_MTE3);
    asc_copy_ub2gm(y, tile, sizeof tile); // [1]
    if (fixed) {
        ORDER(PIPE_MTE3, PIPE_S);
    }
}
