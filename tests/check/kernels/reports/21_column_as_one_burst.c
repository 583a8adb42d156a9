// Eight floats for the first column of an 8 x 2 tensor go out side by side.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float column[64];
    asc_init();
    asc_copy_gm2ub(column, x, sizeof column);
    ORDER(PIPE_MTE2, PIPE_MTE3);
    if (fixed) {
        asc_copy_ub2gm_align(y, column, 8, sizeof(float), 0, 0, 0, sizeof(float));
    } else {
        asc_copy_ub2gm_align(y, column, 8 * sizeof(float)); // [1]
    }
}
