// y = a + b in tiles, with the faults of tiled.h. A wrong address issues the same instructions as a right one.
#include "c_api/asc_simd.h"

#include "tiled.h"

enum { TILES_DOWN = ROWS / TILE_ROWS + 1, TILES_ACROSS = COLUMNS / TILE_COLUMNS + 1, TILE = TILE_ROWS * TILE_COLUMNS };
enum { INNER_TILE = 23 * TILES_ACROSS + 4 };

typedef struct {
    int offset, rows, columns;
} Tile;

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

__global__ __vector__ void tiled(__gm__ float *a, __gm__ float *b, __gm__ float *y, int route, int fault,
                                 __gm__ float *workspace)
{
    __ubuf__ float sum[TILE], term[TILE];
    asc_init();
    for (int number = (int)asc_get_block_idx(); number < TILES_DOWN * TILES_ACROSS; number += BLOCKS) {
        int row = number / TILES_ACROSS * TILE_ROWS, column = number % TILES_ACROSS * TILE_COLUMNS;
        Tile place = {row * COLUMNS + column, row + TILE_ROWS > ROWS ? ROWS - row : TILE_ROWS,
                      column + TILE_COLUMNS > COLUMNS ? COLUMNS - column : TILE_COLUMNS};
        Tile place_of_b = place;
        if (reads_wrong_place(fault, number)) {
            place_of_b.offset += number == 0 ? 1 : -1;
        }
        int own_fault = number == INNER_TILE ? fault : SOUND;
        if (own_fault == SKIPS_A_TILE) {
            continue;
        }
        load(sum, a, place);
        load(term, b, place_of_b);
        if (own_fault != RACES) {
            asc_sync();
        }
        if (route != BY_ATOMICS && own_fault != SKIPS_A_TERM) {
            asc_add(sum, sum, term, place.rows * place.columns);
            asc_sync();
        }
        if (route == THROUGH_WORKSPACE) {
            store(workspace, sum, place);
            load(term, workspace, place);
            asc_sync();
        }
        if (route == BY_ATOMICS) {
            asc_set_atomic_add_float();
            store(y, sum, place);
        }
        if (route != BY_ATOMICS || own_fault != SKIPS_A_TERM) {
            store(y, route == DIRECT ? sum : term, place);
        }
        asc_set_atomic_none();
    }
}
