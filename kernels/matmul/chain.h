// Plans the chained product: T = A x B, and then X x T or T x X.
#ifndef MATMUL_CHAIN_H
#define MATMUL_CHAIN_H

#include "problem.h"

#define ROUTE_NAMES "L1|GM"
enum { THROUGH_L1, THROUGH_GM };

static bool chain_sums_over_m(const Chain *chain)
{
    return (chain->side == X_ON_LEFT) != chain->t_transposed;
}

static void set_route(MatmulConfig *first, int route, int32_t format_in_gm)
{
    first->c.position = route == THROUGH_L1 ? MATMUL_IN_L1 : MATMUL_IN_WORKSPACE;
    first->c.format = route == THROUGH_L1 ? MATMUL_NZ : format_in_gm;
    first->channel_split = first->c.format == MATMUL_NZ && first->c.dtype == MATMUL_FP32;
}

static int32_t steps_within(int64_t slot_bytes, int64_t block_bytes, int64_t k_steps)
{
    return (int32_t)max_of(1, min_of(slot_bytes / block_bytes, k_steps));
}

// It has the first product's base block, shortened along K if T's type is wider, and panels that fit its buffers.
static MatmulPlan plan_second_product(const Problem *problem, MatmulType c, const MatmulChip *chip)
{
    const Chain *chain = &problem->chain;
    const TCubeTiling *first = &problem->plan.tiling;
    bool over_m = chain_sums_over_m(chain), left = chain->side == X_ON_LEFT;
    MatmulSide summed = matmul_side(&problem->plan, !over_m), kept = matmul_side(&problem->plan, over_m);
    int32_t k = summed.extent;
    MatmulType x = {c.dtype, MATMUL_ND, chain->x_transposed, MATMUL_IN_GM}, t = problem->plan.config.c;
    t.transposed = chain->t_transposed;
    MatmulConfig config = {.a = left ? x : t,
                           .b = left ? t : x,
                           .c = c,
                           .schedule = MATMUL_MDL,
                           .hf32 = problem->plan.config.hf32,
                           .intrinsics_check = problem->plan.config.intrinsics_check,
                           .channel_split = c.format == MATMUL_NZ && c.dtype == MATMUL_FP32};
    config.unit_flag = problem->plan.config.unit_flag && !config.channel_split;

    MatmulPlan second =
        left ? matmul_request(&config, chain->p, kept.extent, k) : matmul_request(&config, kept.extent, chain->p, k);
    TCubeTiling *s = &second.tiling;
    int32_t kept_tile = (int32_t)min_of(kept.tile, kept.extent);
    s->singleCoreM = left ? chain->p : kept_tile;
    s->singleCoreN = left ? kept_tile : chain->p;
    s->baseM = first->baseM;
    s->baseN = first->baseN;
    int32_t widening =
        (int32_t)max_of(1, matmul_dtype_bytes(c.dtype) / matmul_dtype_bytes(problem->plan.config.a.dtype));
    s->baseK = (int32_t)max_of(16, first->baseK / widening / 16 * 16);
    s->dbL0C = first->dbL0C == 2 ? 2 : 1;
    MatmulNeeds needs = matmul_needs(first, &problem->plan.config);
    int64_t a_bytes = matmul_block_bytes(c.dtype, false, s->baseM, s->baseK);
    int64_t b_bytes = matmul_block_bytes(c.dtype, false, s->baseN, s->baseK);
    s->stepKa = s->stepKb = (int32_t)min_of(steps_within(needs.panels[0].slot_bytes, a_bytes, ceil_div(k, s->baseK)),
                                            steps_within(needs.panels[1].slot_bytes, b_bytes, ceil_div(k, s->baseK)));
    return matmul_smallest_plan(second, chip);
}

static int64_t shared_l1_bytes(const MatmulPlan *first, const MatmulPlan *second)
{
    MatmulNeeds needs = matmul_needs(&first->tiling, &first->config);
    MatmulNeeds more = matmul_needs(&second->tiling, &second->config);
    matmul_share_needs(&needs, &more);
    return matmul_l1_bytes(&needs);
}

static int64_t t_tile_bytes(const MatmulPlan *first)
{
    const TCubeTiling *t = &first->tiling;
    return round_up(min_of(t->singleCoreM, t->M), 16) * round_up(min_of(t->singleCoreN, t->N), 16) *
           matmul_dtype_bytes(first->config.c.dtype);
}

// A tile of T spans the axis that the second product sums over. The planner is asked to leave half of L1 for it.
static void plan_first_product(aicsim_context *context, Problem *problem, const MatmulChip *chip,
                               MatmulVerdict *verdict)
{
    MatmulPlan *plan = &problem->plan;
    bool over_m = chain_sums_over_m(&problem->chain);
    matmul_settle(over_m ? &plan->tiling.singleCoreM : &plan->tiling.singleCoreN, matmul_side(plan, !over_m).extent);
    MatmulSide summed = matmul_side(plan, !over_m);
    aicsim_require(context, summed.tile >= summed.extent,
                   "this chain sums over %s, so single_core_%s must be all %d of it, not %d", over_m ? "M" : "N",
                   summed.axis, summed.extent, summed.tile);
    aicsim_require(context, plan->config.c.dtype <= MATMUL_FP32,
                   "a chained product needs an out_dtype of fp16, bf16 or fp32");
    aicsim_require(context, plan->config.triangle == MATMUL_FULL && !plan->deal.one_tile_per_core,
                   "a chained product allows no triangle and no used_core_num");
    aicsim_require(context, plan->deal.view_m <= 0 && plan->deal.view_n <= 0, "a chained product allows no view");
    aicsim_require(context, !aicsim_param_bool(context, "partial"), "a chained product is never partial");
    plan->deal.view_m = plan->deal.view_n = 0;
    if (plan->deal.order == MATMUL_GRID) {
        matmul_settle(over_m ? &plan->deal.grid_m : &plan->deal.grid_n, 1);
    }
    MatmulChip half = *chip;
    half.l1_bytes /= 2;
    MatmulPlan request = *plan;
    if (!matmul_plan(plan, &half, verdict)) {
        *plan = request;
        aicsim_require(context, matmul_plan(plan, chip, verdict), "%s", verdict->reason);
    }
}

// Completes the problem's plan as the first product. T stays in L1 if the fixpipe can put it there and it fits.
static ChainLaunch plan_chain(aicsim_context *context, Problem *problem, const MatmulChip *chip, MatmulVerdict *verdict)
{
    MatmulPlan *first = &problem->plan;
    MatmulType c = first->config.c;
    int32_t t_format = problem->chain.t_format;
    set_route(&first->config, THROUGH_GM, t_format);
    plan_first_product(context, problem, chip, verdict);

    MatmulVerdict second_verdict;
    set_route(&first->config, THROUGH_L1, t_format);
    MatmulPlan second = plan_second_product(problem, c, chip);
    bool l1_serves = matmul_dtype_bytes(c.dtype) == 2 && matmul_check_plan(first, chip, &second_verdict) &&
                     matmul_check_plan(&second, chip, &second_verdict) &&
                     shared_l1_bytes(first, &second) + t_tile_bytes(first) <= chip->l1_bytes;
    int route = aicsim_param_choice_or(context, "chain_route", ROUTE_NAMES, l1_serves ? THROUGH_L1 : THROUGH_GM);
    set_route(&first->config, route, t_format);
    second = plan_second_product(problem, c, chip);
    aicsim_require(context, matmul_check_plan(first, chip, verdict), "%s", verdict->reason);
    aicsim_require(context, matmul_check_plan(&second, chip, &second_verdict), "in the second product, %s",
                   second_verdict.reason);

    long long t_bytes = route == THROUGH_L1 ? t_tile_bytes(first) : 0;
    long long operand_bytes = shared_l1_bytes(first, &second);
    aicsim_require(context, operand_bytes + t_bytes <= chip->l1_bytes,
                   "L1: %lld (both products' operands) + %lld (T) = %lld bytes, %lld available", operand_bytes, t_bytes,
                   operand_bytes + t_bytes, (long long)chip->l1_bytes);
    return (ChainLaunch){.tiling = second.tiling,
                         .config = second.config,
                         .x_is_left = problem->chain.side == X_ON_LEFT,
                         .sums_over_m = chain_sums_over_m(&problem->chain),
                         .t_l1_bytes = (int32_t)t_bytes};
}

#endif
