// The planner's estimate of how many cycles a plan takes, from a cold L2. It only has to rank plans, and takes about a
// microsecond; a run of the simulator is the judge. It has no constants of its own: every rate is the chip profile's.
#ifndef AICSIM_LIB_MATMUL_COST_H
#define AICSIM_LIB_MATMUL_COST_H

#include "lib/matmul_bound.h"
#include "lib/matmul_check.h"
#include "lib/matmul_rehearsal.h"

#include <math.h>

enum { MATMUL_SECTOR_BYTES = 128, MATMUL_LINE_BYTES = 512, MATMUL_CHANNELS = 32 };

// The calls that the Matmul object makes, with their flags.
enum { MATMUL_STEP_CALLS = 7, MATMUL_STEP_MTE1_CALLS = 4, MATMUL_PANEL_CALLS = 5 };

// How the work falls on the busiest core. Index 0 is for M and A, and 1 for N and B.
typedef struct {
    double cores, rounds;       // cores with work, and the turns of the busiest
    double last_cores;          // those that have that many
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
        int64_t piece = axis ? matmul_piece_n(plan) : matmul_piece_m(plan);
        int64_t tiles = ceil_div(piece, side.tile);
        int32_t grid_side = axis ? deal->grid_n : deal->grid_m;
        int64_t tiles_per_turn = deal->order == MATMUL_GRID ? ceil_div(tiles, grid_side) : 1;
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
    share.last_cores = all_turns - (share.rounds - 1) * share.cores;
    for (int axis = 0; axis < 2; axis++) {
        // The busiest core meets a short block at the edge only once in each whole pass along the axis.
        bool has_average_blocks = deal->order == MATMUL_GRID || share.blocks[axis] > 1;
        double full_share = has_average_blocks ? 0 : fmod(share.rounds, share.turns[axis]) / share.rounds;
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
    double ragged_rows;     // that begin or end inside a sector
    double channels;        // that the pitch leads the rows to
} MatmulTraffic;

// For rows that start at multiples of `row_bytes` and `pitch_bytes`.
static inline MatmulTraffic matmul_traffic(int64_t rows, int64_t row_bytes, int64_t pitch_bytes)
{
    if (row_bytes >= pitch_bytes) {
        row_bytes *= rows;
        pitch_bytes = row_bytes;
        rows = 1;
    }
    int64_t alignment_bytes = row_bytes | pitch_bytes, sectors = ceil_div(row_bytes, MATMUL_SECTOR_BYTES);
    int64_t grain = min_of(alignment_bytes & -alignment_bytes, MATMUL_LINE_BYTES), starts = 0;
    double ragged = grain < MATMUL_SECTOR_BYTES ? 1 - (double)grain / MATMUL_SECTOR_BYTES : 0, requests = 0;
    for (int64_t sector = 0; sector < 4; sector += max_of(1, grain / MATMUL_SECTOR_BYTES), starts++) {
        requests += (double)matmul_requests(sector, sectors);
    }
    double lines = (double)ceil_div(row_bytes, MATMUL_LINE_BYTES);
    double channel_step = smaller(MATMUL_CHANNELS, larger(1, (double)(pitch_bytes & -pitch_bytes) / MATMUL_LINE_BYTES));
    return (MatmulTraffic){(double)rows * larger((double)(sectors * MATMUL_SECTOR_BYTES),
                                                 (double)row_bytes + ragged * MATMUL_SECTOR_BYTES),
                           (double)rows * (requests / (double)starts + ragged), (double)rows * ragged,
                           lines * MATMUL_CHANNELS / channel_step};
}

static inline MatmulTraffic matmul_panel_traffic(MatmulLayout layout, int64_t rows, int64_t columns)
{
    if (layout.strip) {
        return matmul_traffic(ceil_div(columns, layout.strip), rows * MATMUL_BLOCK_BYTES,
                              layout.pitch * (int64_t)MATMUL_BLOCK_BYTES);
    }
    return matmul_traffic(rows, columns * layout.element_bytes, layout.pitch * (int64_t)layout.element_bytes);
}

// How an operand comes into L1.
typedef struct {
    MatmulTraffic panel;
    double copies; // that bring a panel
    bool is_nz;
    int32_t steps, slots; // K steps that a panel serves, and its buffers
    double panels;        // that a block of C needs
    double loaded_share;  // of those, after the first block: the rest are still in L1
} MatmulSupply;

// How many turns running a core stays in one row of tiles, or one column, as it does where the order's stride divides
// the number of cores.
static inline double matmul_turns_in_line(const MatmulPlan *plan, const MatmulShare *share, bool of_b)
{
    int32_t order = plan->deal.order;
    int64_t stride = (int64_t)share->turns[of_b];
    double turns = share->rounds / (share->pieces[0] * share->pieces[1] * (double)matmul_slice_count(plan));
    if (of_b && order == MATMUL_SWIZZLE && plan->deal.swizzle_count < stride) {
        // A last, narrower band has another stride.
        int64_t loads = stride / plan->deal.swizzle_count;
        turns = 1 / ((double)loads / turns + (double)(stride % plan->deal.swizzle_count) / (double)stride);
        stride = plan->deal.swizzle_count;
    }
    bool is_strided = of_b == (order == MATMUL_LINEAR || order == MATMUL_SWIZZLE);
    return stride == 1 || (is_strided && plan->tiling.usedCoreNum % stride == 0) ? larger(1, turns) : 1;
}

// The blocks of C that one load of an operand's block serves.
static inline double matmul_reuse(const MatmulPlan *plan, const MatmulShare *share, bool of_b, int32_t step)
{
    bool is_grouped = of_b == (plan->tiling.iterateOrder == 0);
    double other_blocks = share->blocks[!of_b], other_step = of_b ? plan->tiling.stepM : plan->tiling.stepN;
    if (share->blocks[of_b] <= step) {
        return other_blocks * (matmul_tiles_stand_alone(&plan->deal) ? 1 : matmul_turns_in_line(plan, share, of_b));
    }
    return is_grouped ? other_blocks : smaller(other_blocks, other_step);
}

static inline MatmulSupply matmul_supply(const MatmulPlan *plan, const MatmulShare *share, bool of_b)
{
    const TCubeTiling *t = &plan->tiling;
    MatmulSide side = matmul_side(plan, of_b);
    MatmulL1Use use = matmul_l1_use(t, &plan->config, of_b);
    MatmulLayout layout = of_b ? matmul_layout_b(t, &plan->config) : matmul_layout_a(t, &plan->config);
    int64_t k = min_of(t->singleCoreK, plan->deal.k);
    int64_t k_steps = ceil_div(k, t->baseK);
    int64_t panel_k = min_of(k, (int64_t)use.panel_k * t->baseK);
    int64_t outer = min_of(side.tile, (int64_t)use.panel_outer * side.base);
    MatmulSupply supply = {
        .panel = side.k_in_rows ? matmul_panel_traffic(layout, panel_k, outer)
                                : matmul_panel_traffic(layout, outer, panel_k),
        .is_nz = layout.strip != 0,
        .steps = (int32_t)min_of(use.panel_k, k_steps),
    };
    supply.copies = 1;
    if (matmul_needs_intrinsics_check(&side)) {
        supply.copies = (double)(side.k_in_rows ? panel_k : outer);
    }
    if (side.type->position != MATMUL_IN_L1) {
        supply.slots = use.slots == 1 ? 1 : 2;
        supply.panels = (double)ceil_div(k, panel_k);
    }
    // Panels at the edges of C and at the end of K are short, and one may serve several blocks.

    double fill = smaller(1, share->size[of_b] / (double)round_up(min_of(side.tile, side.base), 16));
    double k_fill = (double)k / (double)round_up(k, panel_k) / use.panel_outer;
    supply.panel.bytes *= fill * k_fill;
    supply.panel.requests *= (side.k_in_rows ? 1 : fill) * k_fill;
    supply.panel.ragged_rows *= (side.k_in_rows ? 1 : fill) * k_fill;

    double kept = smaller(1, (double)use.resident_blocks / (double)k_steps);
    if (plan->config.schedule == MATMUL_MDL) {
        kept = use.panel_k >= k_steps ? 1 : 0;
    }
    supply.loaded_share = 1 - kept + kept / matmul_reuse(plan, share, of_b, side.step);
    return supply;
}

// How the loads of a block fare in memory.
typedef struct {
    double loaded_share[2], missed_share[2];
    double hbm_load; // from 0 to 1
} MatmulMemoryState;

static inline MatmulPanelCost matmul_panel_cost(const MatmulSupply *supply, const MatmulRates *rates,
                                                double missed_share, double sharing_cores, double hbm_load)
{
    const MatmulTraffic *panel = &supply->panel;
    // A miss holds up its neighbours, and cores that share a line all go at the pace of the one that fetches it.
    double slow_share = larger(1 - pow(1 - missed_share, rates->miss_reach), smaller(1, missed_share * sharing_cores));
    double congestion = hbm_load * hbm_load;
    double latency = rates->hit_latency + slow_share * (rates->miss_latency + rates->loaded_miss_latency * congestion);
    double port_bytes_per_cycle = smaller(supply->is_nz ? rates->nz_bytes_per_cycle : rates->nd_bytes_per_cycle,
                                          panel->channels * rates->channel_bytes_per_cycle);
    double port = larger(supply->copies * rates->least_load, panel->bytes / port_bytes_per_cycle);
    double round_trips = panel->requests / rates->requests;
    double held =
        round_trips * latency + 2 * panel->ragged_rows * rates->ragged_requests * rates->hit_latency / rates->requests;
    double duration = larger(port + latency, held + port / larger(1, round_trips));
    return (MatmulPanelCost){
        .steps = supply->steps,
        .slots = supply->slots,
        .occupancy = larger(port, held),
        .duration = duration + missed_share * congestion * rates->tail_latency + rates->flag,
    };
}

static inline double matmul_store_cycles(const MatmulPlan *plan, const MatmulRates *rates, const MatmulShare *share)
{
    int64_t element_bytes = matmul_dtype_bytes(plan->config.c.dtype), n = plan->tiling.N;
    MatmulTraffic row = matmul_traffic(1, min_of(plan->tiling.baseN, n) * element_bytes, n * element_bytes);
    double requests =
        plan->config.c.format == MATMUL_NZ ? 0 : row.requests + 2 * row.ragged_rows * rates->ragged_requests;
    double element_cycles =
        larger(rates->store_fractal / (16 * 16), (double)element_bytes / rates->store_bytes_per_cycle);
    double row_cycles = larger(share->size[1] * element_cycles, requests * rates->store_latency / rates->requests);
    return larger(rates->least_store, share->size[0] * row_cycles);
}

static inline MatmulWork matmul_average_block_work(const MatmulPlan *plan, const MatmulRates *rates,
                                                   const MatmulShare *share)
{
    return matmul_block_work(plan, rates, share->size[0], share->size[1],
                             min_of(plan->tiling.singleCoreK, plan->deal.k));
}

static inline MatmulBlockCost matmul_block_cost(const MatmulPlan *plan, const MatmulRates *rates,
                                                const MatmulShare *share, const MatmulSupply supply[2],
                                                const MatmulMemoryState *memory)
{
    const TCubeTiling *t = &plan->tiling;
    int64_t steps = ceil_div(min_of(t->singleCoreK, plan->deal.k), t->baseK);
    MatmulWork work = matmul_average_block_work(plan, rates, share);
    MatmulBlockCost cost = {
        .steps = steps,
        .l0_slots = matmul_l0_slots(t),
        .steps_ahead =
            (int32_t)larger(1, smaller(MATMUL_MOST_STEPS_AHEAD, rates->queue_depth / MATMUL_STEP_MTE1_CALLS)),
        .block_issue = rates->matmul_block,
        .step_issue = work.scalar_cycles / (double)steps + MATMUL_STEP_CALLS * rates->issue,
        .to_l0 = work.mte1_cycles / (double)steps + 2 * rates->mte1_start,
        .to_l0_latency = rates->mte1_latency + rates->flag,
        .cube = work.cube_cycles / (double)steps + rates->cube_start,
        .cube_latency = rates->cube_latency + rates->flag,
    };
    double panel_issue = (plan->config.schedule == MATMUL_MDL ? rates->panel : 0) + MATMUL_PANEL_CALLS * rates->issue;
    for (int side = 0; side < 2; side++) {
        double loaded_share = memory->loaded_share[side];
        MatmulPanelCost *panel = &cost.panels[side];
        *panel = matmul_panel_cost(&supply[side], rates, memory->missed_share[side],
                                   share->cores / share->first_round[side], memory->hbm_load);
        panel->issue = loaded_share * panel_issue;
        panel->occupancy *= loaded_share;
        panel->duration *= loaded_share;
        double loaded_lines = loaded_share * supply[side].panels * supply[side].panel.bytes / MATMUL_LINE_BYTES;
        cost.to_l0 += loaded_lines / (double)steps * rates->l1_contention;
    }
    return cost;
}

// How often an operand is read from HBM: once, and again wherever L2 has lost it before its next use.
static inline double matmul_hbm_passes(const MatmulPlan *plan, const MatmulChip *chip, const MatmulShare *share,
                                       bool of_b)
{
    const TCubeTiling *t = &plan->tiling;
    double row_bytes = (double)plan->deal.k * matmul_dtype_bytes(plan->config.a.dtype);
    double usable_bytes = 0.8 * (double)chip->l2_bytes;
    double a_bytes = t->M * row_bytes, b_bytes = t->N * row_bytes;
    if (a_bytes + b_bytes <= usable_bytes) {
        return 1;
    }
    double a_piece = a_bytes / share->pieces[0], b_piece = b_bytes / share->pieces[1];
    double a_passes = share->pieces[1], b_passes = share->pieces[0];
    if (a_piece + b_piece > usable_bytes) {
        double rows = share->turns[0] * share->blocks[0], columns = share->turns[1] * share->blocks[1];
        double band = plan->deal.order == MATMUL_LINEAR ? columns : share->first_round[1];
        double band_bytes = b_piece * band / columns + 2 * a_piece * share->first_round[0] / rows;
        bool keeps_band = band_bytes <= usable_bytes && (plan->deal.order != MATMUL_DIAGONAL || band == columns);
        a_passes *= a_piece + b_piece * band / columns <= usable_bytes ? 1 : ceil(columns / band);
        b_passes *= keeps_band ? 1 : rows / share->first_round[0];
    }
    return of_b ? b_passes : a_passes;
}

// The time of a core's blocks on its own, and of all cores' bytes in HBM. The longer hides most of the other.
static inline double matmul_overlap(double on_core, double on_hbm)
{
    return sqrt(hypot(on_core * on_core, on_hbm * on_hbm));
}

// Cheaper than the estimate, and below it whatever the plan does with L1.
static inline double matmul_least_cycles(const MatmulPlan *plan, const MatmulRates *rates)
{
    MatmulShare share = matmul_share_of_work(plan);
    double block_cycles = matmul_busiest_unit_cycles(matmul_average_block_work(plan, rates, &share));
    return rates->launch + rates->matmul_start + share.rounds * share.blocks[0] * share.blocks[1] * block_cycles;
}

static inline double matmul_estimate_cycles(const MatmulPlan *plan, const MatmulChip *chip)
{
    const TCubeTiling *t = &plan->tiling;
    const MatmulRates *rates = &chip->rates;
    MatmulShare share = matmul_share_of_work(plan);
    MatmulSupply supply[2] = {matmul_supply(plan, &share, false), matmul_supply(plan, &share, true)};
    double slices = (double)matmul_slice_count(plan);
    double later_blocks = share.rounds * share.blocks[0] * share.blocks[1] - 1;
    double element_bytes = matmul_dtype_bytes(plan->config.a.dtype);
    double first_k = smaller(plan->deal.k, t->singleCoreK * ceil(share.cores / (share.turns[0] * share.turns[1])));
    double c_bytes = (double)t->M * t->N * matmul_dtype_bytes(plan->config.c.dtype) * slices, all_bytes = c_bytes;

    // The first block of every core finds L2 empty.
    MatmulMemoryState first = {.loaded_share = {1, 1}};
    MatmulMemoryState later = {.loaded_share = {supply[0].loaded_share, supply[1].loaded_share}};
    double first_hbm = 0, later_hbm = 0;
    for (int side = 0; side < 2; side++) {
        const MatmulTraffic *panel = &supply[side].panel;
        MatmulSide operand = matmul_side(plan, side);
        double extent = operand.extent, base = operand.base;
        double bytes = extent * plan->deal.k * element_bytes * matmul_hbm_passes(plan, chip, &share, side);
        double first_bytes = smaller(extent, share.first_round[side] * base) * first_k * element_bytes;
        double round_bytes = share.cores * supply[side].panels * panel->bytes;
        double later_bytes = larger(0, bytes - first_bytes);
        first.missed_share[side] = smaller(1, first_bytes / (round_bytes + 1));
        later.missed_share[side] =
            smaller(1, later_bytes / (later_blocks * round_bytes * later.loaded_share[side] + 1));
        double ragged_lines_per_byte = smaller(1.0 / MATMUL_LINE_BYTES, panel->ragged_rows / panel->bytes);
        double byte_cycles = (1 + ragged_lines_per_byte * rates->hbm_ragged_bytes) / rates->hbm_read_bytes_per_cycle;
        first_hbm += first_bytes * byte_cycles;
        later_hbm += later_bytes * byte_cycles;
        all_bytes += bytes;
    }
    later_hbm += c_bytes * larger(0, 1 - (double)chip->l2_bytes / all_bytes) / rates->hbm_write_bytes_per_cycle;

    double least_block = matmul_busiest_unit_cycles(matmul_average_block_work(plan, rates, &share));
    double store = matmul_store_cycles(plan, rates, &share);
    first.hbm_load = smaller(1, first_hbm / least_block);
    later.hbm_load = smaller(1, later_hbm / (later_blocks * least_block + 1));
    MatmulRehearsal core = {0};
    MatmulBlockCost cost = matmul_block_cost(plan, rates, &share, supply, &first);
    // Cores start one after another, and HBM is at work from the first.
    double last_start = share.last_cores * rates->start_per_core;
    double cycles = matmul_overlap(last_start + matmul_rehearse_block(&core, &cost), first_hbm);
    if (later_blocks > 0) {
        cost = matmul_block_cost(plan, rates, &share, supply, &later);
        if (t->dbL0C == 1) {
            cost.store_wait = plan->config.unit_flag ? larger(0, store - 2 * cost.cube) : store + rates->store_latency;
        }
        cycles += matmul_overlap(later_blocks * larger(matmul_rehearse_block(&core, &cost), store), later_hbm);
    }
    double summing =
        slices > 1 ? c_bytes / (t->usedCoreNum * rates->l2_bytes_per_cycle) + slices * rates->hit_latency : 0;
    double launch = rates->launch + t->usedCoreNum * rates->launch_per_core + rates->matmul_start;
    return launch + cycles + store + rates->store_latency + summing;
}

#endif
