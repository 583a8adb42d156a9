#include "c_api/asc_simd.h"

#ifndef TILE
#define TILE 64
#endif

__global__ __vector__ void scale(__gm__ float *x, __gm__ float *y, uint64_t n, float factor)
{
    asc_init();
    __ubuf__ float tile[TILE];
    asc_copy_gm2ub_align_sync(tile, x, n * sizeof(float));
    asc_mul_scalar_sync(tile, tile, factor, n);
    asc_copy_ub2gm_align_sync(y, tile, n * sizeof(float));
}
