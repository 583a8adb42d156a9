// Cycles that a plan cannot beat, so that a search can skip it. They are those of the busiest core's busiest unit, with
// no stall.
#ifndef AICSIM_LIB_MATMUL_BOUND_H
#define AICSIM_LIB_MATMUL_BOUND_H

#include "lib/matmul_order.h"
#include "lib/matmul_rates.h"

#include <math.h>

typedef struct {
    double cube_cycles, mte1_cycles, scalar_cycles;
} MatmulWork;

static inline double matmul_fractal_product_cycles(const MatmulConfig *config, const MatmulRates *rates)
{
    if (config->a.dtype == MATMUL_FP32) {
        return config->hf32 ? rates->mmad_hf32 : rates->mmad_fp32;
    }
    return matmul_is_integer(config->a.dtype) ? rates->mmad_int8 : rates->mmad_16bit;
}

// Of one base block of C that is `m` x `n`, over all of its K.
static inline MatmulWork matmul_block_work(const MatmulPlan *plan, const MatmulRates *rates, double m, double n,
                                           int64_t k)
{
    const MatmulConfig *config = &plan->config;
    double m_fractals = m / 16, n_fractals = n / 16, k_fractals = (double)ceil_div(k, matmul_c0(config->a.dtype));
    double step_cycles = config->schedule == MATMUL_MDL ? rates->mdl_step : rates->norm_step;
    return (MatmulWork){
        .cube_cycles = m_fractals * n_fractals * k_fractals * matmul_fractal_product_cycles(config, rates),
        .mte1_cycles = (m_fractals * rates->load_l0a + n_fractals * rates->load_l0b) * k_fractals,
        .scalar_cycles = (double)ceil_div(k, plan->tiling.baseK) * step_cycles,
    };
}

static inline double matmul_busiest_unit_cycles(MatmulWork work)
{
    return fmax(work.cube_cycles, fmax(work.mte1_cycles, work.scalar_cycles));
}

static inline void matmul_add_tile_work(MatmulWork *work, const MatmulPlan *plan, const MatmulRates *rates,
                                        const MatmulTile *tile)
{
    const TCubeTiling *t = &plan->tiling;
    for (int32_t row = 0; row < tile->m; row += t->baseM) {
        for (int32_t column = 0; column < tile->n; column += t->baseN) {
            if (matmul_skips_block(plan->config.triangle, (tile->m0 + row) / t->baseM,
                                   (tile->n0 + column) / t->baseN)) {
                continue;
            }
            int64_t m = round_up(min_of(t->baseM, tile->m - row), 16);
            int64_t n = round_up(min_of(t->baseN, tile->n - column), 16);
            MatmulWork block = matmul_block_work(plan, rates, (double)m, (double)n, tile->k);
            work->cube_cycles += block.cube_cycles;
            work->mte1_cycles += block.mte1_cycles;
            work->scalar_cycles += rates->matmul_block + block.scalar_cycles;
        }
    }
}

// For a kernel that is timed as the vendor's Matmul, give the chip's rates.
static inline double matmul_bound_cycles(const MatmulPlan *plan, const MatmulRates *rates)
{
    // Any part of a core's work is a bound too, so a product with a vast number of tiles need not be walked to its end.
    enum { MOST_TILES = 1 << 14 };
    double busiest_cycles = 0;
    for (int32_t core = 0; core < plan->tiling.usedCoreNum; core++) {
        MatmulWork work = {0};
        MatmulWalk walk = matmul_walk(plan, core);
        MatmulTile tile;
        for (int tiles = 0; tiles < MOST_TILES && matmul_next_tile(&walk, &tile); tiles++) {
            matmul_add_tile_work(&work, plan, rates, &tile);
        }
        busiest_cycles = fmax(busiest_cycles, matmul_busiest_unit_cycles(work));
    }
    return rates->matmul_start + busiest_cycles;
}

// For any kernel: the cube and MTE1 at their documented rates, whatever its scalar code takes.
static inline int64_t matmul_lower_bound_cycles(const MatmulPlan *plan)
{
    const MatmulRates documented = {
        .mmad_fp32 = 2, .mmad_hf32 = 1, .mmad_16bit = 1, .mmad_int8 = 1, .load_l0a = 2, .load_l0b = 4};
    return (int64_t)matmul_bound_cycles(plan, &documented);
}

#endif
