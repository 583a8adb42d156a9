// y = exp(x - max) / sum, along each row of a matrix of floats. The vector cores take tiles of whole rows in turn.
// While one tile is computed, the next is loaded and the one before is stored.
#include "c_api/asc_simd.h"

#include "lib/row_copies.h"
#include "lib/rows.h"
#include "lib/tpipe.h"

typedef struct {
    __ubuf__ float *values, *blocks, *lanes; // for each row: a float, 8 floats and 64 floats
} Scratch;

// Reduces each row to one value, and makes that an operand as wide as the row.
static __aicore__ inline RowOperand across(RowOperation operation, RowOperand x, uint32_t rows, uint32_t columns,
                                           Scratch scratch)
{
    rows_reduce(operation, scratch.values, x, rows, columns, scratch.lanes);
    asc_sync_pipe(PIPE_V);
    RowOperand column = rows_broadcast(scratch.blocks, scratch.values, 0, rows);
    asc_sync_pipe(PIPE_V);
    return column;
}

static __aicore__ inline void compute(RowOperand y, RowOperand x, uint32_t rows, uint32_t columns, Scratch scratch)
{
    // Taking the maximum off first keeps exp from overflowing.
    rows_apply(ROWS_SUB, y, x, across(ROWS_MAX, x, rows, columns, scratch), rows, columns);
    asc_sync_pipe(PIPE_V);
    asc_exp(y.first, y.first, rows * y.row_stride * ROWS_BLOCK);
    rows_apply(ROWS_DIV, y, y, across(ROWS_ADD, y, rows, columns, scratch), rows, columns);
}

__global__ __vector__ void softmax(__gm__ float *x, __gm__ float *y, int64_t rows, uint32_t columns, uint32_t tile_rows)
{
    asc_init();
    uint32_t pitch = round_up(columns, ROWS_BLOCK); // in UB, every row starts on a 32-byte block
    uint32_t values_bytes = round_up(tile_rows, ROWS_BLOCK) * sizeof(float);
    TPipe pipe;
    TQue in, out;
    Scratch scratch;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "x", 2, tile_rows * pitch * sizeof(float));
    tpipe_init_queue(&pipe, &out, TPOSITION_VECOUT, "y", 2, tile_rows * pitch * sizeof(float));
    scratch.values = (__ubuf__ float *)tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "values", values_bytes);
    scratch.blocks = (__ubuf__ float *)tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "blocks", 8 * values_bytes);
    scratch.lanes = (__ubuf__ float *)tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "lanes", tile_rows * 256);

    for (int64_t row = asc_get_block_idx() * tile_rows; row < rows; row += asc_get_block_num() * tile_rows) {
        uint32_t height = min_of(tile_rows, rows - row);
        RowCopy tile = rows_of(sizeof(float), height, columns, columns, pitch);

        __ubuf__ float *x_tile = (__ubuf__ float *)tque_alloc(&in);
        rows_load(x_tile, x + row * columns, tile);
        tque_enque(&in, (LocalTensor)x_tile);

        x_tile = (__ubuf__ float *)tque_deque(&in);
        __ubuf__ float *y_tile = (__ubuf__ float *)tque_alloc(&out);
        compute(rows_matrix(y_tile, pitch), rows_matrix(x_tile, pitch), height, columns, scratch);
        tque_free(&in, (LocalTensor)x_tile);
        tque_enque(&out, (LocalTensor)y_tile);

        y_tile = (__ubuf__ float *)tque_deque(&out);
        rows_store(y + row * columns, y_tile, tile);
        tque_free(&out, (LocalTensor)y_tile);
    }
    tpipe_destroy(&pipe);
}
