// What the test kernels share. The last argument of each picks its variant, and comments such as [1] and [2] mark the
// lines that a finding must name, in order.
#include "c_api/asc_simd.h"

#define ORDER(source, target)                                                                                          \
    do {                                                                                                               \
        asc_sync_notify(source, target, EVENT_ID0);                                                                    \
        asc_sync_wait(source, target, EVENT_ID0);                                                                      \
    } while (0)

enum { FRACTAL = 256 }; // 16 x 16 elements

static __aicore__ inline void load_fractal(__ca__ half *a, __cb__ half *b, __cbuf__ half *source)
{
    asc_copy_l12l0a(a, source, 0, 1, 1, 0);
    asc_copy_l12l0b(b, source, 0, 1, 1, 0);
}

static __aicore__ inline void store_rows(__gm__ float *target, __cc__ float *c, uint32_t columns)
{
    asc_set_l0c_copy_params(1, 1, 1);
    asc_copy_l0c2gm(target, c, columns, 16, columns, 16, 0, NoQuant, 0, false, true);
}

// Leaves in `c` the product of one fractal of `x` with its transpose, ready for the fixpipe.
static __aicore__ inline void square_fractal(__cc__ float *c, __gm__ half *x)
{
    __cbuf__ half panel[FRACTAL];
    __ca__ half a[FRACTAL];
    __cb__ half b[FRACTAL];
    asc_copy_gm2l1(panel, x, sizeof panel);
    ORDER(PIPE_MTE2, PIPE_MTE1);
    load_fractal(a, b, panel);
    ORDER(PIPE_MTE1, PIPE_M);
    asc_mmad(c, a, b, 16, 16, 16, 0, false, false, true);
    ORDER(PIPE_M, PIPE_FIX);
}
