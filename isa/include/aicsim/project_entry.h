// The source that aicsim compiles for an operator project. Like the vendor's build, it declares the tiling structs,
// makes the project's entry a plain function, and calls that from an entry which sets the workspace up.
// sim/project/kernel.c defines the AICSIM_ macros.
#include "kernel_tiling/kernel_tiling.h"

#ifdef AICSIM_TILING_STRUCTS
AICSIM_TILING_STRUCTS
#endif

#pragma push_macro("__global__")
#undef __global__
#define __global__
#include AICSIM_PROJECT_SOURCE
#pragma pop_macro("__global__")

#include "kernel_operator.h"

namespace aicsim
{
template <class Result, class... Parameters> constexpr int parameter_count(Result (*)(Parameters...))
{
    return sizeof...(Parameters);
}
} // namespace aicsim

__global__ AICSIM_PROJECT_KIND void aicsim_project_entry(AICSIM_PROJECT_PARAMETERS, GM_ADDR workspace, GM_ADDR tiling)
{
#ifdef AICSIM_PROJECT_FAULT
    aicsim_stop("tiling", "host-step", NULL, "%s", AICSIM_PROJECT_FAULT);
#else
    static_assert(aicsim::parameter_count(AICSIM_PROJECT_ENTRY) == AICSIM_PROJECT_OPERANDS + 2,
                  "the entry must take the OpDef's inputs and outputs, then the workspace and the tiling data");
    SetSysWorkSpacePtr(workspace);
    AICSIM_PROJECT_ENTRY(AICSIM_PROJECT_ARGUMENTS, AscendC::GetUserWorkspace(workspace), tiling);
    if (aicsim::tested_tiling_key && !aicsim::matched_tiling_key) {
        aicsim_stop("tiling", "key", "add a TILING_KEY_IS branch for it, or change SetTilingKey",
                    "no branch of the kernel takes tiling key %lu", (uint64_t)TILING_KEY_VAR);
    }
#endif
}
