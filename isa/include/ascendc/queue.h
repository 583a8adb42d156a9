// TQueBind, TQue, TSCM and TBuf: the C++ spelling of aicsim/queue.h.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/tensor.h"

namespace AscendC
{

// Hints for the vendor's compiler. On arch 2201 only scmBlockGroup changes what a queue does.
struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

} // namespace AscendC

namespace aicsim
{

using AscendC::Hardware;
using AscendC::TPosition;

// The flag that says that data on the way from one position to another have arrived.
constexpr aicsim_event filled_event(TPosition source, TPosition target)
{
    Hardware from = GetPhyType(source), to = GetPhyType(target);
    if (from == Hardware::L0C) {
        return AICSIM_EVENT(PIPE_M, PIPE_FIX);
    }
    if (from == Hardware::L1) {
        return AICSIM_EVENT(PIPE_MTE1, to == Hardware::FIXBUF ? PIPE_FIX : PIPE_M);
    }
    bool is_from_gm = from == Hardware::GM;
    switch (to) {
    case Hardware::GM:
        return AICSIM_EVENT(PIPE_V, PIPE_MTE3);
    case Hardware::UB:
        return AICSIM_EVENT(PIPE_MTE2, is_from_gm ? PIPE_V : PIPE_MTE3);
    case Hardware::L1:
        return AICSIM_EVENT(is_from_gm ? PIPE_MTE2 : PIPE_MTE3, PIPE_MTE1);
    default:
        return AICSIM_EVENT(PIPE_MTE2, PIPE_M);
    }
}

// The two ends of a TQue. At VECCALC both are in UB, so there it orders MTE2 and MTE3, and not V.
constexpr TPosition source_for(TPosition position)
{
    switch (position) {
    case TPosition::VECIN:
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
        return TPosition::GM;
    case TPosition::A2:
        return TPosition::A1;
    case TPosition::B2:
    case TPosition::C2PIPE2GM:
        return TPosition::B1;
    case TPosition::C2:
        return TPosition::C1;
    default:
        return position;
    }
}

constexpr TPosition target_for(TPosition position)
{
    if (position == TPosition::CO1) {
        return TPosition::CO2;
    }
    return position == TPosition::VECOUT ? TPosition::GM : position;
}

// A queue's last template argument is a TQueConfig, or its first three fields as bits.
constexpr bool is_block_group(const AscendC::TQueConfig *config)
{
    return config->scmBlockGroup;
}

constexpr bool is_block_group(int64_t bits)
{
    return bits & 4;
}

// On the kind of core that lacks one of its pipes, a queue only hands out slots.
AICSIM_CALL aicsim_event if_core_has(aicsim_event event)
{
    return core_has((AscendC::HardEvent)event) ? event : (aicsim_event)AICSIM_NO_EVENT;
}

template <class T> AICSIM_CALL AscendC::LocalTensor<T> tensor_in(aicsim_slot *slot, TPosition position)
{
    return AscendC::LocalTensor<T>({slot->pointer, slot->size_bytes, (uint8_t)position, (AscendC::TBufHandle)slot});
}

} // namespace aicsim

namespace AscendC
{

// A depth of 0 asks for the calls that work on a tensor in place.
template <TPosition src, TPosition dst, int32_t depth, auto mask = 0> class TQueBind
{
  public:
    static constexpr TPosition position = GetPhyType(dst) == Hardware::GM ? src : dst;
    static constexpr bool is_for_whole_block = aicsim::is_block_group(mask);

    template <class T> AICSIM_CALL LocalTensor<T> AllocTensor()
    {
        static_assert(depth != 0, "a queue of depth 0 takes AllocTensor(tensor)");
        return aicsim::tensor_in<T>(aicsim_queue_alloc(&queue_), position);
    }

    template <class T> AICSIM_CALL void AllocTensor(LocalTensor<T> &tensor)
    {
        static_assert(depth == 0, "AllocTensor(tensor) needs a queue of depth 0");
        tensor = aicsim::tensor_in<T>(aicsim_queue_alloc(&queue_), position);
    }

    template <class T> AICSIM_CALL bool EnQue(const LocalTensor<T> &tensor)
    {
        return EnQue<src, dst>(tensor);
    }

    template <TPosition srcUserPos, TPosition dstUserPos, class T> AICSIM_CALL bool EnQue(const LocalTensor<T> &tensor)
    {
        aicsim_queue_enque(&queue_, aicsim::slot_of(tensor), filled<srcUserPos, dstUserPos>());
        return true;
    }

    template <class T> AICSIM_CALL LocalTensor<T> DeQue()
    {
        return DeQue<src, dst, T>();
    }

    template <TPosition srcUserPos, TPosition dstUserPos, class T> AICSIM_CALL LocalTensor<T> DeQue()
    {
        static_assert(depth != 0, "a queue of depth 0 takes DeQue(tensor)");
        return aicsim::tensor_in<T>(aicsim_queue_deque(&queue_, nullptr, filled<srcUserPos, dstUserPos>()), position);
    }

    template <class T> AICSIM_CALL void DeQue(LocalTensor<T> &tensor)
    {
        static_assert(depth == 0, "DeQue(tensor) needs a queue of depth 0");
        aicsim_queue_deque(&queue_, aicsim::slot_of(tensor), filled<src, dst>());
    }

    template <class T> AICSIM_CALL void FreeTensor(const LocalTensor<T> &tensor)
    {
        aicsim_queue_free(&queue_, aicsim::slot_of(tensor));
    }

    AICSIM_CALL void FreeAllEvent()
    {
        static_assert(depth != 0, "a queue of depth 0 keeps its event ids");
        aicsim_slots_settle(queue_.ids, queue_.slots, queue_.slot_count);
    }

    AICSIM_CALL int32_t GetTensorCountInQue() const
    {
        return queue_.queued_count;
    }

    AICSIM_CALL bool HasTensorInQue() const
    {
        return queue_.queued_count > 0;
    }

    AICSIM_CALL bool VacantInQue() const
    {
        return queue_.queued_count < depth;
    }

    AICSIM_CALL bool HasIdleBuffer() const
    {
        return queue_.slot_count != 0 && aicsim_queue_free_slot(&queue_) != nullptr;
    }

    // With these two a pool gives the queue its slots.
    AICSIM_CALL void InitStartBufHandle(TBufHandle startBufhandle, uint8_t num, uint32_t len)
    {
        if constexpr (aicsim::is_vector_memory(GetPhyType(position))) {
            aicsim_needs_vector_core();
        } else {
            aicsim_needs_cube_core();
        }
        aicsim_queue_init(&queue_, aicsim::event_ids, (aicsim_slot *)startBufhandle, num, len, depth == 0 ? num : depth,
                          filled<src, dst>());
    }

    template <class Pool>
    AICSIM_CALL void InitBufHandle(Pool *, uint32_t, TBufHandle bufhandle, uint32_t curPoolAddr, uint32_t len)
    {
        aicsim_slot *slot = (aicsim_slot *)bufhandle;
        len = AlignUp(len, ONE_BLK_SIZE);
        aicsim_slot_init(slot, aicsim::name_buffer(position, curPoolAddr, len), len, filled<src, dst>());
        if constexpr (depth == 0) {
            aicsim_slot_keep_ids(slot, aicsim::event_ids);
        }
    }

  private:
    aicsim_queue queue_ = {};

    template <TPosition from, TPosition to> AICSIM_CALL static aicsim_event filled()
    {
        constexpr aicsim_event event = aicsim::filled_event(from, to);
        return aicsim::if_core_has(event);
    }
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<aicsim::source_for(pos), aicsim::target_for(pos), depth, mask>
{
};

template <TPosition pos, int32_t depth = 1, auto mask = 0> using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::LCM> class TBuf
{
  public:
    static constexpr TPosition position = pos;
    static constexpr bool is_for_whole_block = false;

    template <class T> AICSIM_CALL LocalTensor<T> Get() const
    {
        if (!slot_) {
            // Kernels do take such a tensor and leave it unused.
            void *nothing = aicsim_buffer(aicsim::memory_at(pos), "a TBuf that had no InitBuffer", 0, 0);
            return LocalTensor<T>({(uint64_t)nothing, 0, (uint8_t)pos});
        }
        return aicsim::tensor_in<T>(slot_, pos);
    }

    template <class T> AICSIM_CALL LocalTensor<T> Get(uint32_t len) const
    {
        return GetWithOffset<T>(len, 0);
    }

    // It has the bounds of the whole buffer.
    template <class T> AICSIM_CALL LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) const
    {
        LocalTensor<T> part = Get<uint8_t>()[bufOffset].template ReinterpretCast<T>();
        part.SetSize(size);
        return part;
    }

    // A TBuf may stand where a queue is expected, and then orders nothing.
    template <class T> AICSIM_CALL LocalTensor<T> AllocTensor() const
    {
        return Get<T>();
    }

    template <class T> AICSIM_CALL LocalTensor<T> DeQue() const
    {
        return Get<T>();
    }

    template <class T> AICSIM_CALL void EnQue(const LocalTensor<T> &) const
    {
    }

    template <class T> AICSIM_CALL void FreeTensor(const LocalTensor<T> &) const
    {
    }

    AICSIM_CALL void InitStartBufHandle(TBufHandle startBufhandle, uint8_t, uint32_t)
    {
        slot_ = (aicsim_slot *)startBufhandle;
    }

    template <class Pool>
    AICSIM_CALL void InitBufHandle(Pool *, uint32_t, TBufHandle bufhandle, uint32_t curPoolAddr, uint32_t len)
    {
        aicsim_slot *slot = (aicsim_slot *)bufhandle;
        len = AlignUp(len, ONE_BLK_SIZE);
        aicsim_slot_init(slot, aicsim::name_buffer(pos, curPoolAddr, len), len, AICSIM_NO_EVENT);
        slot->is_held = true;
    }

  private:
    aicsim_slot *slot_ = nullptr;
};

} // namespace AscendC
