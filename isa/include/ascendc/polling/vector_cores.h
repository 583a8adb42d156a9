// Syncs among vector cores that need no cross-core flag of the kernel's own. On a cube core they do nothing.
#pragma once

#include "ascendc/polling/counts.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"

namespace aicsim
{

AICSIM_CALL uint32_t vector_core_count()
{
    return AscendC::GetBlockNum() * AscendC::GetSubBlockNum();
}

template <bool isAIVOnly>
AICSIM_CALL int32_t *event_count(const AscendC::GlobalTensor<int32_t> &workspace, int32_t block, int32_t event)
{
    int64_t cores = AscendC::GetBlockNum() * (isAIVOnly ? 1 : 2);
    return pointer(workspace) + (cores * event + block) * count_words;
}

// How often this core has called WaitPreBlock and NotifyNextBlock.
__BLOCK_LOCAL__ inline int32_t turns_awaited, turns_passed_on;

} // namespace aicsim

namespace AscendC
{

// An event holds one set, so a second IBSet waits for the IBWait of the first.
template <bool isAIVOnly = true>
AICSIM_CALL void IBSet(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace,
                       int32_t blockIdx, int32_t eventID)
{
    if ASCEND_IS_AIV {
        int32_t *count = aicsim::event_count<isAIVOnly>(gmWorkspace, blockIdx, eventID);
        aicsim::turn_count(count, aicsim::pointer(ubWorkspace), 0, 1);
    }
}

template <bool isAIVOnly = true>
AICSIM_CALL void IBWait(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace,
                        int32_t blockIdx, int32_t eventID)
{
    if ASCEND_IS_AIV {
        int32_t *count = aicsim::event_count<isAIVOnly>(gmWorkspace, blockIdx, eventID);
        aicsim::turn_count(count, aicsim::pointer(ubWorkspace), 1, 0);
    }
}

// Each core counts its calls. It stores its count again if that is lost, since every core may clear the whole
// workspace.
template <bool isAIVOnly = true>
AICSIM_CALL void SyncAll(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace,
                         const int32_t usedCores = 0)
{
    if ASCEND_IS_AIV {
        uint32_t cores = usedCores == 0 ? aicsim::vector_core_count() : usedCores;
        if (cores > aicsim::vector_core_count()) {
            aicsim_stop("range", "used-cores", "give at most the number of vector cores, or 0 for all of them",
                        "SyncAll: usedCores is %d, and the launch has %u vector cores", usedCores,
                        aicsim::vector_core_count());
        }
        if (GetBlockIdx() >= cores) {
            return;
        }
        int32_t *gm = aicsim::pointer(gmWorkspace);
        int32_t *ub = aicsim::pointer(ubWorkspace);
        uint32_t own = GetBlockIdx() * aicsim::count_words;
        int32_t calls = aicsim::lowest_count(gm + own, ub, 1) + 1;
        while (aicsim::lowest_count(gm, ub, cores) < calls) {
            if (ub[own] < calls) {
                aicsim::store_count(gm + own, ub, calls);
            }
        }
    }
}

AICSIM_CALL void InitDetermineComputeWorkspace(GlobalTensor<int32_t> &gmWorkspace, LocalTensor<int32_t> &ubWorkspace)
{
    if ASCEND_IS_AIV {
        aicsim::turns_awaited = aicsim::turns_passed_on = 0;
        aicsim::store_count(aicsim::pointer(gmWorkspace) + GetBlockIdx() * aicsim::count_words,
                            aicsim::pointer(ubWorkspace), 0);
        SyncAll();
    }
}

AICSIM_CALL void WaitPreBlock(GlobalTensor<int32_t> &gmWorkspace, LocalTensor<int32_t> &ubWorkspace)
{
    if (ASCEND_IS_AIC) {
        return;
    }
    // Kernels rely on this in the first block too, which has nobody to wait for.
    asc_sync();
    if (GetBlockIdx() > 0) {
        aicsim::await_counts(aicsim::pointer(gmWorkspace) + (GetBlockIdx() - 1) * aicsim::count_words,
                             aicsim::pointer(ubWorkspace), 1, ++aicsim::turns_awaited);
    }
}

AICSIM_CALL void NotifyNextBlock(GlobalTensor<int32_t> &gmWorkspace, LocalTensor<int32_t> &ubWorkspace)
{
    if ASCEND_IS_AIV {
        aicsim::store_count(aicsim::pointer(gmWorkspace) + GetBlockIdx() * aicsim::count_words,
                            aicsim::pointer(ubWorkspace), ++aicsim::turns_passed_on);
    }
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

// The workspace holds a count for each core that arrives, and behind them one for each that waits. An arrival waits
// until every waiter has passed the one before.
template <PipeMode pipeMode> class GroupBarrier
{
    static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

  public:
    AICSIM_CALL GroupBarrier(uint8_t *groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
        : arrivals((int32_t *)groupWorkspace), waits(arrivals + arriveSizeIn * aicsim::count_words),
          arrive_size(arriveSizeIn), wait_size(waitSizeIn)
    {
    }

    AICSIM_CALL void Arrive(uint32_t arriveIndex)
    {
        if ASCEND_IS_AIV {
            check_index("Arrive", arriveIndex, arrive_size);
            aicsim::await_counts(waits, scratch(), wait_size, arrived);
            aicsim::store_count(arrivals + arriveIndex * aicsim::count_words, scratch(), ++arrived);
        }
    }

    AICSIM_CALL void Wait(uint32_t waitIndex)
    {
        if ASCEND_IS_AIV {
            check_index("Wait", waitIndex, wait_size);
            aicsim::await_counts(arrivals, scratch(), arrive_size, ++waited);
            aicsim::store_count(waits + waitIndex * aicsim::count_words, scratch(), waited);
        }
    }

    AICSIM_CALL uint64_t GetWorkspaceLen()
    {
        return (uint64_t)(arrive_size > wait_size ? arrive_size : wait_size) * workspace_bytes_per_core;
    }

  private:
    static constexpr uint32_t workspace_bytes_per_core = 512, scratch_bytes = 1600, ub_bytes = 192 * 1024;

    static AICSIM_CALL int32_t *scratch()
    {
        return (int32_t *)asc_get_phy_buf_addr(ub_bytes - scratch_bytes);
    }

    static AICSIM_CALL void check_index(const char *call, uint32_t index, uint32_t size)
    {
        if (index >= size) {
            aicsim_stop("range", "group-index", "number the cores of each group from 0",
                        "%s: the index is %u, and its group has %u cores", call, index, size);
        }
    }

    int32_t *arrivals, *waits;
    uint32_t arrive_size, wait_size;
    int32_t arrived = 0, waited = 0;
};

} // namespace AscendC
