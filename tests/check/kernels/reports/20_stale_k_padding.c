// The multiply runs over a K that is rounded up further than the load of B.
#include "../steps.h"

__global__ __cube__ void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    __cbuf__ half panel[2 * FRACTAL];
    __ca__ half a[2 * FRACTAL];
    __cb__ half b[2 * FRACTAL];
    __cc__ float c[FRACTAL];
    asc_set_atomic_none();
    asc_copy_gm2l1(panel, x, sizeof panel);
    ORDER(PIPE_MTE2, PIPE_MTE1);
    asc_copy_l12l0a(a, panel, 0, 2, 1, 0);
    asc_copy_l12l0b(b, panel, 0, 1, 1, 0);
    if (fixed) {
        asc_fill_value_config one_fractal = {.config = 0};
        one_fractal.repeat = 1;
        one_fractal.blk_num = 1;
        asc_fill_l0b(b + FRACTAL, (half)0, one_fractal);
    }
    ORDER(PIPE_MTE1, PIPE_M);
    asc_mmad(c, a, b, 16, 32, 16, 0, false, false, true); // [2]
    ORDER(PIPE_M, PIPE_FIX);
    store_rows(y, c, 16); // [1]
}
