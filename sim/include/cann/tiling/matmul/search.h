// What GetTiling does: it cuts the product among the cores, and lets the kernel library's planner tile one core's part.
// Many kernels have no code for a ragged tile or block, because the vendor's choice gave them none. So even cuts win
// unless they are much slower.
#pragma once

#include "aicsim/platform.h"

#include <algorithm>
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace aicsim::lib
{
#include "lib/matmul_fields.h"
#include "lib/matmul_planner.h"
} // namespace aicsim::lib

// Under `aicsim exec`: true if --set gives that field of a TCubeTiling a value.
extern "C" __attribute__((weak)) bool aicsim_program_tiling_field(int field, int32_t *value);

namespace aicsim::planning
{

// The names appear in `aicsim`, so they hide a user's global names here and do not clash with them.
using namespace lib;

constexpr double RAGGED_TILE_PENALTY = 1.5, RAGGED_BLOCK_PENALTY = 1.15, RAGGED_BLOCK_IN_UB_PENALTY = 2;
constexpr double GRID_OF_BLOCKS_PENALTY = 1.25;

// Below 1, a limit is not set.
struct Range {
    int32_t least = -1, most = -1;

    bool holds(int64_t value) const
    {
        return value >= least && (most < 1 || value <= most);
    }
};

// M, N or K. A size below 1 is open.
struct Axis {
    int32_t extent = -1, tile = -1, tile_unit = -1, base = -1;
    Range tiles, bases;
};

struct Request {
    MatmulChip chip;
    MatmulConfig config;
    Axis axes[3];
    lib::TCubeTiling fixed; // its steps, depths, order and buffers, each of which may be MATMUL_OPEN
    int32_t cores = 1;
    int64_t ub_bytes = 0; // for a block of C, or 0 if C does not go there
    bool splits_k = false, keeps_a = false;
};

struct Cut {
    int32_t tile[3], count[3];

    int64_t cores() const
    {
        return (int64_t)count[0] * count[1] * count[2];
    }
};

inline int32_t unit_of(const Request &request, int axis)
{
    int32_t unit = matmul_base_unit(&request.config, axis);
    return request.axes[axis].base > 0 ? request.axes[axis].base : unit;
}

// 0 if the axis cannot be cut into at most that many tiles.
inline int32_t tile_for(const Request &request, int axis, int32_t parts)
{
    const Axis &along = request.axes[axis];
    if (along.tile > 0) {
        return parts == 1 ? along.tile : 0;
    }
    // An operand that the kernel has put into L1 is one core's as a whole.
    bool is_in_l1 = (axis != 1 && request.config.a.position == MATMUL_IN_L1) ||
                    (axis != 0 && request.config.b.position == MATMUL_IN_L1);
    if (is_in_l1 && parts > 1) {
        return 0;
    }
    int64_t tile = max_of(ceil_div(along.extent, parts), along.tiles.least);
    int64_t unit = along.tile_unit > 0 ? matmul_least_common_multiple(along.tile_unit, MATMUL_FRACTAL_ROWS)
                                       : unit_of(request, axis);
    tile = min_of(round_up(tile, unit), along.extent);
    return along.tiles.most < 1 || tile <= along.tiles.most ? (int32_t)tile : 0;
}

// Roughly one core's cycles: the cube's, and those of its loads and its store.
inline double score_of(const Request &request, const Cut &cut)
{
    constexpr double fractal_products = 256, bytes_per_cycle = 64;
    double m = (double)round_up(cut.tile[0], 16), n = (double)round_up(cut.tile[1], 16);
    double k_blocks = (double)ceil_div(cut.tile[2], matmul_c0(request.config.a.dtype));
    double moved_bytes =
        (m + n) * k_blocks * MATMUL_BLOCK_BYTES + m * n * matmul_dtype_bytes(request.config.c.dtype) * cut.count[2];
    double score = m * n * k_blocks / fractal_products + moved_bytes / bytes_per_cycle;
    bool is_ragged = false;
    for (int axis = 0; axis < 3; axis++) {
        is_ragged |= request.axes[axis].extent % cut.tile[axis] != 0;
    }
    // An even count of cores is most often the vector cores of half as many blocks.
    is_ragged |= request.cores % 2 == 0 && cut.cores() % 2 != 0;
    // A kernel that takes blocks into UB places them itself. In a single line of blocks it cannot mistake their order.
    bool has_grid_of_blocks = request.axes[0].base > 0 && cut.tile[0] > request.axes[0].base &&
                              request.axes[1].base > 0 && cut.tile[1] > request.axes[1].base;
    if (request.ub_bytes > 0 && has_grid_of_blocks) {
        score *= GRID_OF_BLOCKS_PENALTY;
    }
    return is_ragged ? score * RAGGED_TILE_PENALTY : score;
}

// Of two cuts that are as good, it takes the one with more tiles along M.
inline bool choose_cut(const Request &request, Cut &best)
{
    double best_score = INFINITY;
    for (int32_t along_m = request.cores; along_m > 0; along_m--) {
        for (int32_t along_n = 1; along_m * along_n <= request.cores; along_n++) {
            for (int32_t along_k = 1; along_k <= (request.splits_k ? request.cores / (along_m * along_n) : 1);
                 along_k++) {
                Cut cut = {
                    {tile_for(request, 0, along_m), tile_for(request, 1, along_n), tile_for(request, 2, along_k)}, {}};
                if (cut.tile[0] == 0 || cut.tile[1] == 0 || cut.tile[2] == 0) {
                    continue;
                }
                for (int axis = 0; axis < 3; axis++) {
                    cut.count[axis] = (int32_t)ceil_div(request.axes[axis].extent, cut.tile[axis]);
                }
                // Tiles of a given size may outnumber the cores: the kernel then takes several in turn.
                double score = score_of(request, cut) * (double)ceil_div(cut.cores(), request.cores);
                bool fits = cut.cores() <= request.cores || along_m * along_n * along_k == 1;
                if (fits && score < best_score) {
                    best = cut;
                    best_score = score;
                }
            }
        }
    }
    return isfinite(best_score);
}

// The vendor's K step fills L0, and callbacks that count steps rely on it.
inline bool can_double_k_step(const Request &request, const Cut &cut, const MatmulPlan &plan)
{
    const Axis &k = request.axes[2];
    return k.base < 1 && k.bases.least < 1 && k.bases.most < 1 && cut.tile[2] % (2 * plan.tiling.baseK) == 0 &&
           4 * matmul_l0_bytes(&plan.tiling, &plan.config, false) <= request.chip.l0a_bytes &&
           4 * matmul_l0_bytes(&plan.tiling, &plan.config, true) <= request.chip.l0b_bytes;
}

struct BlockRules {
    const Request *request;
    const Cut *cut;
    bool wants_even;

    static bool allow(const MatmulPlan *plan, const void *context)
    {
        constexpr int64_t kept_side_blocks = 3;
        const auto &[request, cut, wants_even] = *static_cast<const BlockRules *>(context);
        const int32_t base[] = {plan->tiling.baseM, plan->tiling.baseN, plan->tiling.baseK};
        for (int axis = 0; axis < 3; axis++) {
            const Axis &along = request->axes[axis];
            bool is_open = along.base < 1;
            bool is_out_of_range = is_open && !along.bases.holds(base[axis]);
            bool can_be_even = is_open && cut->tile[axis] % unit_of(*request, axis) == 0;
            bool is_needlessly_ragged = wants_even && can_be_even && cut->tile[axis] % base[axis] != 0;
            bool is_too_long_to_keep =
                request->keeps_a && axis != 1 && ceil_div(cut->tile[axis], base[axis]) > kept_side_blocks;
            if (is_out_of_range || is_needlessly_ragged || is_too_long_to_keep) {
                return false;
            }
        }
        if (wants_even && can_double_k_step(*request, *cut, *plan)) {
            return false;
        }
        // A vector core usually holds a block twice: as it comes, and as it leaves.
        int64_t ub_bytes = (int64_t)(wants_even ? 2 : 1) * base[0] * base[1] * matmul_dtype_bytes(plan->config.c.dtype);
        bool is_fixed = request->axes[0].base > 0 && request->axes[1].base > 0;
        return request->ub_bytes == 0 || is_fixed || ub_bytes <= request->ub_bytes;
    }
};

// One core's tile as a product of its own. NZ operands are whole fractals.
inline MatmulPlan request_for_tile(const Request &request, const Cut &cut)
{
    const MatmulConfig &config = request.config;
    bool has_nz = config.a.format == MATMUL_NZ || config.b.format == MATMUL_NZ || config.c.format == MATMUL_NZ;
    int32_t size[3];
    for (int axis = 0; axis < 3; axis++) {
        bool is_padded = has_nz && !(axis == 0 && config.a.format == MATMUL_VECTOR);
        size[axis] = (int32_t)round_up(cut.tile[axis], is_padded ? matmul_base_unit(&config, axis) : 1);
    }
    MatmulPlan plan = matmul_request(&config, size[0], size[1], size[2]);
    lib::TCubeTiling &tiling = plan.tiling = request.fixed;
    tiling.usedCoreNum = 1;
    tiling.M = tiling.singleCoreM = size[0];
    tiling.N = tiling.singleCoreN = size[1];
    tiling.Ka = tiling.Kb = tiling.singleCoreK = size[2];
    int32_t *base[] = {&tiling.baseM, &tiling.baseN, &tiling.baseK};
    for (int axis = 0; axis < 3; axis++) {
        *base[axis] = request.axes[axis].base > 0 ? request.axes[axis].base : MATMUL_OPEN;
    }
    // The planner tries few lengths of a K step, so it is told the least that a range allows.
    if (tiling.baseK == MATMUL_OPEN && (request.axes[2].bases.least > 0 || request.axes[2].bases.most > 0)) {
        const Range &range = request.axes[2].bases;
        int64_t unit = unit_of(request, 2), usual = min_of(64, range.most > 0 ? range.most / unit * unit : 64);
        tiling.baseK = (int32_t)round_up(max_of(max_of(1, range.least), min_of(usual, size[2])), unit);
    }
    plan.deal.one_tile_per_core = true;
    return plan;
}

inline bool plan_tile(const Request &request, const Cut &cut, MatmulPlan &plan, MatmulVerdict &verdict)
{
    MatmulChip chip = request.chip;
    chip.cores = 1;
    const BlockRules any = {&request, &cut, false}, even = {&request, &cut, true};
    MatmulPlan even_plan = plan = request_for_tile(request, cut);
    if (!matmul_search_plan(&plan, &chip, {BlockRules::allow, &any}, &verdict)) {
        return false;
    }
    matmul_require(&verdict, BlockRules::allow(&plan, &any),
                   "no base block that fits the chip is within the limits that were set");
    if (verdict.refused || BlockRules::allow(&plan, &even)) {
        return !verdict.refused;
    }
    MatmulVerdict even_verdict;
    double penalty = request.ub_bytes > 0 ? RAGGED_BLOCK_IN_UB_PENALTY : RAGGED_BLOCK_PENALTY;
    if (matmul_search_plan(&even_plan, &chip, {BlockRules::allow, &even}, &even_verdict) &&
        BlockRules::allow(&even_plan, &even) &&
        matmul_estimate_cycles(&even_plan, &chip) <= penalty * matmul_estimate_cycles(&plan, &chip)) {
        plan = even_plan;
    }
    return true;
}

// NBuffer33: all of A's tile stays in L1, and B comes a column of blocks at a time.
inline bool keep_a_in_l1(MatmulPlan &plan, const MatmulChip &chip, MatmulVerdict &verdict)
{
    lib::TCubeTiling &tiling = plan.tiling;
    tiling.stepM = (int32_t)ceil_div(tiling.singleCoreM, tiling.baseM);
    tiling.stepN = tiling.iterateOrder = 1;
    tiling.stepKa = tiling.stepKb = (int32_t)ceil_div(tiling.singleCoreK, tiling.baseK);
    tiling.depthA1 = tiling.stepM * tiling.stepKa;
    tiling.depthB1 = 2 * tiling.stepKb;
    return matmul_check_object(&plan, &chip, &verdict);
}

// Fills in all but the whole shape and the batch's fields.
inline bool search(const Request &request, lib::TCubeTiling &tiling, Cut &cut, MatmulVerdict &verdict)
{
    matmul_require(&verdict, request.cores > 0, "SetDim(%d) leaves no core", request.cores);
    for (int axis = 0; axis < 3; axis++) {
        const Axis &along = request.axes[axis];
        matmul_require(&verdict, along.extent > 0, "neither SetShape nor SetOrgShape has given %c", "MNK"[axis]);
        int64_t most = round_up(along.tile > 0 ? along.tile : along.extent, matmul_base_unit(&request.config, axis));
        matmul_require(&verdict, axis == 2 || along.base <= most,
                       "SetFixSplit's base%c = %d is above the %d of a core's tile", "MNK"[axis], along.base,
                       (int)most);
    }
    if (!verdict.refused) {
        matmul_require(&verdict, choose_cut(request, cut),
                       "%d cores cannot take the product in tiles within SetSingleRange", request.cores);
    }
    MatmulPlan plan;
    if (verdict.refused || !plan_tile(request, cut, plan, verdict) ||
        (request.keeps_a && !keep_a_in_l1(plan, request.chip, verdict))) {
        return false;
    }
    MatmulNeeds needs = matmul_needs(&plan.tiling, &plan.config);
    tiling = plan.tiling;
    tiling.usedCoreNum = (int32_t)min_of(cut.cores(), request.cores);
    tiling.singleCoreM = cut.tile[0];
    tiling.singleCoreN = cut.tile[1];
    tiling.singleCoreK = cut.tile[2];
    tiling.shareL1Size = (int32_t)matmul_l1_bytes(&needs);
    tiling.shareL0CSize = (int32_t)(needs.l0c.slots * needs.l0c.slot_bytes);
    tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
    return true;
}

// Gives the fields that --set names their values. True if there was one.
inline bool apply_pins(lib::TCubeTiling &tiling)
{
    bool has_pin = false;
    for (int field = 0; aicsim_program_tiling_field && field < MATMUL_FIELD_COUNT; field++) {
        int32_t value = 0;
        if (aicsim_program_tiling_field(field, &value)) {
            matmul_set_field(&tiling, field, value);
            has_pin = true;
        }
    }
    return has_pin;
}

} // namespace aicsim::planning
