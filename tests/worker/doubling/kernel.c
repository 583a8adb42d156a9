#include "c_api/asc_simd.h"

enum { ELEMENTS = 64 };
enum { SOUND, CRASHES, SPINS };

__global__ __vector__ void scale(__gm__ float *x, __gm__ float *y, float factor, int32_t repeats, int32_t habit)
{
    asc_init();
    __ubuf__ float in[ELEMENTS], out[ELEMENTS];
    if (habit == CRASHES) {
        __builtin_trap();
    }
    if (habit == SPINS) {
        printf("spinning\n");
    }
    asc_copy_gm2ub_align(in, x, sizeof in);
    asc_sync();
    for (int i = 0; i < repeats || habit == SPINS; i++) {
        asc_mul_scalar(out, in, factor, ELEMENTS);
        asc_sync();
    }
    asc_copy_ub2gm_align(y, out, sizeof out);
    asc_sync();
}
