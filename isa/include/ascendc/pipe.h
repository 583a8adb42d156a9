// TPipe, which gives out the on-chip memories and the event ids.
#pragma once

#include "ascendc/pool.h"
#include "ascendc/std/tuple.h"
#include "ascendc/system.h"

namespace AscendC
{
class TPipe;
struct DataCopyParams;
} // namespace AscendC

namespace aicsim
{
__BLOCK_LOCAL__ inline AscendC::TPipe *current_pipe;
}

namespace AscendC
{

class TPipe
{
  public:
    aicsim_pipe pipe_;

    TPipe()
    {
        InitSocState();
        Init();
    }

    TPipe(const TPipe &) = delete;

    ~TPipe()
    {
        if (is_open_) {
            Destroy();
        }
        if (aicsim::current_pipe == this) {
            aicsim::current_pipe = nullptr;
            aicsim::event_ids = nullptr;
        }
    }

    void Init()
    {
        if (is_open_) {
            release_flags();
        }
        aicsim_pipe_init(&pipe_);
        aicsim::current_pipe = this;
        aicsim::event_ids = &pipe_.ids;
        is_open_ = true;
        for (int i = 0; i < MATMUL_FLAGS; i++) {
            SetFlag<HardEvent::M_MTE1>(AllocEventID<HardEvent::M_MTE1>());
        }
    }

    void DestroyWithoutPipeAll()
    {
        if (is_open_) {
            release_flags();
        }
        is_open_ = false;
    }

    void Destroy()
    {
        DestroyWithoutPipeAll();
        asc_sync();
    }

    void Reset()
    {
        aicsim_slots_settle(&pipe_.ids, pipe_.slots, pipe_.slot_count);
        InitSocState();
        aicsim_pipe_init(&pipe_);
        for (int i = 0; is_open_ && i < MATMUL_FLAGS; i++) {
            AllocEventID<HardEvent::M_MTE1>();
        }
    }

    template <class T> AICSIM_CALL bool InitBuffer(T &que, uint8_t num, uint32_t len)
    {
        len = AlignUp(len, ONE_BLK_SIZE);
        uint32_t address = 0;
        if constexpr (ASCEND_IS_AIV && T::position == TPosition::TSCM) {
            address = take_end_of_l1((uint64_t)num * len, T::is_for_whole_block);
        } else {
            address = aicsim_pipe_take_bytes(&pipe_, aicsim::memory_at(T::position), (uint64_t)num * len);
        }
        aicsim::give_slots(que, aicsim_pipe_take_slots(&pipe_, num), num, address, len);
        return true;
    }

    template <TPosition pos> AICSIM_CALL bool InitBuffer(TBuf<pos> &buf, uint32_t len)
    {
        return InitBuffer(buf, 1, len);
    }

    // A slot for each tuple of an address and a size in bytes.
    template <class T, class U, class V, class... Addrs>
    AICSIM_CALL bool InitBuffer(T &que, const Std::tuple<U, V> &addr0, const Addrs &...addrs)
    {
        constexpr uint32_t count = 1 + sizeof...(addrs);
        const uint32_t addresses[] = {(uint32_t)Std::get<0>(addr0), (uint32_t)Std::get<0>(addrs)...};
        const uint32_t sizes_bytes[] = {(uint32_t)Std::get<1>(addr0), (uint32_t)Std::get<1>(addrs)...};
        aicsim_slot *slots = aicsim_pipe_take_slots(&pipe_, count);
        que.InitStartBufHandle((TBufHandle)slots, count, sizes_bytes[0]);
        for (uint32_t i = 0; i < count; i++) {
            que.InitBufHandle(this, i, (TBufHandle)&slots[i], addresses[i], sizes_bytes[i]);
        }
        return true;
    }

    template <class T> AICSIM_CALL bool InitBufPool(T &bufPool, uint32_t len)
    {
        len = AlignUp(len, ONE_BLK_SIZE);
        bufPool.pool_.lie_at(aicsim_pipe_take_bytes(&pipe_, aicsim::memory_at(T::poolPos), len), len);
        return true;
    }

    template <class T, class U> AICSIM_CALL bool InitBufPool(T &bufPool, uint32_t len, U &shareBuf)
    {
        static_assert(GetPhyType(T::poolPos) == GetPhyType(U::poolPos), "pools that share bytes lie in one memory");
        bufPool.pool_.share(shareBuf.pool_, len);
        return true;
    }

    template <HardEvent evt> AICSIM_CALL TEventID AllocEventID()
    {
        return aicsim_pool_take_id(&pipe_.ids, (aicsim_event)evt);
    }

    template <HardEvent evt> AICSIM_CALL void ReleaseEventID(TEventID id)
    {
        aicsim_pool_return_id(&pipe_.ids, (aicsim_event)evt, id);
    }

    AICSIM_CALL TEventID FetchEventID(HardEvent evt)
    {
        return aicsim_pool_free_id(&pipe_.ids, (aicsim_event)evt);
    }

    template <HardEvent evt> AICSIM_CALL TEventID FetchEventID()
    {
        return FetchEventID(evt);
    }

    // Room in GM for what does not fit in UB. ascendc/spill.h has the calls that use it.
    template <class T> AICSIM_CALL void InitSpmBuffer(const GlobalTensor<T> &workspace, int32_t bufferSize)
    {
        spill_ = aicsim::pointer_as<uint8_t>(workspace);
        spill_bytes_ = bufferSize;
    }

    template <class T>
    void WriteSpmBuffer(const LocalTensor<T> &writeBuffer, const DataCopyParams &copyParams, int32_t writeOffset = 0);
    template <class T>
    void WriteSpmBuffer(const LocalTensor<T> &writeBuffer, int32_t writeSize, int32_t writeOffset = 0);
    template <class T>
    void ReadSpmBuffer(const LocalTensor<T> &readBuffer, const DataCopyParams &copyParams, int32_t readOffset = 0);
    template <class T> void ReadSpmBuffer(const LocalTensor<T> &readBuffer, int32_t readSize, int32_t readOffset = 0);

  private:
    // On a cube core the first ids from M to MTE1 are taken, and their flags set, for as long as the TPipe lasts.
    static constexpr int MATMUL_FLAGS = 3;

    bool is_open_ = false;
    uint8_t *spill_ = nullptr;
    int32_t spill_bytes_ = 0;

    template <class T> GlobalTensor<T> spill_at(int32_t offset, const DataCopyParams &copy, uint32_t gap_blocks) const;

    // The Matmul objects have the start of L1. Each vector core gets a part of its own, unless they are to share one.
    uint32_t take_end_of_l1(uint64_t size_bytes, bool is_shared)
    {
        uint64_t all_bytes = size_bytes * (is_shared ? 1 : GetSubBlockNum());
        uint64_t taken_bytes = aicsim_pipe_take_bytes(&pipe_, AICSIM_L1, all_bytes) + all_bytes;
        if (taken_bytes > TOTAL_L1_SIZE) {
            aicsim_stop("capacity", "tscm", NULL,
                        "the TSCM buffers of a block's vector cores need %lu bytes, and L1 has %u", taken_bytes,
                        TOTAL_L1_SIZE);
        }
        return TOTAL_L1_SIZE - taken_bytes + (is_shared ? 0 : GetSubBlockIdx() * size_bytes);
    }

    void release_flags()
    {
        aicsim_slots_settle(&pipe_.ids, pipe_.slots, pipe_.slot_count);
        for (int id = 0; id < MATMUL_FLAGS; id++) {
            WaitFlag<HardEvent::M_MTE1>(id);
            ReleaseEventID<HardEvent::M_MTE1>(id);
        }
    }
};

} // namespace AscendC

AICSIM_CALL AscendC::TPipe *GetTPipePtr()
{
    if (!aicsim::current_pipe) {
        aicsim_stop("queue", "no-pipe", "declare a TPipe in the entry before this call",
                    "this call needs a TPipe, and the kernel has made none");
    }
    return aicsim::current_pipe;
}

namespace AscendC
{

using ::GetTPipePtr;

// All that InitBuffer has left of UB. It stays free, so the next call gives the same bytes.
template <class T, TPosition pos> AICSIM_CALL bool PopStackBuffer(LocalTensor<T> &popLocal)
{
    static_assert(GetPhyType(pos) == Hardware::UB, "PopStackBuffer gives a part of UB");
    uint32_t address = GetTPipePtr()->pipe_.used_bytes[AICSIM_UB];
    constexpr uint32_t end_byte = TOTAL_UB_SIZE - 128; // the vendor's Matmul keeps the rest for its messages
    uint32_t size_bytes = address < end_byte ? end_byte - address : 0;
    popLocal.SetAddr({aicsim::name_buffer(pos, address, size_bytes), size_bytes, (uint8_t)pos});
    return true;
}

} // namespace AscendC
