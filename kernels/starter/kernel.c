// y = factor * x. The blocks take tiles in turn through three pipes: MTE2 loads, V multiplies and MTE3 stores.
// The pipes run on their own, so flags hand each buffer from one to the next. Two sets of buffers let them overlap.
#include "c_api/asc_simd.h"

#ifndef TILE
#define TILE 2048 // elements; the case sets it
#endif

__global__ __vector__ void scale(__gm__ float *x, __gm__ float *y, uint64_t n, float factor)
{
    asc_init();
    __ubuf__ float x_tiles[2 * TILE];
    __ubuf__ float y_tiles[2 * TILE];

    uint64_t step = (uint64_t)asc_get_block_num() * TILE;
    uint32_t turn = 0;
    for (uint64_t first = (uint64_t)asc_get_block_idx() * TILE; first < n; first += step, turn++) {
        uint32_t count = n - first < TILE ? (uint32_t)(n - first) : TILE;
        __ubuf__ float *x_tile = x_tiles + turn % 2 * TILE;
        __ubuf__ float *y_tile = y_tiles + turn % 2 * TILE;
        event_t event = turn % 2 ? EVENT_ID1 : EVENT_ID0;
        bool was_used = turn >= 2, will_be_reused = first + 2 * step < n;

        if (was_used) {
            asc_sync_wait(PIPE_V, PIPE_MTE2, event); // V has read x_tile
        }
        asc_copy_gm2ub_align(x_tile, x + first, count * sizeof(float));
        asc_sync_notify(PIPE_MTE2, PIPE_V, event);

        asc_sync_wait(PIPE_MTE2, PIPE_V, event);
        if (was_used) {
            asc_sync_wait(PIPE_MTE3, PIPE_V, event); // MTE3 has stored y_tile
        }
        asc_mul_scalar(y_tile, x_tile, factor, count);
        asc_sync_notify(PIPE_V, PIPE_MTE3, event);

        asc_sync_wait(PIPE_V, PIPE_MTE3, event);
        asc_copy_ub2gm_align(y + first, y_tile, count * sizeof(float));

        if (will_be_reused) {
            asc_sync_notify(PIPE_V, PIPE_MTE2, event);
            asc_sync_notify(PIPE_MTE3, PIPE_V, event);
        }
    }
    asc_sync_pipe(PIPE_ALL);
}
