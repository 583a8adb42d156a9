// Each habit draws one kind of advice, and `cured` follows that advice to the letter.
#include "c_api/asc_simd.h"

enum { BANKS, SCALAR_READ, SCALAR_LOOP, MANY_BLOCKS, FILL_AND_DRAIN, REREADS, L2_MISSES };
enum { COUNT = 4096, BIG_TILE = 8 * COUNT };

__aicore__ static inline void order(pipe_t from, pipe_t to)
{
    asc_sync_notify(from, to, EVENT_ID0);
    asc_sync_wait(from, to, EVENT_ID0);
}

__aicore__ static inline void multiply(__ubuf__ float *tiles, int gap_bytes)
{
    __ubuf__ float *a = tiles, *b = tiles + COUNT + gap_bytes / 4;
    for (int i = 0; i < 256; i++) {
        asc_mul(a, a, b, COUNT);
        asc_sync_pipe(PIPE_V);
    }
}

// Scales a row by its first element.
__aicore__ static inline void scale(__ubuf__ float *row, __ubuf__ float *factor, bool cured)
{
    asc_set_vector_mask(~0ull, ~0ull);
    if (cured) {
        asc_brcb((__ubuf__ uint32_t *)factor, (__ubuf__ uint32_t *)row, 1, 8, 1);
        asc_sync_pipe(PIPE_V);
        asc_mul(row, row, factor, 2, 1, 1, 0, 8, 8, 0);
    } else {
        order(PIPE_V, PIPE_S);
        asc_mul_scalar(row, row, 1 / row[0], 128);
    }
}

__aicore__ static inline void add_one(__ubuf__ float *tile, bool cured)
{
    if (cured) {
        asc_add_scalar(tile, tile, 1.0f, COUNT);
        return;
    }
    for (int i = 0; i < COUNT; i++) {
        tile[i] += 1;
    }
}

__aicore__ static inline void load_and_work(__ubuf__ float *tiles, __gm__ float *x, int tile_count)
{
    int size = BIG_TILE / tile_count;
    for (int first = 0; first < BIG_TILE; first += size) {
        asc_copy_gm2ub(tiles + first, x + first, size * sizeof(float));
        order(PIPE_MTE2, PIPE_V);
        asc_exp(tiles + first, tiles + first, size);
    }
}

// Each block loads each of its tiles `passes` times: at once, or a pass at a time.
__aicore__ static inline void reload(__ubuf__ float *tile, __gm__ float *x, uint64_t n, int passes, bool at_once)
{
    for (int pass = 0; pass < (at_once ? 1 : passes); pass++) {
        for (uint64_t first = block_idx * BIG_TILE; first < n; first += block_num * BIG_TILE) {
            for (int use = 0; use < (at_once ? passes : 1); use++) {
                asc_copy_gm2ub(tile, x + first, BIG_TILE * sizeof(float));
            }
        }
    }
}

__global__ __vector__ void habits(__gm__ float *x, uint64_t n, int habit, int cured, int gap_bytes)
{
    asc_init();
    __ubuf__ float tiles[BIG_TILE], factor[64];
    switch (habit) {
    case BANKS:
        multiply(tiles, gap_bytes);
        break;
    case SCALAR_READ:
        for (int row = 0; row < 256; row++) {
            scale(tiles + row * 128, factor, cured);
        }
        break;
    case SCALAR_LOOP:
        add_one(tiles, cured);
        break;
    case FILL_AND_DRAIN:
        load_and_work(tiles, x, cured ? 8 : 1);
        break;
    case REREADS:
        reload(tiles, x, n, cured ? 1 : 8, true);
        break;
    case L2_MISSES:
        reload(tiles, x, n, 3, cured);
        break;
    default:
        break;
    }
}
