// y = x + addend, for at most 1024 floats. `mode` plants a fault or a delay.
#include "c_api/asc_simd.h"

enum { RIGHT, WRONG, CRASH, SPIN, RACE, SLOW, PRINT, COPY };

__global__ __vector__ void add(__gm__ float *x, __gm__ float *y, uint32_t n, float addend, uint32_t mode)
{
    asc_init();
    __ubuf__ float tile[1024];
    if (mode == CRASH) {
        __builtin_trap();
    }
    if (mode == PRINT || mode == SPIN) {
        printf("n is %u\n", n);
    }
    for (volatile uint32_t now = mode; now == SPIN;) {
    }
    for (uint32_t round = 0; round < (mode == SLOW ? 20 : 1); round++) {
        asc_copy_gm2ub_align(tile, x, n * sizeof(float));
        if (mode != RACE) {
            asc_sync_pipe(PIPE_ALL);
        }
    }
    if (mode != COPY) {
        asc_add_scalar_sync(tile, tile, mode == WRONG ? addend + 1 : addend, n);
    }
    asc_copy_ub2gm_align_sync(y, tile, n * sizeof(float));
}
