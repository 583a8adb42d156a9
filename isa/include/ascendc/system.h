// The kernel's type, and what a core knows of itself and of its workspace.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/tiling_data.h"

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
};

namespace aicsim
{
AICSIM_INLINE void aicsim_state_type(KernelMetaType type, bool is_default)
{
    bool has_cube = type != KERNEL_TYPE_AIV_ONLY && type != KERNEL_TYPE_MIX_AIV_1_0;
    bool has_vector = type != KERNEL_TYPE_AIC_ONLY && type != KERNEL_TYPE_MIX_AIC_1_0;
    bool is_mixed = type != KERNEL_TYPE_AIV_ONLY && type != KERNEL_TYPE_AIC_ONLY;
    aicsim_state_kind(has_cube, type == KERNEL_TYPE_MIX_AIC_1_2 ? 2 : has_vector, is_mixed, is_default);
}
} // namespace aicsim

// They state the kind of any entry that reaches them and has no such word.
#define KERNEL_TASK_TYPE_DEFAULT(type) ::aicsim::aicsim_state_type(type, true)
#if defined __CCE_KT_TEST__ && !defined AICSIM_TILING_KEY && !defined TILING_KEY
#define KERNEL_TASK_TYPE(key, type) static_assert(false, "KERNEL_TASK_TYPE needs a constant key: give -DTILING_KEY=N")
#elif defined TILING_KEY_VAR
#define KERNEL_TASK_TYPE(key, type) ((key) == (TILING_KEY_VAR) ? ::aicsim::aicsim_state_type(type, false) : (void)0)
#endif

namespace aicsim
{
__BLOCK_LOCAL__ inline GM_ADDR system_workspace;
}

AICSIM_CALL GM_ADDR GetSysWorkSpacePtr()
{
    return aicsim::system_workspace;
}

AICSIM_CALL void SetSysWorkSpacePtr(GM_ADDR workspace)
{
    aicsim::system_workspace = workspace;
}

namespace AscendC
{

using ::GetSysWorkSpacePtr, ::SetSysWorkSpacePtr;

AICSIM_CALL void SetSysWorkspaceForce(GM_ADDR workspace)
{
    SetSysWorkSpacePtr(workspace);
}

// The first call wins.
AICSIM_CALL void SetSysWorkspace(GM_ADDR workspace)
{
    if (!GetSysWorkSpacePtr()) {
        SetSysWorkSpacePtr(workspace);
    }
}

// A card looks only at the system workspace, which the vendor's wrapper of the entry sets to the workspace argument.
AICSIM_CALL GM_ADDR GetUserWorkspace(GM_ADDR workspace)
{
    SetSysWorkspace(workspace);
    return GetSysWorkSpacePtr() + RESERVED_WORKSPACE;
}

AICSIM_CALL int64_t GetSubBlockIdx()
{
    return asc_get_sub_block_id();
}

AICSIM_CALL int64_t GetSubBlockNum()
{
    return asc_get_sub_block_num();
}

AICSIM_CALL int64_t GetTaskRatio()
{
    return GetSubBlockNum();
}

AICSIM_CALL int64_t GetTaskRation()
{
    return GetTaskRatio();
}

// Unlike asc_get_block_idx, it tells the two vector cores of a block apart.
AICSIM_CALL int64_t GetBlockIdx()
{
    return asc_get_block_idx() * GetSubBlockNum() + GetSubBlockIdx();
}

AICSIM_CALL int64_t GetBlockNum()
{
    return asc_get_block_num();
}

AICSIM_CALL constexpr int16_t GetDataBlockSizeInBytes()
{
    return ONE_BLK_SIZE;
}

AICSIM_CALL int64_t GetSystemCycle()
{
    return asc_get_system_cycle();
}

AICSIM_CALL int64_t GetProgramCounter()
{
    return asc_get_program_counter();
}

AICSIM_CALL void GetArchVersion(uint32_t &coreVersion)
{
    asc_get_arch_ver(coreVersion);
}

AICSIM_CALL void InitSocState()
{
    asc_init();
    if ASCEND_IS_AIC {
        asc_set_atomic_none();
        asc_set_l13d_size(0);
        asc_set_l13d_padding(uint64_t{0});
    }
}

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto funPtr, class... Args> AICSIM_CALL void Async(Args... args)
{
    if ((engine == EngineType::AIC) == ASCEND_IS_AIC) {
        funPtr(args...);
    }
}

} // namespace AscendC

namespace aicsim
{
// What the vendor's wrapper of an entry does with the workspace argument. The token pass adds the call.
template <class Pointer> AICSIM_CALL void split_workspace(const Pointer &workspace)
{
    static_assert(__is_pointer(Pointer), "HAVE_WORKSPACE takes an entry's last parameter for the workspace, or with "
                                         "HAVE_TILING the one before it, and that is no pointer");
    const_cast<Pointer &>(workspace) = (Pointer)AscendC::GetUserWorkspace((GM_ADDR)workspace);
}
} // namespace aicsim
