// A tile ends where UB does and needs no padding, yet a fill with no lanes is aimed just after it.
#include "../steps.h"

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float *tile = (__ubuf__ float *)asc_get_phy_buf_addr(192 * 1024 - 256);
    uint64_t padding_lanes = 0;
    asc_init();
    asc_copy_gm2ub(tile, x, 256);
    if (!fixed || padding_lanes != 0) {
        asc_set_vector_mask(0, padding_lanes);
        asc_duplicate(tile + 64, 0.0F, 1, 1, 8); // [1]
    }
    ORDER(PIPE_MTE2, PIPE_MTE3);
    asc_copy_ub2gm(y, tile, 256);
}
