// A kernel in a file of its own, as the vendor's build takes it. It is built with HAVE_WORKSPACE and HAVE_TILING.
#include "scale.h"
#include "kernel_operator.h"

using namespace AscendC;

__aicore__ void scale_tile(GM_ADDR x, GM_ADDR y, float factor, uint32_t count);

extern "C" __global__ __aicore__ void scale(GM_ADDR x, float factor, GM_ADDR workspace, ScaleTiling tiling)
{
#ifdef ASCENDC_CPU_DEBUG
    if (TILING_KEY_IS(7)) {
        factor = -factor;
    }
#endif
    scale_tile(x, workspace, factor, tiling.count);
}

__global__ __aicore__ void find_workspaces(__kfc_workspace__ GM_ADDR workspace, __gm__ uint64_t *found, int /*spare*/)
{
    found[0] = (uint64_t)GetSysWorkSpacePtr();
    found[1] = (uint64_t)workspace;
}

#ifndef ASCENDC_CPU_DEBUG
void launch_find_workspaces(void *workspace, void *found)
{
    find_workspaces<<<1, nullptr, nullptr>>>((uint8_t *)workspace, (uint64_t *)found, 0);
}
#endif
