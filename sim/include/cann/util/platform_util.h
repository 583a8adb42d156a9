// Platform queries of the vendor's operator repositories, which take any context that has a platform.
#pragma once

#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base
{

template <class Context> uint32_t GetAivCoreNum(Context *context)
{
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}
template <class Context> uint32_t GetAicCoreNum(Context *context)
{
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
}
template <class Context> uint32_t GetVRegSize(Context *context)
{
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetVecRegLen();
}
template <class Context> uint32_t GetWorkspaceSize(Context *context)
{
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
}
template <class Context> uint32_t GetUbSize(Context *context)
{
    return aicsim_get_core_mem_size(context->GetPlatformInfo()->Platform(), AICSIM_MEM_UB);
}
template <class Context> uint32_t GetUbBlockSize(Context *)
{
    return 32;
}

} // namespace Ops::Base
