// The planner's estimate of how many cycles a plan takes, from a cold L2. It only has to rank plans, and takes well
// under a microsecond; a run of the simulator is the judge.
#ifndef AICSIM_LIB_MATMUL_COST_H
#define AICSIM_LIB_MATMUL_COST_H

#include "lib/matmul_bound.h"
#include "lib/matmul_check.h"

#include <math.h>

// Round figures for the Atlas A2 family, in cycles unless the name says otherwise.
enum {
    COST_LAUNCH_PER_CORE = 150,
    COST_STEP_ISSUE = 36,
    COST_L0_ROUND_TRIP = 116, // latencies of MTE1 and the cube, and two flags
    COST_HIT_LATENCY = 220,
    COST_MISS_LATENCY = 330, // on top of a hit's
    COST_SHORTEST_TRANSFER = 21,
    COST_REQUESTS_IN_FLIGHT = 64,
    COST_STEPS_AHEAD = 6, // how far the scalar unit gets before MTE1's queue is full
    COST_FIXPIPE_SHORTEST = 90,
    COST_FIXPIPE_LATENCY = 250,
    COST_FIXPIPE_BYTES_PER_CYCLE = 114,
    COST_SECTOR_BYTES = 128,
    COST_LINE_BYTES = 512,
};

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

// How the work falls on the busiest core. Index 0 is for M and A, and 1 for N and B.
typedef struct {
    double cores, rounds;       // cores with work, and the turns of the busiest
    double blocks[2];           // base blocks in a turn
    double turns[2], pieces[2]; // turns in a piece, and pieces in C
    double size[2];             // of its average block
    double first_round[2];      // the distinct rows and columns of blocks that the cores start on
} MatmulShare;

static inline MatmulShare matmul_share_of_work(const MatmulPlan *plan)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulDeal *deal = &plan->deal;
    MatmulShare share;
    double all_turns = (double)matmul_slice_count(plan), average[2];
    for (int axis = 0; axis < 2; axis++) {
        MatmulSide side = matmul_side(plan, axis);
        int64_t piece = axis ? matmul_piece_n(plan) : matmul_piece_m(plan), tiles = ceil_div(piece, side.tile);
        int64_t tiles_per_turn = deal->order == MATMUL_GRID ? ceil_div(tiles, axis ? deal->grid_n : deal->grid_m) : 1;
        share.turns[axis] = (double)ceil_div(tiles, tiles_per_turn);
        share.blocks[axis] = (double)(tiles_per_turn * ceil_div(min_of(side.tile, piece), side.base));
        share.pieces[axis] = (double)side.extent / (double)piece;
        share.size[axis] = (double)round_up(min_of(min_of(side.tile, piece), side.base), 16);
        average[axis] = deal->order == MATMUL_GRID
                            ? (double)min_of(piece, tiles_per_turn * side.tile) / share.blocks[axis]
                            : (double)round_up(piece, 16) / (share.turns[axis] * share.blocks[axis]);
        all_turns *= share.turns[axis] * share.pieces[axis];
    }
    share.cores = smaller(t->usedCoreNum, ceil(all_turns));
    share.rounds = ceil(all_turns / share.cores - 1e-9);
    for (int axis = 0; axis < 2; axis++) {
        // Unless it has many turns, the busiest core is one that has few of the short blocks at the edge.
        double full_share = deal->order == MATMUL_GRID || share.blocks[axis] > 1 ? 0 : 1 / share.rounds;
        share.size[axis] = larger(16, full_share * share.size[axis] + (1 - full_share) * average[axis]);
    }
    double rows = share.turns[0], columns = share.turns[1];
    double band = deal->order == MATMUL_SWIZZLE ? smaller(deal->swizzle_count, columns) : columns;
    bool spreads = deal->order == MATMUL_DIAGONAL || deal->order == MATMUL_GRID;
    share.first_round[0] = smaller(rows, spreads ? share.cores : ceil(share.cores / band));
    share.first_round[1] =
        smaller(smaller(columns, share.cores), spreads ? columns : larger(band, ceil(share.cores / rows)));
    return share;
}

// A row is fetched in naturally aligned pieces of four, two or one sectors.
static inline int64_t matmul_requests(int64_t first_sector, int64_t sectors)
{
    int64_t head = min_of(sectors, -first_sector & 3), rest = sectors - head;
    int64_t head_requests = head == 2 && first_sector % 2 == 1 ? 2 : (head + 1) / 2;
    return head_requests + rest / 4 + (rest % 4 + 1) / 2;
}

typedef struct {
    double bytes, requests; // whole sectors, and the requests for them
} MatmulTraffic;

// For rows that start at multiples of `alignment_bytes`.
static inline MatmulTraffic matmul_traffic(double rows, int64_t row_bytes, int64_t alignment_bytes)
{
    int64_t grain = min_of(alignment_bytes & -alignment_bytes, COST_LINE_BYTES), starts = 0;
    double ragged = grain < COST_SECTOR_BYTES ? 1 - (double)grain / COST_SECTOR_BYTES : 0, requests = 0;
    int64_t sectors = ceil_div(row_bytes, COST_SECTOR_BYTES);
    for (int64_t sector = 0; sector < 4; sector += max_of(1, grain / COST_SECTOR_BYTES), starts++) {
        requests += (double)matmul_requests(sector, sectors);
    }
    return (MatmulTraffic){
        rows * larger((double)(sectors * COST_SECTOR_BYTES), (double)row_bytes + ragged * COST_SECTOR_BYTES),
        rows * (requests / (double)starts + 2 * ragged)};
}

// How an operand comes into L1.
typedef struct {
    MatmulTraffic panel;
    double steps;            // K steps that a panel serves
    double panels_per_block; // for each block of C, less what stays in L1
    double steps_ahead;      // how long before its first use a panel's load can start
} MatmulSupply;

// The blocks of C that one load of an operand's block serves.
static inline double matmul_reuse(const MatmulPlan *plan, const MatmulShare *share, bool of_b, int32_t step)
{
    bool is_grouped = of_b == (plan->tiling.iterateOrder == 0);
    double other_blocks = share->blocks[!of_b], other_step = of_b ? plan->tiling.stepM : plan->tiling.stepN;
    if (share->blocks[of_b] <= step) {
        bool same_each_turn = share->turns[of_b] * share->pieces[of_b] * (double)matmul_slice_count(plan) == 1;
        return other_blocks * (same_each_turn ? share->rounds : 1);
    }
    return is_grouped ? other_blocks : smaller(other_blocks, other_step);
}

static inline MatmulSupply matmul_supply(const MatmulPlan *plan, const MatmulShare *share, bool of_b)
{
    const TCubeTiling *t = &plan->tiling;
    MatmulSide side = matmul_side(plan, of_b);
    MatmulL1Use use = matmul_l1_use(t, &plan->config, of_b);
    MatmulLayout layout = of_b ? matmul_layout_b(t, &plan->config) : matmul_layout_a(t, &plan->config);
    int64_t k = min_of(t->singleCoreK, plan->deal.k), k_steps = ceil_div(k, t->baseK),
            panel_k = min_of(k, (int64_t)use.panel_k * t->baseK);
    int64_t outer = min_of(side.tile, (int64_t)use.panel_outer * side.base);
    int64_t rows = side.k_in_rows ? panel_k : outer, columns = side.k_in_rows ? outer : panel_k;

    MatmulSupply supply = {.steps = (double)min_of(use.panel_k, k_steps)};
    int64_t runs = layout.strip ? ceil_div(columns, layout.strip) : rows;
    int64_t unit_bytes = layout.strip ? MATMUL_BLOCK_BYTES : layout.element_bytes;
    int64_t run_bytes = (layout.strip ? rows : columns) * unit_bytes, pitch_bytes = layout.pitch * unit_bytes;
    supply.panel = run_bytes == pitch_bytes ? matmul_traffic(1, runs * run_bytes, runs * run_bytes)
                                            : matmul_traffic((double)runs, run_bytes, run_bytes | pitch_bytes);
    double fill = share->size[of_b] / (double)round_up(min_of(side.tile, side.base), 16);
    supply.panel.bytes *= smaller(1, fill);

    double kept = plan->config.schedule == MATMUL_MDL ? use.panel_k >= k_steps
                                                      : smaller(1, (double)use.resident_blocks / (double)k_steps);
    double panels = side.type->position == MATMUL_IN_L1 ? 0 : (double)k / (double)panel_k / use.panel_outer;
    supply.panels_per_block = panels * (1 - kept + kept / matmul_reuse(plan, share, of_b, side.step));
    supply.steps_ahead =
        use.slots == 1 ? 0 : smaller(use.slots == 0 ? (double)k_steps / 2 : supply.steps, COST_STEPS_AHEAD);
    return supply;
}

static inline double matmul_transfer_cycles(MatmulTraffic traffic, double latency, const MatmulChip *chip)
{
    return larger(COST_SHORTEST_TRANSFER, larger(traffic.bytes / chip->l2_bytes_per_cycle,
                                                 traffic.requests * latency / COST_REQUESTS_IN_FLIGHT));
}

typedef struct {
    double period; // from one block to the next
    double fill;   // before the first block's first step and after the last block's last
} MatmulPace;

static inline MatmulPace matmul_pace(const MatmulPlan *plan, const MatmulChip *chip, const MatmulShare *share,
                                     const MatmulSupply supply[2], double miss_share)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulConfig *config = &plan->config;
    int64_t k = min_of(t->singleCoreK, plan->deal.k);
    double steps = (double)ceil_div(k, t->baseK), k_fractals = (double)ceil_div(k, matmul_c0(config->a.dtype)) / steps;
    double m_fractals = share->size[0] / 16, n_fractals = share->size[1] / 16;
    double latency = COST_HIT_LATENCY + miss_share * COST_MISS_LATENCY;

    double load[2], loading = 0, panels = 0, loaded_bytes = 0;
    for (int side = 0; side < 2; side++) {
        load[side] = matmul_transfer_cycles(supply[side].panel, latency, chip);
        loading += load[side] * supply[side].panels_per_block;
        panels += supply[side].panels_per_block;
        loaded_bytes += supply[side].panel.bytes * supply[side].panels_per_block;
    }
    double cube = m_fractals * n_fractals * k_fractals * matmul_cube_fractal_cycles(config) + 2;
    double to_l0 = (m_fractals * MATMUL_L0A_FRACTAL_CYCLES + n_fractals * MATMUL_L0B_FRACTAL_CYCLES) * k_fractals +
                   loaded_bytes / steps / COST_LINE_BYTES;
    double step = larger(larger(cube, to_l0), (cube + to_l0 + COST_L0_ROUND_TRIP) / matmul_l0_slots(t));
    bool mdl = config->schedule == MATMUL_MDL;
    double scalar = MATMUL_BLOCK_CYCLES + (mdl ? panels * MATMUL_MDL_PANEL_CYCLES : 0) +
                    steps * ((mdl ? MATMUL_MDL_STEP_CYCLES : MATMUL_NORM_STEP_CYCLES) + COST_STEP_ISSUE);

    double stalls = 0;
    for (int side = 0; side < 2; side++) {
        // B's load queues behind A's when the two fall on the same step.
        double queued =
            side ? load[0] * smaller(1, supply[0].panels_per_block / larger(supply[1].panels_per_block, 1e-9)) : 0;
        double late = load[side] + queued + latency - (supply[side].steps_ahead + 0.5) * step;
        stalls = larger(stalls, supply[side].panels_per_block * late);
    }
    double elements = share->size[0] * share->size[1];
    double store = larger(COST_FIXPIPE_SHORTEST, larger(elements / 64, elements * matmul_dtype_bytes(config->c.dtype) /
                                                                           COST_FIXPIPE_BYTES_PER_CYCLE));
    double store_wait = t->dbL0C == 2       ? 0
                        : config->unit_flag ? larger(0, store - 2 * cube)
                                            : store + COST_FIXPIPE_LATENCY;
    double period = larger(larger(steps * step + larger(stalls, store_wait), loading), larger(scalar, store));
    double last_steps = loading > steps * step ? smaller(supply[0].steps, supply[1].steps) * step : to_l0;
    double first_loads = loading > steps * step ? 0 : load[0] + load[1];
    return (MatmulPace){period, first_loads + latency + last_steps + store - store_wait + COST_FIXPIPE_LATENCY};
}

// Bytes read from HBM in all: each operand once, and again wherever L2 has lost it before its next use.
static inline double matmul_hbm_bytes(const MatmulPlan *plan, const MatmulChip *chip, const MatmulShare *share)
{
    const TCubeTiling *t = &plan->tiling;
    double row_bytes = (double)plan->deal.k * matmul_dtype_bytes(plan->config.a.dtype),
           room = 0.8 * (double)chip->l2_bytes;
    double a_bytes = t->M * row_bytes, b_bytes = t->N * row_bytes;
    if (a_bytes + b_bytes <= room) {
        return a_bytes + b_bytes;
    }
    double a_piece = a_bytes / share->pieces[0], b_piece = b_bytes / share->pieces[1];
    double a_passes = share->pieces[1], b_passes = share->pieces[0];
    if (a_piece + b_piece > room) {
        double rows = share->turns[0] * share->blocks[0], columns = share->turns[1] * share->blocks[1];
        double band = plan->deal.order == MATMUL_LINEAR ? columns : share->first_round[1];
        double band_bytes = b_piece * band / columns + 2 * a_piece * share->first_round[0] / rows;
        bool keeps_band = band_bytes <= room && (plan->deal.order != MATMUL_DIAGONAL || band == columns);
        a_passes *= a_piece + b_piece * band / columns <= room ? 1 : ceil(columns / band);
        b_passes *= keeps_band ? 1 : rows / share->first_round[0];
    }
    return a_bytes * a_passes + b_bytes * b_passes;
}

static inline double matmul_estimate_cycles(const MatmulPlan *plan, const MatmulChip *chip)
{
    const TCubeTiling *t = &plan->tiling;
    MatmulShare share = matmul_share_of_work(plan);
    MatmulSupply supply[2] = {matmul_supply(plan, &share, false), matmul_supply(plan, &share, true)};
    double slices = (double)matmul_slice_count(plan), blocks = share.rounds * share.blocks[0] * share.blocks[1];
    double block_bytes =
        supply[0].panel.bytes * supply[0].panels_per_block + supply[1].panel.bytes * supply[1].panels_per_block;

    // The first block of every core finds L2 empty.
    double hbm_bytes = matmul_hbm_bytes(plan, chip, &share), element_bytes = matmul_dtype_bytes(plan->config.a.dtype);
    double first_k = smaller(plan->deal.k, t->singleCoreK * ceil(share.cores / (share.turns[0] * share.turns[1])));
    double first_bytes =
        (smaller(t->M, share.first_round[0] * t->baseM) + smaller(t->N, share.first_round[1] * t->baseN)) * first_k *
        element_bytes;
    MatmulPace first =
        matmul_pace(plan, chip, &share, supply, smaller(1, first_bytes / (share.cores * block_bytes + 1)));
    double cycles = larger(first.period, first_bytes / chip->hbm_bytes_per_cycle) + first.fill;

    double later_bytes = larger(0, hbm_bytes - first_bytes);
    double c_bytes = (double)t->M * t->N * matmul_dtype_bytes(plan->config.c.dtype) * slices;
    double written_back = c_bytes * larger(0, 1 - (double)chip->l2_bytes / (hbm_bytes + c_bytes));
    if (blocks > 1) {
        double miss_share = smaller(1, later_bytes / ((blocks - 1) * share.cores * block_bytes + 1));
        double on_cores = (blocks - 1) * matmul_pace(plan, chip, &share, supply, miss_share).period;
        double on_hbm = (later_bytes + 1.7 * written_back) / chip->hbm_bytes_per_cycle;
        cycles += larger(on_cores, on_hbm) + 0.05 * smaller(on_cores, on_hbm);
    }
    double summing = slices > 1 ? c_bytes / (t->usedCoreNum * chip->l2_bytes_per_cycle) + slices * COST_HIT_LATENCY : 0;
    return MATMUL_STARTUP_CYCLES + t->usedCoreNum * COST_LAUNCH_PER_CORE + cycles + summing;
}

#endif
