// 40 transfers yield 10 credits. The loop takes 8, and the clean-up waits for 4 more.
#include "ring.h"

__global__ __mix__(1, 2) void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    asc_set_atomic_none();
    asc_set_ffts_base_addr(0);
    if ASCEND_IS_AIC {
        produce(work, x, 40);
        for (int credit = 0; credit < (fixed ? 2 : 4); credit++) {
            asc_sync_block_wait(PIPE_S, FREE_FLAG); // [1]
        }
    } else {
        consume(y, work, 40);
    }
}
