// The kernel takes normal mode and a full mask for granted.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float tile[64];
    if (fixed) {
        asc_init();
    }
    asc_copy_gm2ub(tile, x, sizeof tile);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_add(tile, tile, tile, 1, 1, 1, 1, 8, 8, 8); // [1]
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm(y, tile, sizeof tile);
}
