// lint: -DTILE=8192
// y = |x|, computed over and over. valley.h says how often.
#include "c_api/asc_simd.h"

#include "valley.h"

_Static_assert(TILE >= COUNT, "the tile is too short");

__global__ __vector__ void valley(__gm__ float *x, __gm__ float *y, int a, int b, int habit)
{
    asc_init();
    __ubuf__ float in[TILE], out[TILE];
    asc_copy_gm2ub_align(in, x, COUNT * sizeof(float));
    if (habit != RACY) {
        asc_sync_notify(PIPE_MTE2, PIPE_V, EVENT_ID0);
        asc_sync_wait(PIPE_MTE2, PIPE_V, EVENT_ID0);
    }
    for (int pass = habit == WRONG ? 1 : pass_count(a, b); pass > 0; pass--) {
        if (habit == WRONG) {
            asc_relu(out, in, COUNT);
        } else {
            asc_abs(out, in, COUNT);
        }
        asc_sync_pipe(PIPE_V);
    }
    assert(habit != CRASHES);
    for (volatile int spins = habit == SPINS; spins;) {
    }
    asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_copy_ub2gm_align(y, out, COUNT * sizeof(float));
    asc_sync_pipe(PIPE_ALL);
}
