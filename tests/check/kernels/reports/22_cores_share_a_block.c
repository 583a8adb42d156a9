// Two cores each store 16 bytes of every row.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float rows[64];
    int64_t block = asc_get_block_idx();
    asc_init();
    asc_copy_gm2ub(rows, x, sizeof rows);
    ORDER(PIPE_MTE2, PIPE_MTE3);
    if (fixed) {
        asc_copy_ub2gm(y + block * 32, rows, 128);
    } else {
        asc_copy_ub2gm_align(y + block * 4, rows, 8, 16, 0, 0, 0, 16); // [1] [2]
    }
}
