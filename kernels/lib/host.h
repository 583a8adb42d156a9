// What the bundled host steps share.
#ifndef AICSIM_LIB_HOST_H
#define AICSIM_LIB_HOST_H

#include "aicsim/platform.h"
#include "lib/integers.h"

// The platform query keeps 256 bytes of UB and L1 back for the vendor's runtime. A kernel in the C API has them all.
static inline int64_t physical_memory_bytes(const aicsim_platform *platform, aicsim_core_mem_type memory)
{
    bool kept_back = aicsim_get_soc_version(platform) == AICSIM_SOC_ASCEND910B &&
                     (memory == AICSIM_MEM_UB || memory == AICSIM_MEM_L1);
    return (int64_t)aicsim_get_core_mem_size(platform, memory) + (kept_back ? 256 : 0);
}

#endif
