// Rows of 4 floats land 32 bytes apart in UB, and the arithmetic takes them to be packed.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float rows[8 * 8], doubled[8 * 8];
    asc_init();
    asc_copy_gm2ub_align(rows, x, 8, 16, 0, 0, 0, 0); // [2]
    ORDER(PIPE_MTE2, PIPE_V);
    asc_add(doubled, rows, rows, fixed ? 8 * 8 : 8 * 4); // [3]
    ORDER(PIPE_V, PIPE_MTE3);
    asc_copy_ub2gm_align(y, doubled, fixed ? 8 : 1, fixed ? 16 : 8 * 16, 0, 0, 0, 0); // [1]
}
