// Deals the tiles of C to the cores, when there may be more tiles than cores.
//
//     MatmulWalk walk = matmul_walk(&plan, asc_get_block_idx());
//     for (MatmulTile tile; matmul_next_tile(&walk, &tile);) { ... }
//
// K is cut into slices of singleCoreK, C into pieces, and each piece into tiles. The order numbers the tiles of a
// piece, and the numbers go round the cores, running on from piece to piece and from slice to slice.
#ifndef AICSIM_LIB_MATMUL_ORDER_H
#define AICSIM_LIB_MATMUL_ORDER_H

#include "lib/matmul_tiling.h"

enum { MATMUL_LINEAR, MATMUL_SWIZZLE, MATMUL_DIAGONAL, MATMUL_GRID };

typedef struct {
    int32_t k; // the length of the sum, which Ka and Kb may exceed
    int32_t order;
    int32_t swizzle_count, serpentine;
    int32_t grid_m, grid_n;
    int32_t view_m, view_n;       // pieces in elements, taken row by row; 0 leaves the axis whole
    int32_t l2_tile_m, l2_tile_n; // or pieces in tiles, taken in a zigzag
    int32_t one_tile_per_core;    // as the vendor's samples: tiles beyond usedCoreNum are not computed
} MatmulDeal;

typedef struct {
    TCubeTiling tiling;
    MatmulConfig config;
    MatmulDeal deal;
} MatmulPlan;

typedef struct {
    int32_t row, column;
} MatmulPlace;

LIB_SHARED int32_t matmul_piece_size(int32_t extent, int32_t view, int32_t l2_tile, int32_t tile)
{
    int64_t size = extent;
    if (view > 0) {
        size = view;
    } else if (l2_tile > 0) {
        size = (int64_t)l2_tile * tile;
    }
    return (int32_t)min_of(extent, size);
}

LIB_SHARED int32_t matmul_piece_m(const MatmulPlan *plan)
{
    return matmul_piece_size(plan->tiling.M, plan->deal.view_m, plan->deal.l2_tile_m, plan->tiling.singleCoreM);
}

LIB_SHARED int32_t matmul_piece_n(const MatmulPlan *plan)
{
    return matmul_piece_size(plan->tiling.N, plan->deal.view_n, plan->deal.l2_tile_n, plan->tiling.singleCoreN);
}

LIB_SHARED int64_t matmul_slice_count(const MatmulPlan *plan)
{
    return ceil_div(plan->deal.k, plan->tiling.singleCoreK);
}

// The diagonal order is MatMulV3's, where a tile loads both its operands even if the tile before left one in L1.
LIB_SHARED bool matmul_tiles_stand_alone(const MatmulDeal *deal)
{
    return deal->order == MATMUL_DIAGONAL;
}

LIB_SHARED int64_t matmul_least_common_multiple(int64_t a, int64_t b)
{
    int64_t divisor = a, rest = b;
    while (rest != 0) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

// Which of `rows` x `columns` places has the given turn.
LIB_SHARED MatmulPlace matmul_place(const MatmulDeal *deal, int64_t turn, int32_t rows, int32_t columns)
{
    int64_t row = turn / columns, column = turn % columns;
    if (deal->order == MATMUL_SWIZZLE) {
        int64_t band_turns = (int64_t)rows * deal->swizzle_count, band = turn / band_turns;
        int64_t first_column = band * deal->swizzle_count, width = min_of(deal->swizzle_count, columns - first_column);
        row = turn % band_turns / width;
        row = deal->serpentine && band % 2 == 1 ? rows - 1 - row : row;
        column = first_column + turn % band_turns % width;
    } else if (deal->order == MATMUL_DIAGONAL) {
        row = turn % rows;
        column = (turn + turn / matmul_least_common_multiple(rows, columns)) % columns;
    } else if (deal->order == MATMUL_GRID) {
        row = turn % rows;
        column = turn / rows;
    }
    MatmulPlace place = {(int32_t)row, (int32_t)column};
    return place;
}

// A turn gives a core one tile or, in a grid, a rectangle of them.
typedef struct {
    const MatmulPlan *plan;
    int32_t core;
    int64_t next_piece, next_turn, live_tiles;
    MatmulTile piece;
    int32_t turn_rows, turn_columns;
    MatmulTile share;                  // of the present turn
    int32_t row_offset, column_offset; // of the next tile in it, in elements
} MatmulWalk;

// With a triangle, the tiles that it skips get no turn, so each core has to look at them all.
LIB_SHARED bool matmul_deals_live_tiles(const MatmulPlan *plan)
{
    return plan->config.triangle != MATMUL_FULL && plan->deal.order != MATMUL_GRID && !plan->deal.one_tile_per_core;
}

LIB_SHARED MatmulWalk matmul_walk(const MatmulPlan *plan, int32_t core)
{
    int64_t first_turn = matmul_deals_live_tiles(plan) ? 0 : core;
    MatmulWalk walk = {plan, core, 0, first_turn, 0, {0, 0, 0, 0, 0, 0}, 0, 0, {0, 0, 0, 0, 0, 0}, 0, 0};
    return walk;
}

LIB_SHARED bool matmul_enter_next_piece(MatmulWalk *walk)
{
    const MatmulPlan *plan = walk->plan;
    const TCubeTiling *tiling = &plan->tiling;
    int32_t piece_m = matmul_piece_m(plan), piece_n = matmul_piece_n(plan);
    int64_t rows = ceil_div(tiling->M, piece_m), columns = ceil_div(tiling->N, piece_n), index = walk->next_piece++;
    int64_t slice = index / (rows * columns), row = index / columns % rows, column = index % columns;
    if (slice >= matmul_slice_count(plan)) {
        return false;
    }
    if (plan->deal.l2_tile_n > 0 && row % 2 == 1) {
        column = columns - 1 - column;
    }
    MatmulTile *piece = &walk->piece;
    piece->m0 = (int32_t)(row * piece_m);
    piece->n0 = (int32_t)(column * piece_n);
    piece->k0 = (int32_t)(slice * tiling->singleCoreK);
    piece->m = (int32_t)min_of(piece_m, tiling->M - piece->m0);
    piece->n = (int32_t)min_of(piece_n, tiling->N - piece->n0);
    piece->k = (int32_t)min_of(tiling->singleCoreK, plan->deal.k - piece->k0);
    bool grid = plan->deal.order == MATMUL_GRID;
    walk->turn_rows = grid ? plan->deal.grid_m : (int32_t)ceil_div(piece->m, tiling->singleCoreM);
    walk->turn_columns = grid ? plan->deal.grid_n : (int32_t)ceil_div(piece->n, tiling->singleCoreN);
    return true;
}

LIB_SHARED bool matmul_take_next_turn(MatmulWalk *walk)
{
    const MatmulPlan *plan = walk->plan;
    walk->row_offset = walk->column_offset = 0;
    if (plan->deal.one_tile_per_core) {
        return walk->next_piece++ == 0 && matmul_core_tile(&plan->tiling, walk->core, &walk->share);
    }
    while (walk->next_turn >= (int64_t)walk->turn_rows * walk->turn_columns) {
        walk->next_turn -= (int64_t)walk->turn_rows * walk->turn_columns;
        if (!matmul_enter_next_piece(walk)) {
            return false;
        }
    }
    MatmulPlace place = matmul_place(&plan->deal, walk->next_turn, walk->turn_rows, walk->turn_columns);
    walk->next_turn += matmul_deals_live_tiles(plan) ? 1 : plan->tiling.usedCoreNum;

    const MatmulTile *piece = &walk->piece;
    int64_t share_m = round_up(ceil_div(piece->m, walk->turn_rows), plan->tiling.singleCoreM);
    int64_t share_n = round_up(ceil_div(piece->n, walk->turn_columns), plan->tiling.singleCoreN);
    int64_t rows_before = min_of(place.row * share_m, piece->m),
            columns_before = min_of(place.column * share_n, piece->n);
    walk->share = *piece;
    walk->share.m0 += (int32_t)rows_before;
    walk->share.n0 += (int32_t)columns_before;
    walk->share.m = (int32_t)min_of(share_m, piece->m - rows_before);
    walk->share.n = (int32_t)min_of(share_n, piece->n - columns_before);
    return true;
}

// A triangle counts the base blocks of the whole of C, so a tile that starts inside one ends with it.
LIB_SHARED int32_t matmul_tile_size(const MatmulPlan *plan, int32_t start, int32_t left, int32_t tile, int32_t base)
{
    bool starts_inside = plan->config.triangle != MATMUL_FULL && start % base != 0;
    return (int32_t)min_of(min_of(left, tile), starts_inside ? base - start % base : tile);
}

// Whether the triangle, laid over the base blocks of the whole of C, leaves anything of the tile.
LIB_SHARED bool matmul_tile_is_live(const MatmulPlan *plan, const MatmulTile *tile)
{
    int32_t base_m = plan->tiling.baseM, base_n = plan->tiling.baseN, triangle = plan->config.triangle;
    return !matmul_skips_block(triangle, tile->m0 / base_m, (tile->n0 + tile->n - 1) / base_n) ||
           !matmul_skips_block(triangle, (tile->m0 + tile->m - 1) / base_m, tile->n0 / base_n);
}

LIB_SHARED bool matmul_next_tile(MatmulWalk *walk, MatmulTile *tile)
{
    const MatmulPlan *plan = walk->plan;
    const TCubeTiling *tiling = &plan->tiling;
    for (;;) {
        while (walk->row_offset >= walk->share.m || walk->share.n == 0) {
            if (!matmul_take_next_turn(walk)) {
                return false;
            }
        }
        *tile = walk->share;
        tile->m0 += walk->row_offset;
        tile->n0 += walk->column_offset;
        tile->m = matmul_tile_size(plan, tile->m0, tile->m - walk->row_offset, tiling->singleCoreM, tiling->baseM);
        tile->n = matmul_tile_size(plan, tile->n0, tile->n - walk->column_offset, tiling->singleCoreN, tiling->baseN);
        walk->column_offset += tile->n;
        if (walk->column_offset == walk->share.n) {
            walk->column_offset = 0;
            walk->row_offset += tile->m;
        }
        if (matmul_tile_is_live(plan, tile) &&
            (!matmul_deals_live_tiles(plan) || walk->live_tiles++ % tiling->usedCoreNum == walk->core)) {
            return true;
        }
    }
}

#endif
