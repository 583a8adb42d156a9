#include "aicsim/tiling.h"
#include "lib/matmul_planner.h"

enum { SIDE = 64, SYSTEM_WORKSPACE_BYTES = 16 << 20 };

uint32_t aicsim_host_step(aicsim_context *context)
{
    MatmulChip chip = matmul_chip(aicsim_context_platform(context));
    MatmulPlan plan = matmul_request(&(MatmulConfig){.c.dtype = MATMUL_FP32}, SIDE, SIDE, SIDE);
    TCubeTiling *tiling = &plan.tiling;
    tiling->singleCoreM = tiling->singleCoreN = tiling->singleCoreK = tiling->baseM = tiling->baseN = SIDE;
    tiling->usedCoreNum = 1;
    MatmulVerdict verdict;
    aicsim_require(context, matmul_plan(&plan, &chip, &verdict), "%s", verdict.reason);

    aicsim_add_workspace(context, SYSTEM_WORKSPACE_BYTES + sizeof(float[4][SIDE][SIDE]));
    aicsim_set_tiling_data(context, tiling, sizeof *tiling);
    return AICSIM_TILING_OK;
}
