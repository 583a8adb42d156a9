#include "aicsim/tiling.h"
#include "lib/matmul_planner.h"

static void reference(aicsim_context *context, const void *state)
{
    const TCubeTiling *t = state;
    const double *a = aicsim_tensor_values(context, aicsim_find_tensor(context, "a"));
    const double *b = aicsim_tensor_values(context, aicsim_find_tensor(context, "b"));
    double *c = aicsim_expected_values(context, aicsim_find_tensor(context, "c"));
    for (int i = 0; i < t->M * t->N; i++) {
        double sum = 0;
        for (int l = 0; l < t->Ka; l++) {
            sum += a[i / t->N * t->Ka + l] * b[l * t->N + i % t->N];
        }
        c[i] = sum > 0 ? sum : 0.1 * sum;
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int m = aicsim_param_int(context, "m", 1, 16384), k = aicsim_param_int(context, "k", 1, 16384);
    int n = aicsim_param_int(context, "n", 8, 16384);
    aicsim_require(context, n % 8 == 0, "n = %d must be a multiple of 8", n);

    MatmulConfig config = {.c.dtype = MATMUL_FP32, .schedule = MATMUL_MDL};
    MatmulPlan plan = matmul_request(&config, m, n, k);
    plan.tiling.baseM = plan.tiling.baseN = 128; // two blocks of C must fit in UB
    plan.tiling.iterateOrder = 1;
    MatmulChip chip = matmul_chip(aicsim_context_platform(context));
    MatmulVerdict verdict;
    if (!matmul_plan_one_tile_per_core(&plan, &chip, aicsim_param_int(context, "cores", 1, chip.cores), &verdict)) {
        return aicsim_refuse(context, "%s", verdict.reason);
    }

    aicsim_add_tensor(context, &(aicsim_tensor_spec){"a", AICSIM_FP16, AICSIM_SHAPE(m, k), .random = {-1, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"b", AICSIM_FP16, AICSIM_SHAPE(k, n), .random = {-1, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"c", AICSIM_FP32, AICSIM_SHAPE(m, n), .output = true});
    aicsim_add_int(context, "sync_address", 0);
    aicsim_add_workspace(context, plan.tiling.usedCoreNum * 128 * 128 * sizeof(float));
    aicsim_set_tiling_data(context, &plan, sizeof plan);
    aicsim_set_block_count(context, plan.tiling.usedCoreNum);
    aicsim_set_reference(context, reference, aicsim_keep(context, &plan.tiling, sizeof plan.tiling));
    return AICSIM_TILING_OK;
}
