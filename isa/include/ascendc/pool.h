// TBufPool: a part of UB or L1 that one stage of a kernel divides, and the next may divide again.
#pragma once

#include "ascendc/queue.h"

namespace aicsim
{

// Gives a queue or a TBuf `count` slots, side by side from an address.
template <class Owner>
AICSIM_CALL void give_slots(Owner &owner, aicsim_slot *slots, uint32_t count, uint32_t address, uint32_t slot_bytes)
{
    owner.InitStartBufHandle((AscendC::TBufHandle)slots, count, slot_bytes);
    for (uint32_t i = 0; i < count; i++) {
        owner.InitBufHandle(&owner, i, (AscendC::TBufHandle)&slots[i], address + i * slot_bytes, slot_bytes);
    }
}

// What TBufPool has in common with a kernel's own pool class.
template <uint32_t capacity> struct pool_state {
    uint32_t begin_byte = 0, size_bytes = 0, next_byte = 0;
    uint32_t slot_count = 0;
    aicsim_slot slots[capacity];

    ~pool_state()
    {
        reset();
    }

    void lie_at(uint32_t address, uint32_t new_size_bytes)
    {
        begin_byte = next_byte = address;
        size_bytes = new_size_bytes;
    }

    template <class Other> void share(const Other &other, uint32_t wanted_bytes)
    {
        if (wanted_bytes > other.size_bytes) {
            aicsim_stop("capacity", "shared-pool", "make the larger pool first, and let the smaller one share it",
                        "InitBufPool asks for %u bytes of a pool that has %u", wanted_bytes, other.size_bytes);
        }
        lie_at(other.begin_byte, other.size_bytes);
    }

    uint32_t take_bytes(uint64_t wanted_bytes)
    {
        uint32_t left_bytes = begin_byte + size_bytes - next_byte;
        if (wanted_bytes > left_bytes) {
            aicsim_stop("capacity", "pool", "give the pool more bytes in InitBufPool, or use smaller tiles",
                        "this asks for %lu bytes of a TBufPool that has %u left of %u", wanted_bytes, left_bytes,
                        size_bytes);
        }
        next_byte += wanted_bytes;
        return next_byte - wanted_bytes;
    }

    aicsim_slot *take_slots(uint32_t count)
    {
        if (count > capacity - slot_count) {
            aicsim_stop("capacity", "pool-slots", "raise the pool's second template argument",
                        "this asks for %u buffers of a TBufPool that has %u left of %u", count, capacity - slot_count,
                        capacity);
        }
        slot_count += count;
        return &slots[slot_count - count];
    }

    // Its queues go on working, until their slots are given to others.
    void reset()
    {
        aicsim_event_pool ids_of_ended_pipe = {};
        aicsim_slots_settle(event_ids ? event_ids : &ids_of_ended_pipe, slots, slot_count);
        slot_count = 0;
        next_byte = begin_byte;
    }
};

} // namespace aicsim

namespace AscendC
{

template <TPosition pos, uint32_t bufIDSize = 4> class TBufPool
{
    static_assert(GetPhyType(pos) == Hardware::UB || GetPhyType(pos) == Hardware::L1, "a TBufPool lies in UB or L1");

  public:
    static constexpr TPosition poolPos = pos;
    aicsim::pool_state<bufIDSize> pool_;

    template <class T> AICSIM_CALL bool InitBuffer(T &que, uint8_t num, uint32_t len)
    {
        static_assert(GetPhyType(T::position) == GetPhyType(pos), "a buffer must lie in the memory of its TBufPool");
        len = AlignUp(len, ONE_BLK_SIZE);
        aicsim::give_slots(que, pool_.take_slots(num), num, pool_.take_bytes((uint64_t)num * len), len);
        return true;
    }

    template <TPosition bufPos> AICSIM_CALL bool InitBuffer(TBuf<bufPos> &buf, uint32_t len)
    {
        return InitBuffer(buf, 1, len);
    }

    template <class T> AICSIM_CALL bool InitBufPool(T &bufPool, uint32_t len)
    {
        len = AlignUp(len, ONE_BLK_SIZE);
        bufPool.pool_.lie_at(pool_.take_bytes(len), len);
        return true;
    }

    template <class T, class U> AICSIM_CALL bool InitBufPool(T &bufPool, uint32_t len, U &shareBuf)
    {
        bufPool.pool_.share(shareBuf.pool_, len);
        return true;
    }

    AICSIM_CALL void Reset()
    {
        pool_.reset();
    }
};

} // namespace AscendC

// The members of a kernel's own pool class.
#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)                                                         \
  public:                                                                                                              \
    static constexpr AscendC::TPosition poolPos = POSITION;                                                            \
    aicsim::pool_state<BUFID_SIZE> pool_;                                                                              \
    void Init()                                                                                                        \
    {                                                                                                                  \
        pool_.slot_count = 0;                                                                                          \
    }                                                                                                                  \
    void Reset()                                                                                                       \
    {                                                                                                                  \
        pool_.reset();                                                                                                 \
    }                                                                                                                  \
    AscendC::TBufHandle GetBufHandle(uint8_t offset)                                                                   \
    {                                                                                                                  \
        return (AscendC::TBufHandle) & pool_.slots[offset];                                                            \
    }                                                                                                                  \
    uint32_t GetCurAddr()                                                                                              \
    {                                                                                                                  \
        return pool_.next_byte;                                                                                        \
    }                                                                                                                  \
    void SetCurAddr(uint32_t curAddr)                                                                                  \
    {                                                                                                                  \
        pool_.next_byte = curAddr;                                                                                     \
    }                                                                                                                  \
    uint8_t GetCurBufSize()                                                                                            \
    {                                                                                                                  \
        return pool_.slot_count;                                                                                       \
    }                                                                                                                  \
    void SetCurBufSize(uint8_t curBufSize)                                                                             \
    {                                                                                                                  \
        pool_.slot_count = curBufSize;                                                                                 \
    }
