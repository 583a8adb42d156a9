// The test defines T and N too. Our headers use all these words for things of their own.
#define M 2
#define count 64
#include "kernel_operator.h"

using namespace AscendC;

__global__ __vector__ void short_macros(__gm__ T *y)
{
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, count * sizeof(T));
    LocalTensor<T> tile = buffer.Get<T>();
    Duplicate(tile, T(M * N), count);
    asc_sync();
    asc_copy_ub2gm_sync(y, aicsim::pointer(tile), count * sizeof(T));
}

struct Settings {
    int scale = 3;
    bool never_set;
};

__global__ __vector__ void unset_member(__gm__ int *y)
{
    Settings settings;
    if (settings.never_set) {
        y[1] = 1;
    }
    y[0] = settings.scale;
}

enum class Lanes : uint8_t { EVEN = 1, ODD };

__global__ __vector__ void scoped_enumerator(__gm__ uint32_t *x, __gm__ uint32_t *y)
{
    __ubuf__ uint32_t all[64], kept[32];
    asc_init();
    asc_copy_gm2ub_sync(all, x, sizeof all);
    vreducev2(kept, all, all, 1, 1, Lanes::ODD, 8, 0);
    asc_sync();
    asc_copy_ub2gm_sync(y, kept, sizeof kept);
}

struct Padded {
    uint8_t small;
    uint32_t large;
};

__attribute__((noinline)) __aicore__ int sum_of(Padded pair)
{
    return pair.small + pair.large;
}

__global__ __vector__ void padded_argument(__gm__ int *y)
{
    __ubuf__ Padded pairs[4];
    pairs[1].small = 2;
    pairs[1].large = 40;
    y[0] = sum_of(pairs[1]);
}

enum Step { MULTIPLY, ADD_INTEGERS, TO_BYTES, SUM };

__global__ __vector__ void status_after(__gm__ int64_t *status, int step, float a, float b)
{
    __ubuf__ half x[128], y[128];
    asc_init();
    vector_dup(x, half(a), 1, 1, 1, 8, 8);
    vector_dup(y, half(b), 1, 1, 1, 8, 8);
    asc_sync();
    if (step == MULTIPLY) {
        vmul(y, x, y, 1, 1, 1, 1, 8, 8, 8);
    } else if (step == ADD_INTEGERS) {
        vadd((__ubuf__ int16_t *)y, (__ubuf__ int16_t *)x, (__ubuf__ int16_t *)y, 1, 1, 1, 1, 8, 8, 8);
    } else if (step == TO_BYTES) {
        vconv_f162u8((__ubuf__ uint8_t *)y, x, 1, 1, 1, 4, 8);
    } else {
        vcadd(y, x, 1, 1, 1, 8, 0);
    }
    asc_sync();
    status[0] = asc_get_status();
}

__global__ __cube__ void status_of_product(__gm__ int64_t *status, __gm__ float *x)
{
    __cbuf__ float staged[128];
    __ca__ float a[128];
    __cb__ float b[128];
    __cc__ float c[256];
    copy_gm_to_cbuf(staged, x, 0, 1, 16, 0, 0, PAD_NONE);
    asc_sync();
    load_cbuf_to_ca(a, staged, 0, 1, 1, 0, 0, false, inc);
    load_cbuf_to_cb(b, staged, 0, 1, 1, 0, 0, false, inc);
    asc_sync();
    mad(c, a, b, 16, 8, 16, 0, false, false, true);
    asc_sync();
    status[0] = asc_get_status();
}
