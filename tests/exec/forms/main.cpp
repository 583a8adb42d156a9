// Launches the kernels of scale.cpp through their generated header, or through the CPU harness.
#include "scale.h"
#include "tiling/platform/platform_ascendc.h"

#include <cstdio>
#include <cstdlib>

constexpr uint32_t BLOCKS = 2, COUNT = 128, BYTES = COUNT * sizeof(float), SYSTEM_BYTES = 16 << 20;

#ifdef __CCE_KT_TEST__
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void scale(GM_ADDR x, float factor, GM_ADDR workspace, ScaleTiling tiling);

int main(int, char **argv)
{
    auto *x = (uint8_t *)AscendC::GmAlloc(BYTES);
    auto *workspace = (uint8_t *)AscendC::GmAlloc(SYSTEM_BYTES + BYTES);
    for (uint32_t i = 0; i < COUNT; i++) {
        ((float *)x)[i] = i;
    }
    AscendC::SetKernelMode(KernelMode::AIV_MODE);
    for (uint64_t key : {0, 7}) {
        ICPU_SET_TILING_KEY(key);
        ICPU_RUN_KF(scale, BLOCKS, x, 3, workspace, ScaleTiling{(uint32_t)atoi(argv[1])}); // @harness
        printf("%g ", ((float *)(workspace + SYSTEM_BYTES))[COUNT - 1]);
    }
    AscendC::GmFree(x);
    AscendC::GmFree(workspace);
}

#else
#include "aclrtlaunch_scale.h"
#include "runtime/rt_ffts.h"

void launch_find_workspaces(void *workspace, void *found);

int main()
{
    float values[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        values[i] = i;
    }
    uint8_t *x, *workspace;
    aclrtSetDevice(0);
    aclrtMalloc((void **)&x, BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void **)&workspace, SYSTEM_BYTES + BYTES, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, BYTES, values, BYTES, ACL_MEMCPY_HOST_TO_DEVICE);
    ScaleTiling tiling = {COUNT / BLOCKS};
    uint32_t status = ACLRT_LAUNCH_KERNEL(scale)(BLOCKS, nullptr, x, 3, workspace, &tiling); // @launcher
    launch_find_workspaces(workspace, x);
    aclrtSynchronizeDevice();

    uint8_t *found[2];
    aclrtMemcpy(values, BYTES, workspace + SYSTEM_BYTES, BYTES, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtMemcpy(found, sizeof found, x, sizeof found, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("status %u, %g, workspaces at %td and %td\n", status, values[COUNT - 1], found[0] - workspace,
           found[1] - workspace);

    uint64_t address = 0;
    uint32_t size = 0;
    void *same = nullptr;
    rtGetC2cCtrlAddr(&address, &size);
    aclrtGetHardwareSyncAddr(&same);
    printf("%u vector cores, %s\n", platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv(),
           address && address == (uint64_t)same ? "one sync address" : "no sync address");
}
#endif
