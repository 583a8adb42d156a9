// A slice of columns starts one float past a block.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float *rows = (__ubuf__ float *)asc_get_phy_buf_addr(70656);
    __ubuf__ float *result = (__ubuf__ float *)asc_get_phy_buf_addr(0);
    asc_init();
    asc_copy_gm2ub(rows, fixed ? x + 1 : x, 512);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_abs(result, fixed ? rows : rows + 1, 64); // [1]
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm(y, result, 256);
}
