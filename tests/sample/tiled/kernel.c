// y = a + b in tiles, with the faults of tiled.h. A wrong address issues the same instructions as a right one.
#include "c_api/asc_simd.h"

#include "tiled.h"

enum { TILES_DOWN = ROWS / TILE_ROWS + 1, TILES_ACROSS = COLUMNS / TILE_COLUMNS + 1, TILE = TILE_ROWS * TILE_COLUMNS };
enum { INNER_TILE = 23 * TILES_ACROSS + 4 };

typedef struct {
    int offset, rows, columns;
} Tile;

static __aicore__ inline Tile tile_at(int number)
{
    int row = number / TILES_ACROSS * TILE_ROWS, column = number % TILES_ACROSS * TILE_COLUMNS;
    int rows = row + TILE_ROWS > ROWS ? ROWS - row : TILE_ROWS;
    int columns = column + TILE_COLUMNS > COLUMNS ? COLUMNS - column : TILE_COLUMNS;
    return (Tile){row * COLUMNS + column, rows, columns};
}

static __aicore__ inline void load(__ubuf__ float *tile, __gm__ float *matrix, Tile place)
{
    uint32_t row_bytes = place.columns * sizeof(float);
    asc_copy_gm2ub_align(tile, matrix + place.offset, place.rows, row_bytes, 0, 0, COLUMNS * sizeof(float) - row_bytes,
                         0);
}

static __aicore__ inline void store(__gm__ float *matrix, __ubuf__ float *tile, Tile place)
{
    uint32_t row_bytes = place.columns * sizeof(float);
    asc_copy_ub2gm_align(matrix + place.offset, tile, place.rows, row_bytes, 0, 0, 0,
                         COLUMNS * sizeof(float) - row_bytes);
    asc_sync();
}

static __aicore__ inline bool reads_wrong_place(int fault, int number)
{
    int down = number / TILES_ACROSS, across = number % TILES_ACROSS;
    switch (fault) {
    case WRONG_ROW_TAIL:
        return down == TILES_DOWN - 1 && across > 0 && across < TILES_ACROSS - 1;
    case WRONG_COLUMN_TAIL:
        return across == TILES_ACROSS - 1 && down > 0 && down < TILES_DOWN - 1;
    case WRONG_FIRST_TILE:
        return number == 0;
    case WRONG_LAST_TILE:
        return number == TILES_DOWN * TILES_ACROSS - 1;
    default:
        return fault == WRONG_CORE && asc_get_block_idx() == 5;
    }
}

static __aicore__ inline void add_by_atomics(__gm__ float *y, __ubuf__ float *first, __ubuf__ float *second, Tile place,
                                             int fault)
{
    asc_set_atomic_add_float();
    store(y, first, place);
    if (fault != SKIPS_A_TERM) {
        store(y, second, place);
    }
    asc_set_atomic_none();
}

// The sum is the larger of the two tiles, and positive.
static __aicore__ inline void deliver(int route, __gm__ float *y, __ubuf__ float *sum, __ubuf__ float *term, Tile place,
                                      __gm__ float *workspace)
{
    if (route == THROUGH_WORKSPACE) {
        store(workspace, sum, place);
        load(sum, workspace, place);
    } else if (route == THROUGH_SELECT) {
        asc_gt(sum, term, 1, 1, 1, 1, 8, 8, 8);
        asc_sync();
        asc_select(sum, sum, term, 1, 1, 1, 1, 8, 8, 8);
    } else if (route == THROUGH_TWO_COMPARES) {
        for (int shift = 0; shift < 64; shift += 32) {
            asc_set_vector_mask(0, (uint64_t)UINT32_MAX << shift);
            asc_gt(sum, term, 1, 1, 1, 1, 8, 8, 8);
            asc_sync();
        }
        asc_set_vector_mask(0, UINT64_MAX);
        asc_select(sum, sum, term, 1, 1, 1, 1, 8, 8, 8);
    } else if (route == PAST_A_SCALAR_TEST && sum[0] < 0) {
        return;
    }
    asc_sync();
    store(y, sum, place);
}

__global__ __vector__ void tiled(__gm__ float *a, __gm__ float *b, __gm__ float *y, int route, int fault,
                                 __gm__ float *workspace)
{
    __ubuf__ float sum[TILE], term[TILE];
    asc_init();
    for (int number = (int)asc_get_block_idx(); number < TILES_DOWN * TILES_ACROSS; number += BLOCKS) {
        int own_fault = number == INNER_TILE ? fault : SOUND;
        if (own_fault == SKIPS_A_TILE) {
            continue;
        }
        Tile place = tile_at(number), place_of_b = place;
        if (reads_wrong_place(fault, number)) {
            place_of_b.offset += number == 0 ? 1 : -1;
        }
        load(sum, a, place);
        load(term, b, place_of_b);
        if (own_fault != RACES) {
            asc_sync();
        }
        if (route == BY_ATOMICS) {
            add_by_atomics(y, sum, term, place, own_fault);
            continue;
        }
        if (own_fault != SKIPS_A_TERM) {
            asc_add(sum, sum, term, place.rows * place.columns);
            asc_sync();
        }
        deliver(route, y, sum, term, place, workspace);
    }
}
