// A K loop has lost the flag that hands its L1 slot back.
#include "../steps.h"

__global__ __cube__ void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __cbuf__ half panel[FRACTAL];
    __ca__ half a[FRACTAL];
    __cb__ half b[FRACTAL];
    __cc__ float c[FRACTAL];
    asc_set_atomic_none();
    for (int64_t k = 0; k < 4; k++) {
        asc_copy_gm2l1(panel, x + k * FRACTAL, sizeof panel); // [1]
        ORDER(PIPE_MTE2, PIPE_MTE1);
        load_fractal(a, b, panel); // [2]
        if (fixed) {
            ORDER(PIPE_MTE1, PIPE_MTE2);
        }
        ORDER(PIPE_MTE1, PIPE_M);
        asc_mmad(c, a, b, 16, 16, 16, 0, false, false, k == 0);
        ORDER(PIPE_M, PIPE_MTE1);
    }
    ORDER(PIPE_M, PIPE_FIX);
    store_rows(y, c, 16);
}
