// A compare takes its count from the longer of its operands.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float limits[128]; // [2]
    __ubuf__ float values[256];
    __ubuf__ uint8_t below[32];
    asc_init();
    asc_copy_gm2ub(limits, x, sizeof limits);
    asc_copy_gm2ub(values, x, sizeof values);
    ORDER(PIPE_MTE2, PIPE_V);
    asc_lt(below, values, limits, (fixed ? 128 : 256) / 64, 1, 1, 1, 8, 8, 8); // [1]
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm_align((__gm__ uint8_t *)y, below, 16);
}
