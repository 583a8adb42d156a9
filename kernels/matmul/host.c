// The host step of `matmul`: reads the problem, completes its tiling, and sets up one of the kernel's three entries.
#include "lib/matmul_bound.h"

#include "chain.h"
#include "tensors.h"

static Launch launch_of(const Problem *problem)
{
    return (Launch){problem->plan, bits_of(problem->scale), problem->out_dtype};
}

// Less work takes less time, so such a tiling would win every sweep. The vendor's own triangle tests have some.
static void check_coverage(aicsim_context *context, const MatmulPlan *plan)
{
    const TCubeTiling *t = &plan->tiling;
    int32_t triangle = plan->config.triangle;
    long long tiles = ceil_div(t->M, t->singleCoreM) * ceil_div(t->N, t->singleCoreN);
    bool lacks_tiles = plan->deal.one_tile_per_core && tiles > t->usedCoreNum;
    bool lacks_diagonal = false;
    for (int32_t i = 0; i < min_of(t->M, t->N); i += 16) {
        lacks_diagonal |= matmul_skips_block(triangle, i / t->baseM, i / t->baseN);
    }
    if (aicsim_param_bool(context, "partial") || !(lacks_tiles || lacks_diagonal)) {
        return;
    }
    aicsim_require(context, triangle != MATMUL_FULL,
                   "used_core_num = %d computes only %d of the %lld tiles of C: make the tiles larger, or set cores "
                   "instead to deal out every tile (partial=true runs it as it is)",
                   t->usedCoreNum, t->usedCoreNum, tiles);
    aicsim_set_partial(context,
                       "this tiling leaves out part of the triangle of C (partial=true ranks it all the same)");
}

static void set_up_product(aicsim_context *context, const Problem *problem)
{
    const MatmulPlan *plan = &problem->plan;
    bool splits = matmul_slice_count(plan) > 1;
    add_operands(context, plan);
    if (!splits) {
        add_bias(context, problem);
        add_scale(context, problem);
        add_signed_scale(context, plan);
    }
    add_output(context, problem, &plan->tiling, &plan->config);
    if (splits) {
        aicsim_add_int(context, "sync_address", 0);
        aicsim_add_workspace(context, (uint64_t)matmul_slice_count(plan) * plan->tiling.M * plan->tiling.N *
                                          MATMUL_ACCUMULATOR_BYTES);
    }
    aicsim_set_entry(context, splits ? "matmul_split_k" : "matmul");
    Launch launch = launch_of(problem);
    aicsim_set_tiling_data(context, &launch, sizeof launch);
}

static void set_up_chain(aicsim_context *context, const Problem *problem, ChainLaunch launch)
{
    const TCubeTiling *first = &problem->plan.tiling, *second = &launch.tiling;
    add_operands(context, &problem->plan);
    add_bias(context, problem);
    add_scale(context, problem);
    add_input(context,
              launch.x_is_left ? matrix_spec("x", launch.config.a, 0, second->M, second->Ka)
                               : matrix_spec("x", launch.config.b, 0, second->Kb, second->N),
              1);
    add_output(context, problem, second, &launch.config);
    uint64_t t_bytes = first->M * round_up(first->N, 16) * matmul_dtype_bytes(launch.config.c.dtype);
    aicsim_add_workspace(context, launch.t_l1_bytes > 0 ? 0 : t_bytes);
    aicsim_set_entry(context, "matmul_chain");
    launch.first = launch_of(problem);
    aicsim_set_tiling_data(context, &launch, sizeof launch);
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    MatmulChip chip = matmul_chip(aicsim_context_platform(context));
    MatmulVerdict verdict;
    Problem problem = read_problem(context);
    if (problem.chain.side == NOT_CHAINED) {
        aicsim_require(context, matmul_plan(&problem.plan, &chip, &verdict), "%s", verdict.reason);
        if (matmul_slice_count(&problem.plan) == 1) { // K is too short to split, so the cube writes C itself
            problem.plan.config.c.dtype = problem.out_dtype;
        }
        check_coverage(context, &problem.plan);
        set_up_product(context, &problem);
    } else {
        set_up_chain(context, &problem, plan_chain(context, &problem, &chip, &verdict));
    }
    for (int i = 0; i < verdict.warning_count; i++) {
        aicsim_warn(context, "%s", verdict.warnings[i]);
    }
    record_plan(context, problem.plan);
    aicsim_set_cube_tiling(context, &problem.plan.tiling, sizeof problem.plan.tiling);
    aicsim_set_lower_bound(context, matmul_bound_cycles(&problem.plan, &chip.rates));
    aicsim_set_estimate(context, problem.chain.side == NOT_CHAINED ? matmul_estimate_cycles(&problem.plan, &chip) : 0);
    aicsim_set_block_count(context, problem.plan.tiling.usedCoreNum);
    set_reference(context, &problem);
    return AICSIM_TILING_OK;
}
