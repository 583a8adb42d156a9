// y = gelu(x . weight * column scale * row scale), group by group. Each cube core hands tiles of int32 sums to its
// vector cores through a ring of workspace slots. The host step defines VECTOR_CORES, 1 or 2.
// lint: -DVECTOR_CORES=2
#include "c_api/asc_simd.h"

#include "lib/matmul.h"

#include "launch.h"

enum { SLOT_FREE = 3, SLOT_FULL = 5, CHUNK_ROWS = 24, CHUNK = CHUNK_ROWS * TILE_N };

// Blocks of 128 x 1024 go round the cores, across the groups. `number` counts this core's tiles.
typedef struct {
    int64_t group, row, col; // the row counts through all groups
} Tile;

static __aicore__ inline bool find_tile(const Launch *launch, int64_t number, Tile *tile)
{
    int64_t block = number / (BLOCK_N / TILE_N) * asc_get_block_num() + asc_get_block_idx();
    tile->row = block / (launch->tiling.N / BLOCK_N) * TILE_M;
    tile->col = block % (launch->tiling.N / BLOCK_N) * BLOCK_N + number % (BLOCK_N / TILE_N) * TILE_N;
    tile->group = tile->row / launch->tiling.M;
    return tile->group < launch->groups;
}

static __aicore__ inline __gm__ int32_t *slot_of(__gm__ int32_t *workspace, const Launch *launch, int64_t number)
{
    return workspace + (number % launch->slots * asc_get_block_num() + asc_get_block_idx()) * TILE_M * TILE_N;
}

static __aicore__ inline void multiply(__gm__ int8_t *x, __gm__ int8_t *weight, __gm__ int32_t *workspace,
                                       const Launch *launch)
{
    const int64_t n = launch->tiling.N, k = launch->tiling.Ka;
    aicsim_begin_vendor_code();
    TPipe pipe;
    Matmul mm;
    tpipe_init(&pipe);
    matmul_init(&mm, &pipe, &launch->tiling, &launch->config);
    int64_t number = 0;
    for (Tile tile; find_tile(launch, number, &tile); number++) {
        if (tile.col % BLOCK_N == 0) {
            matmul_set_tensor_a(&mm, x + tile.row * k);
            matmul_set_tensor_b(&mm, weight + (tile.group * n + tile.col) * k);
        }
        matmul_iterate(&mm);
        if (number >= launch->slots) {
            asc_sync_block_wait(PIPE_FIX, SLOT_FREE);
        }
        matmul_get_tensor_c(&mm, slot_of(workspace, launch, number), MATMUL_SEQUENTIAL);
        asc_sync_block_arrive(PIPE_FIX, SLOT_FULL);
    }
    for (int64_t left = min_of(number, launch->slots); left > 0; left--) {
        asc_sync_block_wait(PIPE_FIX, SLOT_FREE);
    }
    matmul_end(&mm);
    tpipe_destroy(&pipe);
    aicsim_end_vendor_code();
}

typedef struct {
    TQue column_scales, row_scales, sums, results;
    __ubuf__ float *scaled, *spread, *product, *activated;
} Stages;

static __aicore__ inline LocalTensor load(TQue *queue, __gm__ void *source, uint32_t count)
{
    LocalTensor tile = tque_alloc(queue);
    asc_copy_gm2ub_align((__ubuf__ float *)tile, (__gm__ float *)source, count * sizeof(float));
    tque_enque(queue, tile);
    return tque_deque(queue);
}

// Leaves sum * column scale * row scale in `product`.
static __aicore__ inline void scale(Stages *stages, __ubuf__ int32_t *sums, __ubuf__ float *column_scales,
                                    __ubuf__ float *row_scales, uint32_t rows)
{
    enum { LANES = 64, ROW_BLOCKS = TILE_N / 8 };
    asc_sync_pipe(PIPE_V);
    asc_brcb((__ubuf__ uint32_t *)stages->spread, (__ubuf__ uint32_t *)row_scales, 1, 8, rows / 8);
    asc_int322float(stages->scaled, sums, rows * TILE_N);
    asc_sync_pipe(PIPE_V);
    asc_set_vector_mask(UINT64_MAX, UINT64_MAX);
    for (uint32_t col = 0; col < TILE_N; col += LANES) {
        asc_mul(stages->scaled + col, stages->scaled + col, column_scales + col, rows, 1, 1, 1, ROW_BLOCKS, ROW_BLOCKS,
                0);
    }
    asc_sync_pipe(PIPE_V);
    for (uint32_t col = 0; col < TILE_N; col += LANES) {
        asc_mul(stages->product + col, stages->scaled + col, stages->spread, rows, 1, 1, 0, ROW_BLOCKS, ROW_BLOCKS, 1);
    }
    asc_sync_pipe(PIPE_V);
}

static __aicore__ inline void activate_chunk(Stages *stages, __gm__ half *y, int64_t n, uint32_t rows)
{
    __ubuf__ float *x = stages->product, *z = stages->activated;
    uint32_t count = rows * TILE_N;
    asc_mul_scalar(z, x, -1.702F, count);
    asc_sync_pipe(PIPE_V);
    asc_exp(z, z, count);
    asc_sync_pipe(PIPE_V);
    asc_add_scalar(z, z, 1.0F, count);
    asc_sync_pipe(PIPE_V);
    asc_div(z, x, z, count);
    asc_sync_pipe(PIPE_V);
    LocalTensor result = tque_alloc(&stages->results);
    asc_float2half_rn((__ubuf__ half *)result, z, count);
    tque_enque(&stages->results, result);
    tque_deque(&stages->results);
    asc_copy_ub2gm_align(y, (__ubuf__ half *)result, rows, TILE_N * sizeof(half), 0, 0, 0, (n - TILE_N) * sizeof(half));
    tque_free(&stages->results, result);
}

static __aicore__ inline void finish(__gm__ float *column_scales, __gm__ float *row_scales, __gm__ half *y,
                                     __gm__ int32_t *workspace, const Launch *launch)
{
    const int64_t n = launch->tiling.N;
    TPipe pipe;
    Stages stages;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &stages.column_scales, TPOSITION_VECIN, "column scales", 2, TILE_N * sizeof(float));
    tpipe_init_queue(&pipe, &stages.row_scales, TPOSITION_VECIN, "row scales", 2, TILE_M * sizeof(float));
    tpipe_init_queue(&pipe, &stages.sums, TPOSITION_VECIN, "sums", 2, CHUNK * sizeof(int32_t));
    tpipe_init_queue(&pipe, &stages.results, TPOSITION_VECOUT, "results", 2, CHUNK * sizeof(half));
    stages.scaled = (__ubuf__ float *)tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "scratch", 4 * CHUNK * sizeof(float));
    stages.spread = stages.scaled + CHUNK;
    stages.product = stages.spread + CHUNK;
    stages.activated = stages.product + CHUNK;

    Tile tile;
    for (int64_t number = 0; find_tile(launch, number, &tile); number++) {
        LocalTensor columns = load(&stages.column_scales, column_scales + tile.group * n + tile.col, TILE_N);
        asc_sync_block_wait(PIPE_MTE2, SLOT_FULL);
        // The last vector core takes the first chunk.
        int64_t first_row = (VECTOR_CORES - 1 - asc_get_sub_block_id()) * CHUNK_ROWS;
        for (int64_t row = first_row; row < TILE_M; row += VECTOR_CORES * CHUNK_ROWS) {
            uint32_t rows = (uint32_t)min_of(CHUNK_ROWS, TILE_M - row);
            LocalTensor sums = load(&stages.sums, slot_of(workspace, launch, number) + row * TILE_N, rows * TILE_N);
            LocalTensor scales = load(&stages.row_scales, row_scales + tile.row + row, rows);
            scale(&stages, (__ubuf__ int32_t *)sums, (__ubuf__ float *)columns, (__ubuf__ float *)scales, rows);
            tque_free(&stages.sums, sums);
            tque_free(&stages.row_scales, scales);
            activate_chunk(&stages, y + (tile.row + row) * n + tile.col, n, rows);
        }
        tque_free(&stages.column_scales, columns);
        asc_sync_block_arrive(PIPE_MTE2, SLOT_FREE);
    }
    tpipe_destroy(&pipe);
}

__global__ __mix__(1, VECTOR_CORES) void group_matmul(__gm__ int8_t *x, __gm__ int8_t *weight,
                                                      __gm__ float *column_scales, __gm__ float *row_scales,
                                                      __gm__ half *y, __gm__ int32_t *workspace, __gm__ uint8_t *tiling)
{
    asc_init();
    asc_set_ffts_base_addr(0);
    Launch launch;
    copy_tiling(&launch, tiling, sizeof launch);
    if ASCEND_IS_AIC {
        multiply(x, weight, workspace, &launch);
    } else {
        finish(column_scales, row_scales, y, workspace, &launch);
    }
}
