// A ring of slots in GM from the cube core to its two vector cores, which give a credit for every four slots read.
#include "../steps.h"

enum { SLOTS = 8, SLOTS_PER_CREDIT = 4, READY_FLAG = 0, FREE_FLAG = 1 };

static __aicore__ inline void produce(__gm__ float *ring, __gm__ half *x, int64_t transfers)
{
    __cc__ float c[FRACTAL];
    square_fractal(c, x);
    for (int64_t i = 0; i < transfers; i++) {
        if (i >= SLOTS && i % SLOTS_PER_CREDIT == 0) {
            asc_sync_block_wait(PIPE_S, FREE_FLAG);
        }
        store_rows(ring + i % SLOTS * FRACTAL, c, 16);
        asc_sync_block_arrive(PIPE_FIX, READY_FLAG);
    }
}

static __aicore__ inline void consume(__gm__ float *y, __gm__ float *ring, int64_t transfers)
{
    __ubuf__ float rows[FRACTAL / 2];
    int64_t first = asc_get_sub_block_id() * FRACTAL / 2;
    asc_init();
    for (int64_t i = 0; i < transfers; i++) {
        asc_sync_block_wait(PIPE_S, READY_FLAG);
        asc_copy_gm2ub(rows, ring + i % SLOTS * FRACTAL + first, sizeof rows);
        if (i % SLOTS_PER_CREDIT == SLOTS_PER_CREDIT - 1) {
            asc_sync_block_arrive(PIPE_MTE2, FREE_FLAG);
        }
        ORDER(PIPE_MTE2, PIPE_MTE3);
        asc_copy_ub2gm(y + i * FRACTAL + first, rows, sizeof rows);
        ORDER(PIPE_MTE3, PIPE_MTE2);
    }
}
