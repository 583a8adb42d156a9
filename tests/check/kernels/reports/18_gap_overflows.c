// A gap of 65544 blocks goes into a field of 16 bits.
#include "../steps.h"

__global__ __cube__ void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __cbuf__ half panel[2 * FRACTAL];
    asc_set_atomic_none();
    int64_t gap_blocks = 65544;
    if (fixed) {
        asc_copy_gm2l1(panel, x, 512);
        asc_copy_gm2l1(panel + FRACTAL, x + FRACTAL + gap_blocks * 16, 512);
    } else {
        asc_copy_gm2l1((__cbuf__ void *)panel, (__gm__ void *)x, 2, 16, gap_blocks, 0); // [1]
    }
    ORDER(PIPE_MTE2, PIPE_MTE3);
    asc_copy_l12gm((__gm__ void *)y, (__cbuf__ void *)panel, 1, 32, 0, 0);
}
