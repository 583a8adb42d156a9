// Each block stores and flushes a word of its own, 32 bytes from the next block's.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __gm__ float *own = y + asc_get_block_idx() * (fixed ? 16 : 8);
    *own = x[0]; // [1] [2]
    asc_dcci_single(own);
}
