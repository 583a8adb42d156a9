// The kernel's type, and what a core knows of itself.
#pragma once

#include "ascendc/base.h"

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
};

// The token pass reads it in the body of an entry.
AICSIM_INLINE void KERNEL_TASK_TYPE_DEFAULT(KernelMetaType)
{
}

namespace AscendC
{

template <class... T> AICSIM_INLINE void printf(const char *format, T... values)
{
    ::printf(format, aicsim_printable(values)...);
}

template <class... T> AICSIM_INLINE void PRINTF(const char *format, T... values)
{
    AscendC::printf(format, values...);
}

AICSIM_INLINE int64_t GetSubBlockIdx()
{
    return asc_get_sub_block_id();
}

AICSIM_INLINE int64_t GetSubBlockNum()
{
    return asc_get_sub_block_num();
}

// Unlike asc_get_block_idx, it tells the two vector cores of a block apart.
AICSIM_INLINE int64_t GetBlockIdx()
{
    return asc_get_block_idx() * GetSubBlockNum() + GetSubBlockIdx();
}

AICSIM_INLINE int64_t GetBlockNum()
{
    return asc_get_block_num();
}

AICSIM_INLINE float ToFloat(bfloat16_t value)
{
    return value;
}

AICSIM_INLINE bfloat16_t ToBfloat16(float value)
{
    return value;
}

} // namespace AscendC
