// The copies and the multiply behind the Matmul object, for element types that are known only at run time. Nothing
// here sets or waits for a flag.
#ifndef AICSIM_LIB_MATMUL_INSTRUCTIONS_H
#define AICSIM_LIB_MATMUL_INSTRUCTIONS_H

#include "lib/tpipe.h"

#include "lib/matmul_tiling.h"

// --- GM to L1 ---

static __aicore__ inline void matmul_nd2nz(LocalTensor target, __gm__ uint8_t *source, int32_t element_bytes,
                                           int32_t rows, int32_t columns, int32_t source_pitch, int32_t target_rows)
{
    if (element_bytes == 2) {
        asc_copy_gm2l1_nd2nz((__cbuf__ half *)target, (__gm__ half *)source, 1, rows, columns, 0, source_pitch,
                             target_rows, 1, 0);
    } else if (element_bytes == 4) {
        asc_copy_gm2l1_nd2nz((__cbuf__ float *)target, (__gm__ float *)source, 1, rows, columns, 0, source_pitch,
                             target_rows, 1, 0);
    } else {
        asc_copy_gm2l1_nd2nz((__cbuf__ int8_t *)target, (__gm__ int8_t *)source, 1, rows, columns, 0, source_pitch,
                             target_rows, 1, 0);
    }
}

// Leaves the piece in NZ, with strips of `target_rows`. One transfer, unless the source's pitch is too long for that.
static __aicore__ inline void matmul_copy_to_l1(LocalTensor target, int32_t target_rows, __gm__ uint8_t *source,
                                                MatmulLayout layout, int32_t rows, int32_t columns)
{
    if (layout.strip == 0) {
        bool fits = layout.pitch <= MATMUL_MAX_PITCH;
        for (int32_t row = 0; row < (fits ? 1 : rows); row++) {
            matmul_nd2nz(target + (uint64_t)row * MATMUL_BLOCK_BYTES, source + matmul_offset_bytes(layout, row, 0),
                         layout.element_bytes, fits ? rows : 1, columns, fits ? layout.pitch : columns, target_rows);
        }
        return;
    }
    int32_t strips = (int32_t)ceil_div(columns, layout.strip), gap = layout.pitch - rows;
    bool fits = gap <= MATMUL_MAX_PITCH;
    for (int64_t strip = 0; strip < (fits ? 1 : strips); strip++) {
        asc_copy_gm2l1((__cbuf__ void *)(target + strip * target_rows * MATMUL_BLOCK_BYTES),
                       (__gm__ void *)(source + strip * layout.pitch * MATMUL_BLOCK_BYTES), fits ? strips : 1, rows,
                       fits ? gap : 0, target_rows - rows);
    }
}

static __aicore__ inline void matmul_fill_strips(LocalTensor target, int32_t target_rows, uint64_t strips,
                                                 uint32_t bits)
{
    asc_fill_value_config runs;
    runs.config = 0;
    runs.repeat = strips;
    runs.blk_num = target_rows;
    asc_fill_l1((__cbuf__ uint32_t *)target, bits, runs);
}

// Zeroes the strips that lie between the bytes of a row that were loaded and those that will be read.
static __aicore__ inline void matmul_zero_strips(LocalTensor target, int32_t target_rows, int32_t loaded_bytes,
                                                 int32_t read_bytes)
{
    uint64_t first = ceil_div(loaded_bytes, MATMUL_BLOCK_BYTES), end = ceil_div(read_bytes, MATMUL_BLOCK_BYTES);
    if (end > first) {
        matmul_fill_strips(target + first * target_rows * MATMUL_BLOCK_BYTES, target_rows, end - first, 0);
    }
}

// A row of bias or of scales: exactly `size_bytes` are read, and zeros follow up to `padded_bytes`.
static __aicore__ inline void matmul_copy_row_to_l1(LocalTensor target, __gm__ uint8_t *source, int32_t size_bytes,
                                                    int32_t padded_bytes)
{
    matmul_nd2nz(target, source, 2, 1, size_bytes / 2, size_bytes / 2, 1);
    matmul_zero_strips(target, 1, size_bytes, padded_bytes);
}

// --- L1 to L0 ---

// One base block within an NZ panel in L1.
typedef struct {
    LocalTensor strip; // the top of its first strip
    int32_t row;       // its first row in that strip
    int32_t strip_rows;
} MatmulWindow;

// The 3D loads see a panel as an image one row high, under a 1 x 1 filter.
static __aicore__ inline void matmul_describe_panel(bool of_b, int32_t strip_rows)
{
    asc_l13d_fmatrix_config image;
    image.config = 0;
    image.l1_height = 1;
    image.l1_width = strip_rows;
    if (of_b) {
        asc_set_l13d_fmatrix_b(image);
    } else {
        asc_set_l13d_fmatrix(image);
    }
}

static __aicore__ inline bool matmul_loads_in_3d(bool of_b, bool k_in_rows, int32_t element_bytes)
{
    return k_in_rows ? element_bytes > 1 : !of_b;
}

static __aicore__ inline LocalTensor matmul_window_start(MatmulWindow window)
{
    return window.strip + (uint64_t)window.row * MATMUL_BLOCK_BYTES;
}

static __aicore__ inline void matmul_load_vector(LocalTensor l0a, MatmulWindow window, int32_t size_bytes)
{
    asc_copy_l12l0a((__ca__ half *)l0a, (__cbuf__ half *)window.strip, 0, ceil_div(size_bytes, MATMUL_FRACTAL_BYTES), 1,
                    0);
}

static __aicore__ inline void matmul_transpose_int8_to_l0a(LocalTensor l0a, MatmulWindow window, int32_t m, int32_t k)
{
    int32_t k_squares = (int32_t)ceil_div(k, 32);
    for (int64_t square = 0; square < ceil_div(m, 32); square++) {
        LocalTensor source = matmul_window_start(window) + square * window.strip_rows * MATMUL_BLOCK_BYTES;
        asc_copy_l12l0a_trans((__ca__ int8_t *)(l0a + square * k_squares * 2 * MATMUL_FRACTAL_BYTES),
                              (__cbuf__ int8_t *)source, 0, k_squares, 1, 0, false, k_squares - 1);
    }
}

static __aicore__ inline void matmul_load_l0a(LocalTensor l0a, MatmulWindow window, int32_t element_bytes,
                                              bool transposed, int32_t m, int32_t k)
{
    int32_t rows = (int32_t)round_up(transposed ? k : m, MATMUL_FRACTAL_ROWS);
    if (element_bytes == 2) {
        int32_t columns = (int32_t)round_up(transposed ? m : k, 16);
        asc_copy_l12l0a((__ca__ half *)l0a, (__cbuf__ half *)window.strip, columns, rows, 0, window.row, 1, 1, 1, 1, 1,
                        1, false, false, transposed, false, columns);
    } else if (element_bytes == 4) {
        int32_t columns = (int32_t)(transposed ? round_up(m, 16) : round_up(k, 8));
        asc_copy_l12l0a((__ca__ float *)l0a, (__cbuf__ float *)window.strip, columns, rows, 0, window.row, 1, 1, 1, 1,
                        1, 1, false, false, transposed, false, columns);
    } else if (!transposed) {
        int32_t columns = (int32_t)round_up(k, 32);
        asc_copy_l12l0a((__ca__ int8_t *)l0a, (__cbuf__ int8_t *)window.strip, columns, rows, 0, window.row, 1, 1, 1, 1,
                        1, 1, false, false, false, false, columns);
    } else {
        matmul_transpose_int8_to_l0a(l0a, window, m, k);
    }
}

// B stored as [N][K] has the fractals that L0B wants, so they move as bytes: all at once if the panel is no higher
// than the block, and otherwise along whichever axis takes fewer calls.
static __aicore__ inline void matmul_copy_fractals_to_l0b(LocalTensor l0b, MatmulWindow window, int32_t n_fractals,
                                                          int32_t k_fractals)
{
    __cb__ half *target = (__cb__ half *)l0b;
    __cbuf__ half *source = (__cbuf__ half *)matmul_window_start(window);
    const int32_t fractal = MATMUL_FRACTAL_BYTES / sizeof(half), strip = window.strip_rows / MATMUL_FRACTAL_ROWS;
    if (strip == n_fractals) {
        asc_copy_l12l0b(target, source, 0, n_fractals * k_fractals, 1, 0);
    } else if (n_fractals >= k_fractals) {
        for (int32_t k = 0; k < k_fractals; k++) {
            asc_copy_l12l0b(target + k * n_fractals * fractal, source, k * strip, n_fractals, 1, 0);
        }
    } else {
        for (int32_t n = 0; n < n_fractals; n++) {
            asc_copy_l12l0b(target + n * fractal, source, n, k_fractals, strip, n_fractals - 1);
        }
    }
}

// `side` is that of a square: 32 for int8, and 64 for int4.
static __aicore__ inline void matmul_transpose_integers_to_l0b(LocalTensor l0b, MatmulWindow window, int32_t side,
                                                               int32_t n, int32_t k)
{
    int32_t n_fractals = (int32_t)ceil_div(n, 16), square_fractals = side / MATMUL_FRACTAL_ROWS;
    for (int64_t square = 0; square < ceil_div(k, side); square++) {
        if (square > 0 && n_fractals % square_fractals != 0) {
            asc_sync_pipe(PIPE_MTE1); // the row of squares before ran into this one
        }
        LocalTensor source = matmul_window_start(window) + square * square_fractals * MATMUL_FRACTAL_BYTES;
        LocalTensor target = l0b + square * n_fractals * MATMUL_FRACTAL_BYTES;
        if (side == 32) {
            asc_copy_l12l0b_trans((__cb__ int8_t *)target, (__cbuf__ int8_t *)source, 0, ceil_div(n, side),
                                  window.strip_rows / side, square_fractals - 1, false, 0);
        } else {
            load_cbuf_to_cb_transpose_s4((__cb__ void *)target, (__cbuf__ void *)source, 0, ceil_div(n, side),
                                         window.strip_rows / side, square_fractals - 1, false, 0);
        }
    }
}

// `index` belongs to the window's first fractal.
static __aicore__ inline void matmul_load_sparse_l0b(LocalTensor l0b, MatmulWindow window, LocalTensor index, int32_t n,
                                                     int32_t k)
{
    int64_t n_fractals = ceil_div(n, 16), strip_fractals = window.strip_rows / MATMUL_FRACTAL_ROWS;
    for (int64_t strip = 0; strip < ceil_div(k, MATMUL_SPARSE_K_UNIT); strip++) {
        asc_copy_l12l0b_sparse((__cb__ int8_t *)(l0b + strip * n_fractals * MATMUL_FRACTAL_BYTES),
                               (__cbuf__ int8_t *)matmul_window_start(window), (__cbuf__ int8_t *)index,
                               strip * strip_fractals, n_fractals);
    }
}

static __aicore__ inline void matmul_load_l0b(LocalTensor l0b, MatmulWindow window, int32_t dtype, bool transposed,
                                              int32_t n, int32_t k)
{
    int32_t element_bytes = matmul_dtype_bytes(dtype);
    int32_t rows = (int32_t)round_up(k, MATMUL_FRACTAL_ROWS), columns = (int32_t)round_up(n, 16);
    if (transposed) {
        matmul_copy_fractals_to_l0b(l0b, window, columns / 16, (int32_t)ceil_div(k, matmul_c0(dtype)));
    } else if (element_bytes == 2) {
        asc_copy_l12l0b((__cb__ half *)l0b, (__cbuf__ half *)window.strip, columns, rows, 0, window.row, 1, 1, 1, 1, 1,
                        1, false, false, false, true, columns);
    } else if (element_bytes == 4) {
        asc_copy_l12l0b((__cb__ float *)l0b, (__cbuf__ float *)window.strip, columns, rows, 0, window.row, 1, 1, 1, 1,
                        1, 1, false, false, false, true, columns);
    } else {
        matmul_transpose_integers_to_l0b(l0b, window, matmul_c0(dtype), n, k);
    }
}

// --- The cube ---

enum { MATMUL_UNIT_FLAG_KEEP = 2, MATMUL_UNIT_FLAG_FLIP = 3 };
typedef enum { MATMUL_FROM_ZERO, MATMUL_FROM_BIAS, MATMUL_FROM_L0C } MatmulStart;

static __aicore__ inline void matmul_mmad(const MatmulConfig *config, LocalTensor c, LocalTensor a, LocalTensor b,
                                          int32_t m, int32_t k, int32_t n, int32_t unit_flag, MatmulStart start)
{
    int32_t dtype = config->a.dtype;
    bool bias = start == MATMUL_FROM_BIAS, zero = start == MATMUL_FROM_ZERO;
    if (dtype == MATMUL_FP16) {
        asc_mmad((__cc__ float *)c, (__ca__ half *)a, (__cb__ half *)b, m, k, n, unit_flag, false, bias, zero);
    } else if (dtype == MATMUL_BF16) {
        asc_mmad((__cc__ float *)c, (__ca__ bfloat16_t *)a, (__cb__ bfloat16_t *)b, m, k, n, unit_flag, false, bias,
                 zero);
    } else if (dtype == MATMUL_FP32) {
        asc_mmad((__cc__ float *)c, (__ca__ float *)a, (__cb__ float *)b, m, k, n, unit_flag, config->a.transposed != 0,
                 bias, zero);
    } else if (dtype == MATMUL_INT4) {
        asc_mmad_s4((__cc__ int32_t *)c, (__ca__ int4b_t *)a, (__cb__ int4b_t *)b, m, k, n, unit_flag, false, bias,
                    zero);
    } else if (config->sparse) {
        asc_mmad_sparse((__cc__ int32_t *)c, (__ca__ int8_t *)a, (__cb__ int8_t *)b, m, k, n, unit_flag, bias, zero);
    } else {
        asc_mmad((__cc__ int32_t *)c, (__ca__ int8_t *)a, (__cb__ int8_t *)b, m, k, n, unit_flag, false, bias, zero);
    }
}

// --- L0C to GM and L1 ---

typedef struct {
    LocalTensor source;
    int32_t m, n;
    int32_t target_stride; // ND: elements. NZ: blocks of 32 bytes
    int32_t unit_flag;
    bool to_nd;
} MatmulStore;

// The two calls are overloaded on both pointer types, so each pair of types needs a call of its own.
#define MATMUL_FIXPIPE(call, target_type, source_type, conversion)                                                     \
    call((target_type)target, (source_type)store.source, store.n, store.m, store.target_stride,                        \
         round_up(store.m, MATMUL_FRACTAL_ROWS), store.unit_flag, conversion, config->relu,                            \
         config->channel_split != 0, store.to_nd)

static __aicore__ inline void matmul_fixpipe_to_gm(__gm__ uint8_t *target, MatmulStore store,
                                                   const MatmulConfig *config)
{
    bool per_channel = config->scale == MATMUL_PER_CHANNEL;
    int32_t dtype = config->c.dtype;
    if (store.to_nd) {
        asc_set_l0c_copy_params(1, 1, 1);
    }
    if (matmul_is_integer(config->a.dtype)) {
        if (dtype == MATMUL_INT32) {
            MATMUL_FIXPIPE(asc_copy_l0c2gm, __gm__ int32_t *, __cc__ int32_t *, NoQuant);
        } else if (dtype == MATMUL_FP16) {
            MATMUL_FIXPIPE(asc_copy_l0c2gm, __gm__ half *, __cc__ int32_t *, per_channel ? VDEQF16 : DEQF16);
        } else {
            MATMUL_FIXPIPE(asc_copy_l0c2gm, __gm__ int8_t *, __cc__ int32_t *, per_channel ? VREQ8 : REQ8);
        }
    } else if (dtype == MATMUL_FP32) {
        MATMUL_FIXPIPE(asc_copy_l0c2gm, __gm__ float *, __cc__ float *, NoQuant);
    } else if (dtype == MATMUL_FP16) {
        MATMUL_FIXPIPE(asc_copy_l0c2gm, __gm__ half *, __cc__ float *, F322F16);
    } else if (dtype == MATMUL_BF16) {
        MATMUL_FIXPIPE(asc_copy_l0c2gm, __gm__ bfloat16_t *, __cc__ float *, F322BF16);
    } else {
        MATMUL_FIXPIPE(asc_copy_l0c2gm, __gm__ int8_t *, __cc__ float *, per_channel ? VQF322B8_PRE : QF322B8_PRE);
    }
}

static __aicore__ inline void matmul_fixpipe_to_l1(LocalTensor target, MatmulStore store, const MatmulConfig *config)
{
    if (matmul_is_integer(config->a.dtype)) {
        MATMUL_FIXPIPE(asc_copy_l0c2l1, __cbuf__ half *, __cc__ int32_t *,
                       config->scale == MATMUL_PER_CHANNEL ? VDEQF16 : DEQF16);
    } else if (config->c.dtype == MATMUL_FP16) {
        MATMUL_FIXPIPE(asc_copy_l0c2l1, __cbuf__ half *, __cc__ float *, F322F16);
    } else {
        MATMUL_FIXPIPE(asc_copy_l0c2l1, __cbuf__ bfloat16_t *, __cc__ float *, F322BF16);
    }
}

#undef MATMUL_FIXPIPE

static __aicore__ inline void matmul_start_atomic_add(int32_t dtype)
{
    if (dtype == MATMUL_FP32) {
        asc_set_atomic_add_float();
    } else if (dtype == MATMUL_FP16) {
        asc_set_atomic_add_float16();
    } else if (dtype == MATMUL_BF16) {
        asc_set_atomic_add_bfloat();
    } else if (dtype == MATMUL_INT32) {
        asc_set_atomic_add_int();
    } else {
        asc_set_atomic_add_int8();
    }
}

#endif
