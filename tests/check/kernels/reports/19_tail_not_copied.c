// Twelve floats go out by the copy that moves whole blocks.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float values[16];
    asc_init();
    asc_copy_gm2ub(values, x, sizeof values);
    ORDER(PIPE_MTE2, PIPE_MTE3);
    if (fixed) {
        asc_copy_ub2gm_align(y, values, 12 * sizeof(float));
    } else {
        asc_copy_ub2gm(y, values, 12 * sizeof(float)); // [1]
    }
}
