// Flags and barriers within a core, and flags between cores. A call for a pipe that this core lacks does nothing.
#pragma once

#include "aicsim/events.h"
#include "ascendc/base.h"

namespace AscendC
{

using TEventID = int8_t;
constexpr TEventID INVALID_TEVENTID = -1;

enum class HardEvent : uint8_t {
    MTE2_MTE1 = AICSIM_EVENT(PIPE_MTE2, PIPE_MTE1),
    MTE1_MTE2 = AICSIM_EVENT(PIPE_MTE1, PIPE_MTE2),
    MTE1_M = AICSIM_EVENT(PIPE_MTE1, PIPE_M),
    M_MTE1 = AICSIM_EVENT(PIPE_M, PIPE_MTE1),
    MTE2_V = AICSIM_EVENT(PIPE_MTE2, PIPE_V),
    V_MTE2 = AICSIM_EVENT(PIPE_V, PIPE_MTE2),
    MTE3_V = AICSIM_EVENT(PIPE_MTE3, PIPE_V),
    V_MTE3 = AICSIM_EVENT(PIPE_V, PIPE_MTE3),
    M_V = AICSIM_EVENT(PIPE_M, PIPE_V),
    V_M = AICSIM_EVENT(PIPE_V, PIPE_M),
    V_V = AICSIM_EVENT(PIPE_V, PIPE_V),
    MTE3_MTE1 = AICSIM_EVENT(PIPE_MTE3, PIPE_MTE1),
    MTE1_MTE3 = AICSIM_EVENT(PIPE_MTE1, PIPE_MTE3),
    MTE1_V = AICSIM_EVENT(PIPE_MTE1, PIPE_V),
    V_MTE1 = AICSIM_EVENT(PIPE_V, PIPE_MTE1),
    MTE2_M = AICSIM_EVENT(PIPE_MTE2, PIPE_M),
    M_MTE2 = AICSIM_EVENT(PIPE_M, PIPE_MTE2),
    M_FIX = AICSIM_EVENT(PIPE_M, PIPE_FIX),
    FIX_M = AICSIM_EVENT(PIPE_FIX, PIPE_M),
    MTE3_MTE2 = AICSIM_EVENT(PIPE_MTE3, PIPE_MTE2),
    MTE2_MTE3 = AICSIM_EVENT(PIPE_MTE2, PIPE_MTE3),
    S_V = AICSIM_EVENT(PIPE_S, PIPE_V),
    V_S = AICSIM_EVENT(PIPE_V, PIPE_S),
    S_MTE2 = AICSIM_EVENT(PIPE_S, PIPE_MTE2),
    MTE2_S = AICSIM_EVENT(PIPE_MTE2, PIPE_S),
    S_MTE3 = AICSIM_EVENT(PIPE_S, PIPE_MTE3),
    MTE3_S = AICSIM_EVENT(PIPE_MTE3, PIPE_S),
    MTE2_FIX = AICSIM_EVENT(PIPE_MTE2, PIPE_FIX),
    FIX_MTE2 = AICSIM_EVENT(PIPE_FIX, PIPE_MTE2),
    FIX_S = AICSIM_EVENT(PIPE_FIX, PIPE_S),
    M_S = AICSIM_EVENT(PIPE_M, PIPE_S),
    FIX_MTE3 = AICSIM_EVENT(PIPE_FIX, PIPE_MTE3),
    MTE1_FIX = AICSIM_EVENT(PIPE_MTE1, PIPE_FIX),
    FIX_MTE1 = AICSIM_EVENT(PIPE_FIX, PIPE_MTE1),
    FIX_FIX = AICSIM_EVENT(PIPE_FIX, PIPE_FIX),
    MAX,
};

enum class MemDsbT { ALL, DDR, UB, SEQ };

} // namespace AscendC

namespace aicsim
{

// The ids of the core's TPipe, while there is one.
__BLOCK_LOCAL__ inline aicsim_event_pool *event_ids;

AICSIM_CALL constexpr pipe_t setter_of(AscendC::HardEvent event)
{
    return (pipe_t)((int)event >> 4);
}

AICSIM_CALL constexpr pipe_t waiter_of(AscendC::HardEvent event)
{
    return (pipe_t)((int)event & 15);
}

AICSIM_CALL bool core_has(pipe_t pipe)
{
    constexpr unsigned pipes = ASCEND_IS_AIC ? unsigned{AICSIM_CUBE_CORE_PIPES} : unsigned{AICSIM_VECTOR_CORE_PIPES};
    return pipes >> pipe & 1;
}

AICSIM_CALL bool core_has(AscendC::HardEvent event)
{
    return core_has(setter_of(event)) && core_has(waiter_of(event));
}

} // namespace aicsim

namespace AscendC
{

template <pipe_t pipe> AICSIM_CALL void PipeBarrier()
{
    if (aicsim::core_has(pipe)) {
        asc_sync_pipe(pipe);
    }
}

// From a pipe to itself, the set is a barrier and the wait is nothing.
template <HardEvent event> AICSIM_CALL void SetFlag(int32_t eventID)
{
    if constexpr (aicsim::setter_of(event) == aicsim::waiter_of(event)) {
        PipeBarrier<aicsim::setter_of(event)>();
    } else if (aicsim::core_has(event)) {
        asc_sync_notify(aicsim::setter_of(event), aicsim::waiter_of(event), eventID);
    }
}

template <HardEvent event> AICSIM_CALL void WaitFlag(int32_t eventID)
{
    if (aicsim::setter_of(event) != aicsim::waiter_of(event) && aicsim::core_has(event)) {
        asc_sync_wait(aicsim::setter_of(event), aicsim::waiter_of(event), eventID);
    }
}

template <pipe_t src, pipe_t dst> class TQueSync
{
  public:
    AICSIM_CALL void SetFlag(TEventID id)
    {
        AscendC::SetFlag<(HardEvent)AICSIM_EVENT(src, dst)>(id);
    }

    AICSIM_CALL void WaitFlag(TEventID id)
    {
        AscendC::WaitFlag<(HardEvent)AICSIM_EVENT(src, dst)>(id);
    }
};

template <MemDsbT scope> AICSIM_CALL void DataSyncBarrier()
{
    if (scope != MemDsbT::UB || ASCEND_IS_AIV) {
        asc_sync_data_barrier((mem_dsb_t)scope);
    }
}

template <uint8_t modeId, pipe_t pipe> AICSIM_CALL void CrossCoreSetFlag(uint16_t flagId)
{
    static_assert(modeId <= 2, "CrossCoreSetFlag has modes 0, 1 and 2 on arch 2201");
    if constexpr (modeId == 0) {
        asc_sync_inter_arrive(pipe, flagId);
    } else if constexpr (modeId == 1) {
        asc_sync_subblock_arrive(pipe, flagId);
    } else {
        asc_sync_block_arrive(pipe, flagId);
    }
}

// The card ignores the mode and the pipe of a wait.
template <uint8_t modeId = 0, pipe_t pipe = PIPE_S> AICSIM_CALL void CrossCoreWaitFlag(uint16_t flagId)
{
    asc_sync_inter_wait(PIPE_S, flagId);
}

template <pipe_t pipe> AICSIM_CALL void NotifyEvent(uint16_t flagId)
{
    CrossCoreSetFlag<2, pipe>(flagId);
}

AICSIM_CALL void WaitEvent(uint16_t flagId)
{
    CrossCoreWaitFlag(flagId);
}

AICSIM_CALL void SetSyncBaseAddr(uint64_t config)
{
    asc_set_ffts_base_addr(config);
}

// The cross-core flags that SyncAll uses, and a kernel with SyncAll must leave alone.
constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;

template <bool isAIVOnly = true> AICSIM_CALL void SyncAll()
{
    asc_sync();
    if (isAIVOnly) {
        asc_sync_inter_arrive(PIPE_MTE3, SYNC_AIV_ONLY_ALL);
        asc_sync_inter_wait(PIPE_S, SYNC_AIV_ONLY_ALL);
    } else if (ASCEND_IS_AIV) {
        asc_sync_block_arrive(PIPE_MTE3, SYNC_AIV_FLAG);
        asc_sync_block_wait(PIPE_S, SYNC_AIC_AIV_FLAG);
    } else {
        asc_sync_block_wait(PIPE_S, SYNC_AIV_FLAG);
        asc_sync_inter_arrive(PIPE_FIX, SYNC_AIC_FLAG);
        asc_sync_inter_wait(PIPE_S, SYNC_AIC_FLAG);
        asc_sync_block_arrive(PIPE_MTE3, SYNC_AIC_AIV_FLAG);
    }
}

// These let the kernels of a SuperKernel overlap. A kernel that is launched alone has no neighbour.
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
AICSIM_CALL void SetNextTaskStart()
{
}

template <bool FORCE = false> AICSIM_CALL void WaitPreTaskEnd()
{
}

} // namespace AscendC

namespace aicsim
{

// For a call's own use: what the second pipe is given from now on starts after all that the first has been given.
template <AscendC::HardEvent event> AICSIM_CALL void order()
{
    constexpr uint32_t id_without_tpipe = 6; // which the vendor keeps for its own calls
    uint32_t id = event_ids ? aicsim_pool_free_id(event_ids, (aicsim_event)event) : id_without_tpipe;
    AscendC::SetFlag<event>(id);
    AscendC::WaitFlag<event>(id);
}

} // namespace aicsim
