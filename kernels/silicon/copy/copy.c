// Loads a matrix tile by tile into one buffer, as fast as MTE2 can.
#include "aicsim/kernel.h"

#include "lib/integers.h"

enum { ONCE, REPEAT_WHOLE, REPEAT_QUARTERS, SAME_ORDER, ROTATED };

typedef struct {
    __gm__ half *x;
    uint32_t rows, cols, tile_rows, tile_cols;
    uint64_t buffer;
} Walk;

static __aicore__ inline void load_band(const Walk *walk, int64_t band, int64_t first_col, int64_t end_col)
{
    const int64_t band_rows = walk->rows / asc_get_block_num(), cols = walk->cols;
    const uint32_t rows = walk->tile_rows;
    for (int64_t row = band * band_rows; row < (band + 1) * band_rows; row += rows) {
        for (int64_t col = first_col; col < end_col; col += walk->tile_cols) {
            __gm__ half *source = walk->x + row * cols + col;
            uint32_t width = (uint32_t)min_of(walk->tile_cols, end_col - col);
            if ASCEND_IS_AIC {
                asc_copy_gm2l1_nd2nz((__cbuf__ half *)walk->buffer, source, 1, rows, width, 0, cols, rows, 1, 0);
            } else {
                asc_copy_gm2ub_align((__ubuf__ half *)walk->buffer, source, rows, width * sizeof(half), 0, 0,
                                     (cols - width) * sizeof(half), 0);
            }
        }
    }
}

// A core loads its own band once or four times, or else every band.
static __aicore__ inline int64_t step_count(uint32_t pattern, int64_t cores)
{
    if (pattern == ONCE) {
        return 1;
    }
    return pattern >= SAME_ORDER ? cores : 4;
}

static __aicore__ inline int64_t band_at(uint32_t pattern, int64_t step, int64_t core, int64_t cores)
{
    if (pattern == SAME_ORDER) {
        return step;
    }
    return pattern == ROTATED ? (step + core) % cores : core;
}

static __aicore__ inline void load_matrix(Walk walk, uint32_t pattern, aicsim_memory memory)
{
    walk.buffer = (uint64_t)aicsim_buffer(memory, "tile", 0, walk.tile_rows * walk.tile_cols * sizeof(half));
    int64_t core = asc_get_block_idx(), cores = asc_get_block_num();
    int64_t slices = pattern == REPEAT_QUARTERS ? 4 : 1, slice_cols = walk.cols / slices;
    int64_t steps = step_count(pattern, cores);
    for (int64_t slice = 0; slice < slices; slice++) {
        for (int64_t step = 0; step < steps; step++) {
            load_band(&walk, band_at(pattern, step, core, cores), slice * slice_cols, (slice + 1) * slice_cols);
        }
        if (memory == AICSIM_L1) {
            asc_sync();
        }
    }
}

__global__ __vector__ void copy_to_ub(__gm__ half *x, uint32_t rows, uint32_t cols, uint32_t tile_rows,
                                      uint32_t tile_cols, uint32_t pattern)
{
    asc_init();
    Walk walk = {x, rows, cols, tile_rows, tile_cols, 0};
    load_matrix(walk, pattern, AICSIM_UB);
    asc_sync();
}

__global__ __cube__ void copy_to_l1(__gm__ half *x, uint32_t rows, uint32_t cols, uint32_t tile_rows,
                                    uint32_t tile_cols, uint32_t pattern)
{
    asc_init();
    Walk walk = {x, rows, cols, tile_rows, tile_cols, 0};
    load_matrix(walk, pattern, AICSIM_L1);
}
