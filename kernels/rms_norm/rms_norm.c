// y = x / sqrt(mean(x^2) + epsilon) * gamma, along each row of a matrix of halves. Squares would overflow a half, so
// the arithmetic is in float. The vector cores take tiles of whole rows in turn, and each keeps gamma in UB.
#include "c_api/asc_simd.h"

#include "lib/row_copies.h"
#include "lib/rows.h"
#include "lib/tpipe.h"

typedef struct {
    uint32_t columns, pitch;
    float epsilon;
    __ubuf__ float *gamma, *wide, *squares;
    __ubuf__ float *values, *blocks, *lanes; // for each row: a float, 8 floats and 64 floats
} Norm;

static __aicore__ inline void compute(const Norm *norm, __ubuf__ half *y, __ubuf__ half *x, uint32_t rows)
{
    uint32_t columns = norm->columns, count = rows * norm->pitch;
    asc_half2float(norm->wide, x, count);
    asc_sync_pipe(PIPE_V);
    asc_mul(norm->squares, norm->wide, norm->wide, count);
    rows_reduce(ROWS_ADD, norm->values, rows_matrix(norm->squares, norm->pitch), rows, columns, norm->lanes);
    asc_sync_pipe(PIPE_V);
    asc_mul_scalar(norm->values, norm->values, 1.0F / (float)(int32_t)columns, rows);
    asc_sync_pipe(PIPE_V);
    asc_add_scalar(norm->values, norm->values, norm->epsilon, rows);
    asc_sync_pipe(PIPE_V);
    // asc_rsqrt is only an estimate. Dividing once for each row is exact, and cheap too.
    __ubuf__ float *ones = norm->lanes;
    asc_duplicate(ones, 1.0F, rows);
    asc_sqrt(norm->values, norm->values, rows);
    asc_sync_pipe(PIPE_V);
    asc_div(norm->values, ones, norm->values, rows);
    asc_sync_pipe(PIPE_V);

    RowOperand wide = rows_matrix(norm->wide, norm->pitch), scaled = rows_matrix(norm->squares, norm->pitch);
    RowOperand factor = rows_broadcast(norm->blocks, norm->values, 0, rows);
    rows_apply(ROWS_MUL, scaled, wide, rows_same_row(norm->gamma), rows, columns);
    asc_sync_pipe(PIPE_V);
    rows_apply(ROWS_MUL, scaled, scaled, factor, rows, columns);
    asc_sync_pipe(PIPE_V);
    asc_float2half_rn(y, norm->squares, count);
}

// Returns once V may read the tile.
static __aicore__ inline __ubuf__ half *load(TQue *queue, __gm__ half *source, RowCopy tile)
{
    LocalTensor slot = tque_alloc(queue);
    rows_load((__ubuf__ half *)slot, source, tile);
    tque_enque(queue, slot);
    return (__ubuf__ half *)tque_deque(queue);
}

static __aicore__ inline __ubuf__ float *new_floats(TPipe *pipe, const char *name, uint32_t count)
{
    return (__ubuf__ float *)tpipe_init_buffer(pipe, TPOSITION_VECCALC, name, count * sizeof(float));
}

__global__ __vector__ void rms_norm(__gm__ half *x, __gm__ half *gamma, __gm__ half *y, int64_t rows, uint32_t columns,
                                    uint32_t tile_rows, float epsilon)
{
    asc_init();
    uint32_t pitch = round_up(columns, 16); // in UB, every row of halves starts on a 32-byte block
    TPipe pipe;
    TQue in, out;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "x", 2, tile_rows * pitch * sizeof(half));
    tpipe_init_queue(&pipe, &out, TPOSITION_VECOUT, "y", 2, tile_rows * pitch * sizeof(half));
    Norm norm;
    norm.columns = columns;
    norm.pitch = pitch;
    norm.epsilon = epsilon;
    norm.gamma = new_floats(&pipe, "gamma", pitch);
    norm.wide = new_floats(&pipe, "wide", tile_rows * pitch);
    norm.squares = new_floats(&pipe, "squares", tile_rows * pitch);
    norm.values = new_floats(&pipe, "values", round_up(tile_rows, ROWS_BLOCK));
    norm.blocks = new_floats(&pipe, "blocks", round_up(tile_rows, ROWS_BLOCK) * ROWS_BLOCK);
    norm.lanes = new_floats(&pipe, "lanes", tile_rows * ROWS_LANES);

    __ubuf__ half *narrow_gamma = load(&in, gamma, rows_of(sizeof(half), 1, columns, columns, pitch));
    asc_half2float(norm.gamma, narrow_gamma, columns);
    tque_free(&in, (LocalTensor)narrow_gamma);

    for (int64_t row = asc_get_block_idx() * tile_rows; row < rows; row += asc_get_block_num() * tile_rows) {
        RowCopy tile = rows_of(sizeof(half), min_of(tile_rows, rows - row), columns, columns, pitch);
        __ubuf__ half *x_tile = load(&in, x + row * columns, tile);
        __ubuf__ half *y_tile = (__ubuf__ half *)tque_alloc(&out);
        compute(&norm, y_tile, x_tile, tile.rows);
        tque_free(&in, (LocalTensor)x_tile);
        tque_enque(&out, (LocalTensor)y_tile);

        y_tile = (__ubuf__ half *)tque_deque(&out);
        rows_store(y + row * columns, y_tile, tile);
        tque_free(&out, (LocalTensor)y_tile);
    }
    tpipe_destroy(&pipe);
}
