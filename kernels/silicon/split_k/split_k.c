// C = A x B with K split within each core. A core keeps a band of A in L1 for one piece of K, sweeps its columns, and
// adds the partial sums into GM atomically.
#include "c_api/asc_simd.h"

#include "lib/matmul.h"
#include "silicon/buffer_flags.h"
#include "silicon/shares.h"

#include "launch.h"

enum { BAND_SUMMED = 4 };

// The rows of C that one panel of A covers, within one core's tile.
typedef struct {
    int64_t row, column;
    int32_t m, n;
} Band;

static __aicore__ inline void sum_band(Matmul *mm, __gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ float *sums, Band band)
{
    const TCubeTiling *tiling = mm->tiling;
    for (int32_t k0 = 0; k0 < tiling->Ka; k0 += tiling->singleCoreK) {
        int32_t k = (int32_t)min_of(tiling->singleCoreK, tiling->Ka - k0);
        MatmulTile piece = {(int32_t)band.row, (int32_t)band.column, k0, band.m, band.n, k};
        MatmulOffsets offsets = matmul_tile_offsets(tiling, mm->config, &piece);
        matmul_set_tensor_a(mm, a + offsets.a_bytes);
        matmul_set_tensor_b(mm, b + offsets.b_bytes);
        matmul_set_tail(mm, band.m, band.n, k);
        matmul_iterate_all(mm, sums + band.row * tiling->N + band.column, k0 == 0 ? MATMUL_PLAIN : MATMUL_ATOMIC_ADD);
        if (k0 == 0) {
            asc_sync_pipe(PIPE_FIX);
        }
    }
}

// Each vector core takes half of the rows.
static __aicore__ inline void cast_band(__gm__ half *c, __gm__ float *sums, int64_t pitch, Band band)
{
    __ubuf__ float wide[CAST_FLOATS];
    __ubuf__ half narrow[CAST_FLOATS];
    Share own = share_of(band.m, 2, asc_get_sub_block_id());
    for (int64_t row = own.first; row < own.end; row += CAST_FLOATS / band.n) {
        uint32_t rows = (uint32_t)min_of(CAST_FLOATS / band.n, own.end - row), gap = (uint32_t)(pitch - band.n);
        int64_t offset = (band.row + row) * pitch + band.column;
        asc_copy_gm2ub_align(wide, sums + offset, rows, band.n * sizeof(float), 0, 0, gap * sizeof(float), 0);
        HAND_OVER(PIPE_MTE2, PIPE_V, EVENT_ID0);
        asc_float2half_rn(narrow, wide, rows * band.n);
        HAND_OVER(PIPE_V, PIPE_MTE3, EVENT_ID0);
        asc_copy_ub2gm_align(c + offset, narrow, rows, band.n * sizeof(half), 0, 0, 0, gap * sizeof(half));
        HAND_OVER(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
    }
}

// This core's bands, counted from 0. Tiles go down M first, and a core takes consecutive ones.
static __aicore__ inline bool find_band(const TCubeTiling *tiling, int64_t number, Band *band)
{
    int64_t tile_rows = ceil_div(tiling->M, tiling->singleCoreM), band_m = (int64_t)tiling->stepM * tiling->baseM;
    Share own =
        share_of(tile_rows * ceil_div(tiling->N, tiling->singleCoreN), asc_get_block_num(), asc_get_block_idx());
    for (int64_t tile = own.first; tile < own.end; tile++) {
        int64_t row = tile % tile_rows * tiling->singleCoreM, column = tile / tile_rows * tiling->singleCoreN;
        int64_t m = min_of(tiling->singleCoreM, tiling->M - row), n = min_of(tiling->singleCoreN, tiling->N - column);
        if (number * band_m < m) {
            *band = (Band){row + number * band_m, column, (int32_t)min_of(band_m, m - number * band_m), (int32_t)n};
            return true;
        }
        number -= ceil_div(m, band_m);
    }
    return false;
}

__global__ __mix__(1, 2) void split_k(__gm__ uint8_t *a, __gm__ uint8_t *b, __gm__ uint8_t *c, __gm__ float *workspace,
                                      __gm__ uint8_t *tiling)
{
    aicsim_begin_vendor_code();
    asc_init();
    asc_set_ffts_base_addr(0);
    Launch launch;
    copy_tiling(&launch, tiling, sizeof launch);
    Band band;
    if ASCEND_IS_AIC {
        TPipe pipe;
        Matmul mm;
        tpipe_init(&pipe);
        matmul_init(&mm, &pipe, &launch.tiling, &launch.config);
        for (int64_t number = 0; find_band(&launch.tiling, number, &band); number++) {
            sum_band(&mm, a, b, launch.casts ? workspace : (__gm__ float *)c, band);
            if (launch.casts) {
                asc_sync_block_arrive(PIPE_FIX, BAND_SUMMED);
                asc_sync();
            }
        }
        matmul_end(&mm);
        tpipe_destroy(&pipe);
    } else if (launch.casts) {
        for (int64_t number = 0; find_band(&launch.tiling, number, &band); number++) {
            asc_sync_block_wait(PIPE_MTE2, BAND_SUMMED);
            cast_band((__gm__ half *)c, workspace, launch.tiling.N, band);
        }
    }
    aicsim_end_vendor_code();
}
