// Cycles that a plan cannot beat, so that a search can skip it. They are those of the busiest core's busiest unit,
// at the documented rates and with no stall.
#ifndef AICSIM_LIB_MATMUL_BOUND_H
#define AICSIM_LIB_MATMUL_BOUND_H

#include "lib/matmul_order.h"

enum {
    MATMUL_STARTUP_CYCLES = 2800,
    MATMUL_BLOCK_CYCLES = 300,
    MATMUL_NORM_STEP_CYCLES = 380,
    MATMUL_MDL_STEP_CYCLES = 110,
    MATMUL_MDL_PANEL_CYCLES = 250,
};
enum { MATMUL_L0A_FRACTAL_CYCLES = 2, MATMUL_L0B_FRACTAL_CYCLES = 4 };

typedef struct {
    int64_t cube_cycles, mte1_cycles, scalar_cycles;
} MatmulWork;

static inline int32_t matmul_cube_fractal_cycles(const MatmulConfig *config)
{
    return config->a.dtype == MATMUL_FP32 && !config->hf32 ? 2 : 1;
}

static inline void matmul_add_tile_work(MatmulWork *work, const MatmulPlan *plan, const MatmulTile *tile)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulConfig *config = &plan->config;
    int64_t k_fractals = ceil_div(tile->k, matmul_c0(config->a.dtype));
    int64_t step_cycles = config->schedule == MATMUL_MDL ? MATMUL_MDL_STEP_CYCLES : MATMUL_NORM_STEP_CYCLES;
    for (int32_t row = 0; row < tile->m; row += t->baseM) {
        for (int32_t column = 0; column < tile->n; column += t->baseN) {
            if (matmul_skips_block(config->triangle, (tile->m0 + row) / t->baseM, (tile->n0 + column) / t->baseN)) {
                continue;
            }
            int64_t m_fractals = ceil_div(min_of(t->baseM, tile->m - row), 16);
            int64_t n_fractals = ceil_div(min_of(t->baseN, tile->n - column), 16);
            work->cube_cycles += m_fractals * n_fractals * k_fractals * matmul_cube_fractal_cycles(config);
            work->mte1_cycles +=
                (m_fractals * MATMUL_L0A_FRACTAL_CYCLES + n_fractals * MATMUL_L0B_FRACTAL_CYCLES) * k_fractals;
            work->scalar_cycles += MATMUL_BLOCK_CYCLES + ceil_div(tile->k, t->baseK) * step_cycles;
        }
    }
}

static inline int64_t matmul_lower_bound_cycles(const MatmulPlan *plan)
{
    // Any part of a core's work is a bound too, so a product with a vast number of tiles need not be walked to its end.
    enum { MOST_TILES = 1 << 14 };
    int64_t busiest_cycles = 0;
    for (int32_t core = 0; core < plan->tiling.usedCoreNum; core++) {
        MatmulWork work = {0};
        MatmulWalk walk = matmul_walk(plan, core);
        MatmulTile tile;
        for (int tiles = 0; tiles < MOST_TILES && matmul_next_tile(&walk, &tile); tiles++) {
            matmul_add_tile_work(&work, plan, &tile);
        }
        busiest_cycles = max_of(max_of(busiest_cycles, work.cube_cycles), max_of(work.mte1_cycles, work.scalar_cycles));
    }
    return MATMUL_STARTUP_CYCLES + busiest_cycles;
}

#endif
