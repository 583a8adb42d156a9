// The producer never takes the ring's last two credits.
#include "ring.h"

__global__ __mix__(1, 2) void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    asc_set_atomic_none();
    asc_set_ffts_base_addr(0);
    if ASCEND_IS_AIC {
        produce(work, x, 16);
        for (int credit = 0; fixed && credit < 2; credit++) {
            asc_sync_block_wait(PIPE_S, FREE_FLAG);
        }
    } else {
        consume(y, work, 16); // [1]
    }
}
