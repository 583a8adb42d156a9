// The head of a loop waits for a flag that only its tail sets.
#include "../steps.h"

__global__ __cube__ void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __cbuf__ half panel[4 * FRACTAL];
    __ca__ half a[FRACTAL];
    __cb__ half b[FRACTAL];
    __cc__ float c[FRACTAL];
    asc_set_atomic_none();
    asc_copy_gm2l1(panel, x, sizeof panel);
    ORDER(PIPE_MTE2, PIPE_MTE1);
    if (fixed) {
        asc_sync_notify(PIPE_M, PIPE_MTE1, EVENT_ID3);
    }
    for (int64_t k = 0; k < 4; k++) {
        asc_sync_wait(PIPE_M, PIPE_MTE1, EVENT_ID3); // [1]
        load_fractal(a, b, panel + k * FRACTAL);
        ORDER(PIPE_MTE1, PIPE_M); // [2]
        asc_mmad(c, a, b, 16, 16, 16, 0, false, false, k == 0);
        asc_sync_notify(PIPE_M, PIPE_MTE1, EVENT_ID3);
    }
    if (fixed) {
        asc_sync_wait(PIPE_M, PIPE_MTE1, EVENT_ID3);
    }
    ORDER(PIPE_M, PIPE_FIX);
    store_rows(y, c, 16);
}
