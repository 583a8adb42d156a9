// Only K is tiled, so a B tile of 128 x 512 halves needs twice the size of L0B.
#include "../steps.h"

enum { K = 128, N = 512 };

static __aicore__ inline void multiply(__gm__ float *y, __gm__ half *x, __cb__ half *b, int64_t base_n)
{
    __cbuf__ half panel[K * N];
    __ca__ half a[16 * K];
    __cc__ float c[16 * N];
    asc_copy_gm2l1_sync(panel, x, sizeof panel);
    asc_copy_l12l0a(a, panel, 0, K / 16, 1, 0);
    for (int64_t n = 0; n < N; n += base_n) {
        for (int64_t k = 0; k < K; k += 16) {
            asc_copy_l12l0b(b + k * base_n, panel + k * N + n * 16, 0, base_n / 16, 1, 0);
        }
        ORDER(PIPE_MTE1, PIPE_M);
        asc_mmad(c + n * 16, a, b, 16, K, base_n, 0, false, false, true);
        ORDER(PIPE_M, PIPE_MTE1);
    }
    ORDER(PIPE_M, PIPE_FIX);
    store_rows(y, c, N);
}

__global__ __cube__ void kernel(__gm__ half *x, __gm__ float *y, __gm__ float *work, int32_t fixed)
{
    asc_set_atomic_none();
    if (fixed) {
        __cb__ half half_b[K * N / 2];
        multiply(y, x, half_b, N / 2);
    } else {
        __cb__ half whole_b[K * N]; // [1]
        multiply(y, x, whole_b, N);
    }
}
