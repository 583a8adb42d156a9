// Row-major to NZ. One vector copy turns a tile's rows into eight strips of 16 columns.
#include "aicsim/kernel.h"

#include "silicon/buffer_flags.h"
#include "silicon/shares.h"

enum { TILE_ROWS = 144, STRIPS = 8, STRIP_COLS = 16, TILE_COLS = STRIPS * STRIP_COLS, COLUMN_BANDS = 8 };

__global__ __vector__ void nd2nz(__gm__ int16_t *x, __gm__ int16_t *y, uint32_t rows, uint32_t cols,
                                 uint32_t block_stride)
{
    asc_init();
    const uint32_t in_bytes = TILE_ROWS * TILE_COLS * sizeof(int16_t), out_bytes = STRIPS * block_stride * 32;
    __ubuf__ int16_t *in[2], *out[2];
    for (uint32_t set = 0; set < 2; set++) {
        in[set] = (__ubuf__ int16_t *)aicsim_buffer(AICSIM_UB, "rows", set * in_bytes, in_bytes);
        out[set] = (__ubuf__ int16_t *)aicsim_buffer(AICSIM_UB, "strips", 2 * in_bytes + set * out_bytes, out_bytes);
    }
    RAISE_FLAGS(PIPE_V, PIPE_MTE2, 2);
    RAISE_FLAGS(PIPE_MTE3, PIPE_V, 2);

    int64_t core = asc_get_block_idx();
    Share down = share_of(ceil_div(rows, TILE_ROWS), asc_get_block_num() / COLUMN_BANDS, core / COLUMN_BANDS);
    Share across = share_of(cols / TILE_COLS, COLUMN_BANDS, core % COLUMN_BANDS);
    uint32_t set = 0;
    for (int64_t row = down.first * TILE_ROWS; row < down.end * TILE_ROWS; row += TILE_ROWS) {
        uint32_t height = (uint32_t)min_of(TILE_ROWS, rows - row);
        for (int64_t col = across.first * TILE_COLS; col < across.end * TILE_COLS; col += TILE_COLS, set ^= 1) {
            event_t id = (event_t)set;
            asc_sync_wait(PIPE_V, PIPE_MTE2, id);
            asc_copy_gm2ub(in[set], x + row * cols + col, height, STRIPS, cols / STRIP_COLS - STRIPS, 0);
            HAND_OVER(PIPE_MTE2, PIPE_V, id);
            asc_sync_wait(PIPE_MTE3, PIPE_V, id);
            asc_copy(out[set], in[set], height, block_stride, 1, 1, STRIPS);
            asc_sync_notify(PIPE_V, PIPE_MTE2, id);
            HAND_OVER(PIPE_V, PIPE_MTE3, id);
            asc_copy_ub2gm(y + col * rows + row * STRIP_COLS, out[set], STRIPS, height, block_stride - height,
                           rows - height);
            asc_sync_notify(PIPE_MTE3, PIPE_V, id);
        }
    }
    LOWER_FLAGS(PIPE_V, PIPE_MTE2, 2);
    LOWER_FLAGS(PIPE_MTE3, PIPE_V, 2);
    asc_sync();
}
