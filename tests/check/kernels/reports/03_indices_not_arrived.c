// The scalar code builds addresses from a list that is still on its way to UB.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float indices[8], rows[64];
    asc_init();
    asc_copy_gm2ub(indices, x, sizeof indices); // [2]
    if (fixed) {
        ORDER(PIPE_MTE2, PIPE_S);
    }
    for (int64_t row = 0; row < 8; row++) {
        int64_t index = (int64_t)indices[row]; // [1]
        asc_copy_gm2ub(rows + row * 8, x + index * 8, 32);
    }
    ORDER(PIPE_MTE2, PIPE_MTE3);
    asc_copy_ub2gm(y, rows, sizeof rows);
}
