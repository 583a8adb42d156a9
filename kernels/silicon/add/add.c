// z = x + y, with flags placed by hand.
#include "aicsim/kernel.h"

#include "silicon/buffer_flags.h"
#include "silicon/shares.h"

typedef struct {
    __ubuf__ half *x, *y, *z;
} Buffers;

// Rows of a tile in GM. They are packed in UB.
typedef struct {
    int64_t offset;
    uint32_t rows, row_bytes, gap_bytes;
} Tile;

static __aicore__ inline Buffers buffers_of(uint32_t set, uint32_t tile, bool staggered)
{
    uint32_t bytes = tile * sizeof(half);
    uint32_t x = set * (staggered ? 0x10000 : 0x18000);
    Buffers buffers = {
        (__ubuf__ half *)aicsim_buffer(AICSIM_UB, "x", x, bytes),
        (__ubuf__ half *)aicsim_buffer(AICSIM_UB, "y", x + (staggered ? 0x7F00 : 0x8000), bytes),
        (__ubuf__ half *)aicsim_buffer(AICSIM_UB, "z", staggered ? 0x20000 + set * 0x7F00 : x + 0x10000, bytes),
    };
    return buffers;
}

static __aicore__ inline void add_on_scalar_unit(Buffers ub, uint32_t count, event_t id)
{
    HAND_OVER(PIPE_V, PIPE_S, id);
    for (uint32_t i = 0; i < count; i++) {
        ub.z[i] = (half)((float)ub.x[i] + (float)ub.y[i]);
    }
    HAND_OVER(PIPE_S, PIPE_V, id);
}

static __aicore__ inline void add_tile(__gm__ half *x, __gm__ half *y, __gm__ half *z, Buffers ub, Tile tile,
                                       event_t id, bool compute_gated, bool scalar)
{
    if (compute_gated) {
        asc_sync_wait(PIPE_V, PIPE_MTE2, id);
    } else {
        asc_sync_wait(PIPE_MTE3, PIPE_MTE2, id);
    }
    asc_copy_gm2ub_align(ub.x, x + tile.offset, tile.rows, tile.row_bytes, 0, 0, tile.gap_bytes, 0);
    asc_copy_gm2ub_align(ub.y, y + tile.offset, tile.rows, tile.row_bytes, 0, 0, tile.gap_bytes, 0);
    HAND_OVER(PIPE_MTE2, PIPE_V, id);
    if (compute_gated) {
        asc_sync_wait(PIPE_MTE3, PIPE_V, id);
    }
    uint32_t count = tile.rows * tile.row_bytes / sizeof(half);
    if (scalar) {
        add_on_scalar_unit(ub, count, id);
    } else {
        asc_add(ub.z, ub.x, ub.y, count);
    }
    if (compute_gated) {
        asc_sync_notify(PIPE_V, PIPE_MTE2, id);
    }
    HAND_OVER(PIPE_V, PIPE_MTE3, id);
    asc_copy_ub2gm_align(z + tile.offset, ub.z, tile.rows, tile.row_bytes, 0, 0, 0, tile.gap_bytes);
    if (compute_gated) {
        asc_sync_notify(PIPE_MTE3, PIPE_V, id);
    } else {
        asc_sync_notify(PIPE_MTE3, PIPE_MTE2, id);
    }
}

__global__ __vector__ void add(__gm__ half *x, __gm__ half *y, __gm__ half *z, uint32_t rows, uint32_t cols,
                               uint32_t column_bands, uint32_t tile_elements, uint32_t buffers, uint32_t compute_gated,
                               uint32_t staggered, uint32_t scalar)
{
    asc_init();
    Buffers sets[2] = {buffers_of(0, tile_elements, staggered), buffers_of(buffers - 1, tile_elements, staggered)};
    if (compute_gated) {
        RAISE_FLAGS(PIPE_V, PIPE_MTE2, buffers);
        RAISE_FLAGS(PIPE_MTE3, PIPE_V, buffers);
    } else {
        RAISE_FLAGS(PIPE_MTE3, PIPE_MTE2, buffers);
    }

    int64_t core = asc_get_block_idx(), width = cols / column_bands;
    Share band = share_of(rows, asc_get_block_num() / column_bands, core / column_bands);
    int64_t origin = band.first * cols + core % column_bands * width, elements = (band.end - band.first) * width;
    for (int64_t done = 0, set = 0; done < elements; done += tile_elements, set = (set + 1) % buffers) {
        uint32_t count = (uint32_t)min_of(tile_elements, elements - done);
        Tile flat = {origin + done, 1, count * sizeof(half), 0};
        Tile strided = {origin + done / width * cols, count / width, width * sizeof(half),
                        (cols - width) * sizeof(half)};
        add_tile(x, y, z, sets[set], column_bands == 1 ? flat : strided, (event_t)set, compute_gated, scalar);
    }

    if (compute_gated) {
        LOWER_FLAGS(PIPE_V, PIPE_MTE2, buffers);
        LOWER_FLAGS(PIPE_MTE3, PIPE_V, buffers);
    } else {
        LOWER_FLAGS(PIPE_MTE3, PIPE_MTE2, buffers);
    }
    asc_sync();
}
