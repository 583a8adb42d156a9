// The vendor's harness for running a kernel on the CPU. Under `aicsim exec` each run is a launch like any other.
#pragma once

#include "acl/acl.h"
#include "kernel_operator.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE };

extern "C" {
void *aicsim_harness_allocate(size_t size);
void aicsim_harness_free(void *pointer);
void aicsim_harness_set_mode(int mode);
void aicsim_harness_set_tiling_key(uint64_t key);
void aicsim_harness_set_launch(uint64_t blocks);
}

namespace AscendC
{

using ::KernelMode;

AICSIM_CALL void *GmAlloc(size_t size)
{
    return aicsim_harness_allocate(size);
}

AICSIM_CALL void GmFree(void *pointer)
{
    aicsim_harness_free(pointer);
}

AICSIM_CALL void SetKernelMode(KernelMode mode)
{
    aicsim_harness_set_mode(static_cast<int>(mode));
}

} // namespace AscendC

#define ICPU_SET_TILING_KEY(key) aicsim_harness_set_tiling_key(key)
#define ICPU_RUN_KF(kernel, blocks, ...) (aicsim_harness_set_launch(blocks), (kernel)(__VA_ARGS__))
