// Ways to go over a matrix of 64 rows, for timing the checker as the matrix gets wider. None of them has a race.
#include "patterns.h"

#include "lib/tpipe.h"
#include "steps.h"

enum { ROWS = 64, STRIP = PATTERN_STRIP_COLUMNS, STRIP_BYTES = STRIP * sizeof(float) };

typedef struct {
    __gm__ float *x, *y;
    __ubuf__ float *tile;
    int64_t columns;
} matrices;

static __aicore__ inline void load(matrices m, __gm__ float *source, int64_t rows, int64_t width, int64_t pitch)
{
    asc_copy_gm2ub_align(m.tile, source, rows, width * sizeof(float), 0, 0, (pitch - width) * sizeof(float), 0);
    asc_sync();
}

static __aicore__ inline void store(matrices m, __gm__ float *target, int64_t rows, int64_t width, int64_t pitch)
{
    asc_copy_ub2gm_align(target, m.tile, rows, width * sizeof(float), 0, 0, 0, (pitch - width) * sizeof(float));
    asc_sync();
}

static __aicore__ inline void many_flags(matrices m, int64_t column)
{
    asc_copy_gm2ub(m.tile, m.x + column, STRIP_BYTES);
    for (int id = 0; id < 4; id++) {
        asc_sync_notify(PIPE_MTE2, PIPE_V, (event_t)id);
        asc_sync_wait(PIPE_MTE2, PIPE_V, (event_t)id);
        ORDER(PIPE_V, PIPE_MTE3);
    }
    asc_copy_ub2gm(m.y + column, m.tile, STRIP_BYTES);
    ORDER(PIPE_MTE3, PIPE_MTE2);
}

// The work on the columns from `column` to `column + STRIP`.
static __aicore__ inline void step(matrices m, int32_t pattern, int64_t column)
{
    int64_t pitch = m.columns;
    int64_t turn = column / STRIP;
    __gm__ float *y = m.y + column;
    switch (pattern) {
    case PATTERN_STRIDED_STORES:
        load(m, y, ROWS, STRIP, pitch);
        store(m, y, ROWS, STRIP, pitch);
        break;
    case PATTERN_STRIDED_LOADS:
        load(m, m.x + column, ROWS, STRIP, pitch);
        break;
    case PATTERN_COLUMN_TILES:
        for (int64_t row = 0; row < ROWS; row += 16) {
            store(m, y + row * pitch, 16, STRIP - 1, pitch);
        }
        break;
    case PATTERN_TWO_PITCHES:
        store(m, y, ROWS, STRIP, pitch);
        load(m, y, ROWS / 2, STRIP, 2 * pitch);
        store(m, y + pitch, 1, STRIP, pitch);
        break;
    case PATTERN_CHANGING_PITCH:
        store(m, y, 1, STRIP, pitch);
        load(m, m.y + (ROWS / 2) * pitch, 4, STRIP, STRIP + turn);
        break;
    case PATTERN_RAGGED_WORKSPACE:
        store(m, m.y + asc_get_block_idx() * 64, 1 + turn * 7 % 61, 1 + turn * 5 % 59, pitch);
        load(m, m.y + asc_get_block_idx() * 64, 1 + turn * 7 % 61, 8 + turn * 8 % 56, pitch);

        break;
    case PATTERN_ATOMICS:
        asc_set_atomic_add_float();
        store(m, y, ROWS, STRIP, pitch);
        store(m, m.y + turn % 251, 1, 1 + turn % 509, pitch);
        asc_set_atomic_none();
        break;
    case PATTERN_SCALARS:
        for (int64_t row = 0; row < 8; row++) {
            y[row * pitch] = m.x[row * pitch + column];
        }
        break;
    case PATTERN_SCALARS_AND_COPIES:
        m.tile[0] = y[pitch];
        asc_sync();
        store(m, y + 2 * pitch, ROWS - 2, STRIP, pitch);
        load(m, y, ROWS, STRIP, pitch);
        break;
    case PATTERN_FLAGS:
        many_flags(m, column);
        break;
    }
}

static __aicore__ inline void through_queues(__gm__ float *x, __gm__ float *y, int64_t columns)
{
    TPipe pipe;
    TQue in, out;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &in, TPOSITION_VECIN, "in", 2, STRIP_BYTES);
    tpipe_init_queue(&pipe, &out, TPOSITION_VECOUT, "out", 2, STRIP_BYTES);
    for (int64_t column = asc_get_block_idx() * STRIP; column < columns; column += asc_get_block_num() * STRIP) {
        LocalTensor source = tque_alloc(&in);
        asc_copy_gm2ub((__ubuf__ float *)source, x + column, STRIP_BYTES);
        tque_enque(&in, source);

        source = tque_deque(&in);
        LocalTensor result = tque_alloc(&out);
        asc_abs((__ubuf__ float *)result, (__ubuf__ float *)source, STRIP);
        tque_enque(&out, result);
        tque_free(&in, source);

        result = tque_deque(&out);
        asc_copy_ub2gm(y + column, (__ubuf__ float *)result, STRIP_BYTES);
        tque_free(&out, result);
    }
    tpipe_destroy(&pipe);
}

__global__ __vector__ void kernel(__gm__ float *x, __gm__ float *y, int64_t columns, int32_t pattern)
{
    __ubuf__ float tile[ROWS * 64];
    asc_init();
    if (pattern == PATTERN_QUEUES) {
        through_queues(x, y, columns);
        return;
    }
    asc_duplicate(tile, 1.0f, ROWS * 64);
    asc_sync();
    for (int64_t column = asc_get_block_idx() * STRIP; column < columns; column += asc_get_block_num() * STRIP) {
        step((matrices){x, y, tile, columns}, pattern, column);
    }
    asc_sync();
}
