// The host step of `matmul`: reads the problem, completes its tiling, and sets up one of the kernel's three entries.
#include "lib/matmul_bound.h"

#include "chain.h"
#include "tensors.h"

static Launch launch_of(const Problem *problem)
{
    return (Launch){problem->plan, bits_of(problem->scale)};
}

static void set_up_product(aicsim_context *context, const Problem *problem)
{
    const MatmulPlan *plan = &problem->plan;
    bool splits = matmul_slice_count(plan) > 1;
    Peaks peaks = {.scale = 1};
    add_operands(context, plan, &peaks);
    if (!splits) {
        add_bias(context, problem, &peaks);
        add_scale(context, problem, &peaks);
        add_signed_scale(context, plan);
    }
    add_output(context, problem, &plan->tiling, &plan->config, &peaks);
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
    Peaks peaks = {0};
    add_operands(context, &problem->plan, &peaks);
    add_bias(context, problem, &peaks);
    add_scale(context, problem, &peaks);
    peaks.x = add_input(context,
                        launch.x_is_left ? matrix_spec("x", launch.config.a, 0, second->M, second->Ka)
                                         : matrix_spec("x", launch.config.b, 0, second->Kb, second->N),
                        1);
    add_output(context, problem, second, &launch.config, &peaks);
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
        set_up_product(context, &problem);
    } else {
        set_up_chain(context, &problem, plan_chain(context, &problem, &chip, &verdict));
    }
    for (int i = 0; i < verdict.warning_count; i++) {
        aicsim_warn(context, "%s", verdict.warnings[i]);
    }
    record_plan(context, problem.plan);
    aicsim_set_lower_bound(context, (double)matmul_lower_bound_cycles(&problem.plan));
    aicsim_set_estimate(context, problem.chain.side == NOT_CHAINED ? matmul_estimate_cycles(&problem.plan, &chip) : 0);
    aicsim_set_block_count(context, problem.plan.tiling.usedCoreNum);
    aicsim_set_reference(context, reference, aicsim_keep(context, &problem, sizeof problem));
    return AICSIM_TILING_OK;
}
