// Loops that run safely for many passes, and then go wrong.
#include "repeats.h"

#include "steps.h"

enum { COUNT = 64, BYTES = COUNT * sizeof(float), PASSES = 50 };

// Tiles of ever new shapes, of which only the first has the last row.
static __aicore__ inline void crowd_workspace(__gm__ float *work, __ubuf__ float *tile)
{
    asc_copy_ub2gm_align(work, tile, 8, 4, 0, 0, 0, BYTES - 4); // [2]
    for (int pass = 0; pass < 4 * PASSES; pass++) {
        uint32_t row_bytes = 4 + pass % 8 * 4;
        asc_sync_pipe(PIPE_MTE3);
        asc_copy_ub2gm_align(work + pass % 5, tile, 2 + pass % 3, row_bytes, 0, 0, 0, BYTES - row_bytes);
    }
    asc_copy_gm2ub(tile + COUNT, work + 7 * COUNT, 32); // [1]
}

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, __gm__ float *work, int32_t variant)
{
    __ubuf__ float source[2 * COUNT], result[COUNT];
    bool is_last_block = asc_get_block_idx() == asc_get_block_num() - 1;
    asc_init();
    if (!(variant == LATER_BLOCK_UNDEFINED && is_last_block)) {
        asc_copy_gm2ub(source, x, BYTES);
    }
    asc_sync();
    for (int pass = 0; pass < PASSES; pass++) {
        if (variant == LATE_UNDEFINED && pass == PASSES - 1) {
            asc_sync();
            asc_copy_gm2ub(source, work, BYTES);
            asc_sync();
        }
        asc_abs(result, source, COUNT); // [1] [2]
        if (!(variant == LATE_RACE && pass == PASSES - 2)) {
            asc_sync_pipe(PIPE_V);
        }
    }
    asc_sync();
    asc_copy_ub2gm(y + asc_get_block_idx() * COUNT, result, BYTES);
    if (variant == RACE_WITH_AN_OLD_TILE) {
        crowd_workspace(work, source);
    }
    asc_sync();
}
