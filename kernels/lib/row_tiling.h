// For the host step of a kernel whose vector cores take tiles of whole rows in turn.
#ifndef AICSIM_LIB_ROW_TILING_H
#define AICSIM_LIB_ROW_TILING_H

#include "lib/budget.h"

typedef Budget RowBudget(aicsim_context *context, int64_t tile_rows, int64_t columns);

// Reads the parameters tile_rows and cores, or chooses them: the highest tile that fits and leaves two for each core.
// Sets the block count, and returns the tile's rows.
static inline int64_t plan_row_tiles(aicsim_context *context, int64_t rows, int64_t columns, RowBudget *ub_budget)
{
    enum { FEWEST_GOOD_ELEMENTS = 4096, MOST_TILE_ROWS = 1024 };
    int64_t chip_cores = aicsim_get_core_num_aiv(aicsim_context_platform(context));
    int64_t cores = cores_allowed(context, chip_cores);
    int64_t tile_rows = max_of(ceil_div(rows, 2 * cores), FEWEST_GOOD_ELEMENTS / columns);
    tile_rows = min_of(tile_rows, min_of(rows, MOST_TILE_ROWS));
    while (tile_rows > 1 && !budget_fits(ub_budget(context, tile_rows, columns))) {
        tile_rows--;
    }
    tile_rows = aicsim_param_int_or(context, "tile_rows", 1, INT32_MAX, tile_rows);
    budget_require(context, ub_budget(context, tile_rows, columns), tile_rows > 1 ? "tile_rows" : "columns");

    // Each core makes the launch longer, so take the fewest that finish as soon.
    int64_t tiles = ceil_div(rows, tile_rows), busy_cores = ceil_div(tiles, ceil_div(tiles, cores));
    aicsim_set_block_count(context, aicsim_param_int_or(context, "cores", 1, chip_cores, busy_cores));
    return tile_rows;
}

// The scratch that rows_reduce and rows_broadcast take.
static inline void budget_add_row_scratch(Budget *ub, int64_t rows)
{
    budget_add(ub, "values", 1, round_up(rows, 8) * 4);
    budget_add(ub, "blocks", 1, round_up(rows, 8) * 32);
    budget_add(ub, "lanes", 1, rows * 256);
}

#endif
