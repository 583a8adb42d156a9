// A request to the planner: a plan with open fields, and the rules that fill those in once its base block and its
// order are chosen.
#ifndef AICSIM_LIB_MATMUL_REQUEST_H
#define AICSIM_LIB_MATMUL_REQUEST_H

#include "lib/matmul_cost.h"

enum { MATMUL_OPEN = -1 }; // in a field of a request: choose it

// A request with every choice open, and K whole. Set singleCoreK to MATMUL_OPEN to have K split. The config's schedule
// and unit_flag may be open too.
static inline MatmulPlan matmul_request(const MatmulConfig *config, int32_t m, int32_t n, int32_t k)
{
    MatmulPlan plan = {
        .tiling = {.M = m, .N = n, .Ka = k, .Kb = k, .singleCoreK = k}, .config = *config, .deal = {.k = k}};
    TCubeTiling *t = &plan.tiling;
    MatmulDeal *deal = &plan.deal;
    t->usedCoreNum = t->singleCoreM = t->singleCoreN = t->baseM = t->baseN = t->baseK = MATMUL_OPEN;
    t->depthA1 = t->depthB1 = t->stepM = t->stepN = t->stepKa = t->stepKb = MATMUL_OPEN;
    t->iterateOrder = t->dbL0A = t->dbL0B = t->dbL0C = MATMUL_OPEN;
    deal->order = deal->swizzle_count = deal->grid_m = deal->grid_n = deal->l2_tile_m = deal->l2_tile_n = MATMUL_OPEN;
    return plan;
}

static inline void matmul_settle(int32_t *field, int64_t choice)
{
    if (*field == MATMUL_OPEN) {
        *field = (int32_t)choice;
    }
}

// --- What follows from the base block and the order ---

static inline void matmul_settle_l0(MatmulPlan *plan, const MatmulChip *chip)
{
    TCubeTiling *t = &plan->tiling;
    MatmulConfig *config = &plan->config;
    int64_t a_bytes = matmul_block_bytes(config->a.dtype, config->a.transposed, t->baseM, t->baseK);
    int64_t b_bytes = matmul_block_bytes(config->a.dtype, !config->b.transposed, t->baseN, t->baseK);
    bool pair_fits = 2 * a_bytes <= chip->l0a_bytes && 2 * b_bytes <= chip->l0b_bytes;
    matmul_settle(&t->dbL0A, t->dbL0B); // stays open if both are
    matmul_settle(&t->dbL0A, pair_fits ? 2 : 1);
    matmul_settle(&t->dbL0B, t->dbL0A);
    // Whoever asks for the unit flag has chosen it as the way to overlap the fixpipe.
    bool second_fits = 2 * (int64_t)t->baseM * t->baseN * MATMUL_ACCUMULATOR_BYTES <= chip->l0c_bytes;
    matmul_settle(&t->dbL0C, second_fits && config->unit_flag != 1 ? 2 : 1);
    // The vendor's MDL has the unit flag off unless asked. Left to itself, the planner asks.
    matmul_settle(&config->unit_flag, config->schedule != MATMUL_MDL && !config->channel_split);
    matmul_settle(&config->schedule, MATMUL_MDL);
}

// A diagonal touches all of A and B at once, so a product too large for L2 is cut until a piece fits with room to
// spare.
static inline void matmul_settle_l2_tiles(MatmulPlan *plan, const MatmulChip *chip)
{
    const TCubeTiling *t = &plan->tiling;
    MatmulDeal *deal = &plan->deal;
    int64_t rows = ceil_div(t->M, t->singleCoreM), columns = ceil_div(t->N, t->singleCoreN);
    int64_t row_cuts = 1, column_cuts = 1;
    double row_bytes = (double)t->singleCoreK * matmul_dtype_bytes(plan->config.a.dtype);
    double usable_bytes = (double)chip->l2_bytes;
    while (deal->order == MATMUL_DIAGONAL && deal->view_m <= 0 && deal->view_n <= 0) {
        int64_t piece_rows = ceil_div(rows, row_cuts), piece_columns = ceil_div(columns, column_cuts);
        double m = (double)(piece_rows * t->singleCoreM), n = (double)(piece_columns * t->singleCoreN);
        if ((m + n) * row_bytes + m * n * matmul_dtype_bytes(plan->config.c.dtype) <= usable_bytes ||
            piece_rows * piece_columns <= 2 * (int64_t)chip->cores) {
            break;
        }
        usable_bytes = 0.6 * (double)chip->l2_bytes;
        if (piece_columns == 1 || (m >= n && piece_rows > 1)) {
            row_cuts++;
        } else {
            column_cuts++;
        }
    }
    bool is_cut = row_cuts * column_cuts > 1;
    matmul_settle(&deal->l2_tile_m, is_cut ? ceil_div(rows, row_cuts) : 0);
    matmul_settle(&deal->l2_tile_n, is_cut ? ceil_div(columns, column_cuts) : 0);
}

static inline int64_t matmul_tiles_along(int32_t extent, int32_t piece, int32_t tile)
{
    return extent / piece * ceil_div(piece, tile) + ceil_div(extent % piece, tile);
}

static inline void matmul_settle_tiles(MatmulPlan *plan, const MatmulChip *chip, int32_t slices)
{
    TCubeTiling *t = &plan->tiling;
    MatmulDeal *deal = &plan->deal;
    bool grid = deal->order == MATMUL_GRID;
    int64_t m = deal->view_m > 0 ? min_of(deal->view_m, t->M) : t->M;
    int64_t n = deal->view_n > 0 ? min_of(deal->view_n, t->N) : t->N;
    matmul_settle(&t->singleCoreM, min_of(t->M, grid ? round_up(ceil_div(m, deal->grid_m), t->baseM) : t->baseM));
    matmul_settle(&t->singleCoreN, min_of(t->N, grid ? round_up(ceil_div(n, deal->grid_n), t->baseN) : t->baseN));
    matmul_settle(&t->singleCoreK, min_of(deal->k, round_up(ceil_div(deal->k, slices), t->baseK)));
    matmul_settle_l2_tiles(plan, chip);

    // Each core adds to the launch, so take no more than it needs to get through in as few rounds.
    int64_t turns = grid && !deal->one_tile_per_core
                        ? (int64_t)deal->grid_m * deal->grid_n
                        : matmul_tiles_along(t->M, matmul_piece_m(plan), t->singleCoreM) *
                              matmul_tiles_along(t->N, matmul_piece_n(plan), t->singleCoreN);
    turns *= matmul_slice_count(plan);
    bool uneven = grid || plan->config.triangle != MATMUL_FULL;
    matmul_settle(&t->usedCoreNum, uneven ? min_of(turns, chip->cores) : ceil_div(turns, ceil_div(turns, chip->cores)));
    matmul_settle(&t->stepM, 1);
    matmul_settle(&t->stepN, 1);
}

static inline void matmul_settle_step(int32_t *step_k, int32_t step, int32_t depth, int64_t k_steps, bool mdl,
                                      int64_t wish)
{
    bool must_span_k = mdl && step > 1;
    if (depth != MATMUL_OPEN) {
        int64_t doubled = depth % (2 * step) == 0 ? depth / (2 * step) : 0;
        int64_t least = must_span_k ? k_steps : 1;
        wish = doubled >= least ? doubled : max_of(1, depth / step);
    } else if (must_span_k) {
        wish = k_steps;
    }
    matmul_settle(step_k, wish);
}

// Two buffers for each operand if they fit. The first to make do with one is an operand whose panel spans K.
static inline void matmul_settle_l1(MatmulPlan *plan, const MatmulChip *chip, int64_t step_ka, int64_t step_kb)
{
    TCubeTiling *t = &plan->tiling;
    const MatmulConfig *config = &plan->config;
    int64_t k_steps = ceil_div(t->singleCoreK, t->baseK);
    bool mdl = config->schedule == MATMUL_MDL;
    matmul_settle_step(&t->stepKa, t->stepM, t->depthA1, k_steps, mdl, min_of(step_ka, k_steps));
    matmul_settle_step(&t->stepKb, t->stepN, t->depthB1, k_steps, mdl, min_of(step_kb, k_steps));

    int64_t a_panel = (int64_t)t->stepM * t->stepKa, b_panel = (int64_t)t->stepN * t->stepKb;
    int64_t a_bytes = matmul_block_bytes(config->a.dtype, config->a.transposed, t->baseM, t->baseK);
    int64_t b_bytes = matmul_block_bytes(config->a.dtype, !config->b.transposed, t->baseN, t->baseK);
    int64_t room_bytes = chip->l1_bytes - matmul_bias_bytes(t, config) - matmul_scale_bytes(t, config);
    static const int a_yields_first[4][2] = {{2, 2}, {1, 2}, {2, 1}, {1, 1}};
    static const int b_yields_first[4][2] = {{2, 2}, {2, 1}, {1, 2}, {1, 1}};
    bool only_b_spans_k = t->stepKb >= k_steps && t->stepKa < k_steps;
    int64_t a_depth = 0, b_depth = 0;
    for (int i = 0; i < 4; i++) {
        const int *slots = only_b_spans_k ? b_yields_first[i] : a_yields_first[i];
        a_depth = t->depthA1 != MATMUL_OPEN ? t->depthA1 : slots[0] * a_panel;
        b_depth = t->depthB1 != MATMUL_OPEN ? t->depthB1 : slots[1] * b_panel;
        if (a_depth * a_bytes + b_depth * b_bytes <= room_bytes) {
            break;
        }
    }
    t->depthA1 = (int32_t)min_of(a_depth, INT32_MAX);
    t->depthB1 = (int32_t)min_of(b_depth, INT32_MAX);
}

#endif
