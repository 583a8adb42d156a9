// C = A x B' in tiles of 128 x 256, double-buffered in L1 and L0 by hand, with the unit flag.
// The host step defines OUTPUT, the type of C, and CONVERSION, the fixpipe's mode for it.
// lint: -DOUTPUT=float -DCONVERSION=NoQuant -DWITH_GELU
#include "aicsim/kernel.h"

#include "lib/integers.h"
#include "silicon/buffer_flags.h"

enum { BASE_M = 128, BASE_N = 256, BASE_K = 64, A_STEPS = 8, B_STEPS = 4, TILE_WRITTEN = 8 };

typedef struct {
    uint32_t m, n, k, core_m, core_n, passes;
} Split;

// One operand's way from GM into its two L1 buffers.
typedef struct {
    __cbuf__ half *l1;
    uint32_t rows, steps, first_id;
    __gm__ half *source;
    uint32_t fetched; // chunks of the present tile
} Feed;

typedef struct {
    Feed a, b;
    __ca__ half *l0a;
    __cb__ half *l0b;
    __cc__ float *l0c;
} Cube;

static __aicore__ inline __cbuf__ half *chunk_in_l1(const Feed *feed, uint32_t chunk)
{
    return feed->l1 + chunk % 2 * feed->rows * feed->steps * BASE_K;
}

static __aicore__ inline event_t chunk_event(const Feed *feed, uint32_t chunk)
{
    return (event_t)(feed->first_id + chunk % 2);
}

static __aicore__ inline void fetch(Feed *feed, uint32_t k)
{
    uint32_t chunk = feed->fetched, width = feed->steps * BASE_K;
    if (chunk * width < k) {
        asc_sync_wait(PIPE_MTE1, PIPE_MTE2, chunk_event(feed, chunk));
        asc_copy_gm2l1_nd2nz(chunk_in_l1(feed, chunk), feed->source + chunk * width, 1, feed->rows, width, 0, k,
                             feed->rows, 1, 0);
        asc_sync_notify(PIPE_MTE2, PIPE_MTE1, chunk_event(feed, chunk));
        feed->fetched++;
    }
}

static __aicore__ inline void load_step(const Cube *cube, uint32_t step)
{
    asc_l13d_fmatrix_config image;
    image.config = 0;
    image.l1_height = 1;
    image.l1_width = BASE_M;
    asc_set_l13d_fmatrix(image);
    asc_set_l13d_padding((uint64_t)0);
    __cbuf__ half *a = chunk_in_l1(&cube->a, step / A_STEPS) + step % A_STEPS * BASE_M * BASE_K;
    asc_copy_l12l0a(cube->l0a + step % 2 * 0x4000, a, BASE_K, BASE_M, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false,
                    false, BASE_K);
    __cbuf__ half *b = chunk_in_l1(&cube->b, step / B_STEPS) + step % B_STEPS * BASE_N * BASE_K;
    for (uint32_t strip = 0; strip < BASE_N * BASE_K; strip += BASE_N * 16) {
        asc_copy_l12l0b(cube->l0b + step % 2 * 0x4000 + strip, b + strip, 0, BASE_N / 16, 1, 0);
    }
}

static __aicore__ inline void multiply_tile(Cube *cube, uint32_t k)
{
    cube->a.fetched = cube->b.fetched = 0;
    fetch(&cube->a, k);
    fetch(&cube->b, k);
    for (uint32_t step = 0, steps = k / BASE_K; step < steps; step++) {
        event_t id = (event_t)(step % 2);
        bool ends_a = step % A_STEPS == A_STEPS - 1, ends_b = step % B_STEPS == B_STEPS - 1;
        asc_sync_wait(PIPE_M, PIPE_MTE1, id);
        if (step % A_STEPS == 0) {
            asc_sync_wait(PIPE_MTE2, PIPE_MTE1, chunk_event(&cube->a, step / A_STEPS));
        }
        if (step % B_STEPS == 0) {
            asc_sync_wait(PIPE_MTE2, PIPE_MTE1, chunk_event(&cube->b, step / B_STEPS));
        }
        load_step(cube, step);
        if (ends_a) {
            asc_sync_notify(PIPE_MTE1, PIPE_MTE2, chunk_event(&cube->a, step / A_STEPS));
        }
        if (ends_b) {
            asc_sync_notify(PIPE_MTE1, PIPE_MTE2, chunk_event(&cube->b, step / B_STEPS));
        }
        HAND_OVER(PIPE_MTE1, PIPE_M, id);
        asc_mmad(cube->l0c, cube->l0a + step % 2 * 0x4000, cube->l0b + step % 2 * 0x4000, BASE_M, BASE_K, BASE_N,
                 step + 1 == steps ? 3 : 2, false, false, step == 0);
        asc_sync_notify(PIPE_M, PIPE_MTE1, id);
        if (step == 0 || ends_b) {
            fetch(&cube->b, k);
        }
        if (step == 0 || ends_a) {
            fetch(&cube->a, k);
        }
    }
}

// This core's part of C in one pass.
typedef struct {
    int64_t row, end_row, col, end_col;
} Part;

static __aicore__ inline Part part_of(Split split, uint32_t pass)
{
    int64_t bands = split.m / split.passes / split.core_m, core = asc_get_block_idx();
    int64_t row = (pass * bands + core % bands) * split.core_m, col = core / bands * split.core_n;
    Part part = {row, row + split.core_m, col, min_of(col + split.core_n, split.n)};
    return part;
}

static __aicore__ inline void multiply(__gm__ half *a, __gm__ half *b, __gm__ OUTPUT *c, Split split, bool signals)
{
    Cube cube = {
        {(__cbuf__ half *)aicsim_buffer(AICSIM_L1, "A1", 0, 0x40000), BASE_M, A_STEPS, 0, a, 0},
        {(__cbuf__ half *)aicsim_buffer(AICSIM_L1, "B1", 0x40000, 0x40000), BASE_N, B_STEPS, 2, b, 0},
        (__ca__ half *)aicsim_buffer(AICSIM_L0A, "A2", 0, 0xC000),
        (__cb__ half *)aicsim_buffer(AICSIM_L0B, "B2", 0, 0x10000),
        (__cc__ float *)aicsim_buffer(AICSIM_L0C, "C", 0, 0x20000),
    };
    asc_set_mmad_direction_n();
    for (uint32_t pass = 0; pass < split.passes; pass++) {
        Part part = part_of(split, pass);
        RAISE_FLAGS(PIPE_MTE1, PIPE_MTE2, 4);
        RAISE_FLAGS(PIPE_M, PIPE_MTE1, 2);
        for (int64_t col = part.col; col < part.end_col; col += BASE_N) {
            for (int64_t row = part.row; row < part.end_row; row += BASE_M) {
                cube.a.source = a + row * split.k;
                cube.b.source = b + col * split.k;
                multiply_tile(&cube, split.k);
                asc_set_l0c_copy_params(1, 1, 1);
                asc_copy_l0c2gm(c + row * split.n + col, cube.l0c, BASE_N, BASE_M, split.n, BASE_M, 3, CONVERSION, 0,
                                false, true);
                if (signals) {
                    asc_sync_block_arrive(PIPE_FIX, TILE_WRITTEN);
                }
            }
        }
        LOWER_FLAGS(PIPE_MTE1, PIPE_MTE2, 4);
        LOWER_FLAGS(PIPE_M, PIPE_MTE1, 2);
    }
}

__global__ __cube__ void matmul(__gm__ half *a, __gm__ half *b, __gm__ OUTPUT *c, uint32_t m, uint32_t n, uint32_t k,
                                uint32_t core_m, uint32_t core_n, uint32_t passes)
{
    asc_init();
    asc_set_atomic_none();
    Split split = {m, n, k, core_m, core_n, passes};
    multiply(a, b, c, split, false);
    asc_sync();
}

#ifdef WITH_GELU
#define THEN(call) ((call), asc_sync_pipe(PIPE_V))

// x / (1 + exp(-2u)) with u = sqrt(2 / pi) (x + 0.044715 x^3), in the measured order of instructions.
static __aicore__ inline void gelu(__ubuf__ float *y, __ubuf__ float *x, uint32_t count)
{
    THEN(asc_mul(y, x, x, count));
    THEN(asc_mul(y, y, x, count));
    THEN(asc_mul_scalar(y, y, 0.044715F, count));
    THEN(asc_add(y, x, y, count));
    THEN(asc_mul_scalar(y, y, -1.595769F, count));
    THEN(asc_exp(y, y, count));
    THEN(asc_add_scalar(y, y, 1.0F, count));
    asc_div(y, x, y, count);
}

// Each of the two vector cores takes half the rows of every tile.
static __aicore__ inline void activate(__gm__ float *c, Split split)
{
    const uint32_t rows = BASE_M / 2, row_bytes = BASE_N * sizeof(float),
                   gap_bytes = (split.n - BASE_N) * sizeof(float);
    __ubuf__ float *x = (__ubuf__ float *)aicsim_buffer(AICSIM_UB, "x", 0, 0x10000);
    __ubuf__ float *y = (__ubuf__ float *)aicsim_buffer(AICSIM_UB, "y", 0x10000, 0x10000);
    for (uint32_t pass = 0; pass < split.passes; pass++) {
        Part part = part_of(split, pass);
        for (int64_t col = part.col; col < part.end_col; col += BASE_N) {
            for (int64_t row = part.row + asc_get_sub_block_id() * rows; row < part.end_row; row += BASE_M) {
                asc_sync_block_wait(PIPE_MTE2, TILE_WRITTEN);
                asc_copy_gm2ub_align(x, c + row * split.n + col, rows, row_bytes, 0, 0, gap_bytes, 0);
                HAND_OVER(PIPE_MTE2, PIPE_V, EVENT_ID0);
                gelu(y, x, rows * BASE_N);
                HAND_OVER(PIPE_V, PIPE_MTE3, EVENT_ID0);
                asc_copy_ub2gm_align(c + row * split.n + col, y, rows, row_bytes, 0, 0, 0, gap_bytes);
            }
        }
    }
}

__global__ __mix__(1, 2) void matmul_gelu(__gm__ half *a, __gm__ half *b, __gm__ float *c, uint32_t m, uint32_t n,
                                          uint32_t k, uint32_t core_m, uint32_t core_n, uint32_t passes)
{
    asc_init();
    asc_set_atomic_none();
    asc_set_ffts_base_addr(0);
    Split split = {m, n, k, core_m, core_n, passes};
    if ASCEND_IS_AIC {
        multiply(a, b, c, split, true);
    } else {
        activate(c, split);
    }
    asc_sync();
}
#endif
