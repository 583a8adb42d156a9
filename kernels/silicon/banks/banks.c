// The same add again and again, so that the vector unit's time shows what its addresses cost.
#include "c_api/asc_simd.h"

enum { ELEMENTS = 4096, REPEATS = 64, ADDS = 1000 };

__global__ __vector__ void banks(__gm__ float *x, __gm__ float *y, uint32_t src0, uint32_t src1, uint32_t dst,
                                 uint32_t src0_block_stride, uint32_t src0_repeat_stride)
{
    asc_init();
    __ubuf__ float *first = (__ubuf__ float *)asc_get_phy_buf_addr(src0);
    __ubuf__ float *second = (__ubuf__ float *)asc_get_phy_buf_addr(src1);
    __ubuf__ float *sum = (__ubuf__ float *)asc_get_phy_buf_addr(dst);
    asc_copy_gm2ub(first, x, ELEMENTS * sizeof(float));
    asc_copy_gm2ub(second, y, ELEMENTS * sizeof(float));
    asc_sync();
    for (int i = 0; i < ADDS; i++) {
        asc_add(sum, first, second, REPEATS, 1, src0_block_stride, 1, 8, src0_repeat_stride, 8);
        asc_sync_pipe(PIPE_V);
    }
    asc_sync();
}
