// Half of the blocks have no work, and return before a barrier of all cores.
#include "../steps.h"

__global__ __mix__(0, 1) void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __ubuf__ float tile[8];
    int64_t block = asc_get_block_idx(), busy_blocks = 24;
    asc_set_ffts_base_addr(0);
    asc_init();
    if (block < busy_blocks) {
        asc_copy_gm2ub_sync(tile, x + block * 8, sizeof tile);
        asc_copy_ub2gm_sync(work + block * 8, tile, sizeof tile);
    } else if (!fixed) {
        return;
    }
    asc_sync_inter_arrive(PIPE_MTE3, 0);
    asc_sync_inter_wait(PIPE_S, 0); // [1]
    if (block < busy_blocks) {
        asc_copy_gm2ub_sync(tile, work + (block + 1) % busy_blocks * 8, sizeof tile);
        asc_copy_ub2gm_sync(y + block * 8, tile, sizeof tile);
    }
}
