// A kernel in C and C++ alike, with no header, whose own names are also those of intrinsics and of their enumerators.
enum { L1 = 3, inc = 2 };

static const int preload = 5;

static __aicore__ int mad(int a, int b, int c)
{
    return a * b + c;
}

static __aicore__ int trap(void)
{
    return 7;
}

__global__ __vector__ void without_header(__gm__ int32_t *y)
{
    __ubuf__ int32_t tile[64];
    int vadd = mad(L1, inc, preload) + trap();
    int repeats = 257; // cut to 1
    set_atomic_none();
    set_mask_norm();
    set_vector_mask(-1, -1);
    vector_dup(tile, vadd, repeats, 1, 1, 8, 8);
    pipe_barrier(PIPE_V);
    vmuls(tile, tile, 2.9, 1, 1, 1, 8, 8);
    set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
    copy_ubuf_to_gm(y, tile, 0, 1, 2, 0, 0);
    pipe_barrier(PIPE_ALL);
    dcci(y, SINGLE_CACHE_LINE);
    if (y[15] != 36 || PIPE_ALL != 6 || PIPE_FIX != 10 || F322BF16 != 16 || sff1(8) != 3) {
        y[1 << 20] = 0;
    }
}
