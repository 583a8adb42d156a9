// Filling GM from the part of UB that no buffer has. As on a card, other pipes do not wait for it.
#pragma once

#include "ascendc/copies.h"
#include "ascendc/pipe.h"
#include "ascendc/scalar.h"

namespace aicsim
{

template <class T>
AICSIM_CALL void fill_global(const AscendC::GlobalTensor<T> &target, uint64_t count, T value, uint32_t most_burst_bytes)
{
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "GM is filled with elements of 16 or 32 bits");
    if (ASCEND_IS_AIC || count == 0) {
        return;
    }
    AscendC::LocalTensor<T> source;
    AscendC::PopStackBuffer<T, AscendC::TPosition::LCM>(source);
    uint32_t burst_count = AscendC::Std::min(source.GetLength(), most_burst_bytes) / sizeof(T);
    if (burst_count == 0) {
        aicsim_stop("capacity", "fill", "fill GM before InitBuffer", "the buffers leave no UB to fill GM from");
    }
    asc_duplicate(pointer_as<bits_type<T>>(source), __builtin_bit_cast(bits_type<T>, value), burst_count);
    order<AscendC::HardEvent::V_MTE3>();
    for (uint64_t done = 0; done < count; done += burst_count) {
        uint32_t burst_bytes = AscendC::Std::min(count - done, burst_count) * sizeof(T);
        AscendC::DataCopyPad(target[done], source, AscendC::DataCopyExtParams(1, burst_bytes, 0, 0, 0));
    }
}

} // namespace aicsim

namespace AscendC
{

template <class T> AICSIM_CALL void InitOutput(GlobalTensor<T> gmWorkspaceAddr, uint32_t size, T value = T{})
{
    aicsim::fill_global(gmWorkspaceAddr, size, value, MAX_REPEAT_TIMES * ONE_BLK_SIZE);
}

template <class T> AICSIM_CALL void Fill(GlobalTensor<T> &gmWorkspaceAddr, uint64_t size, T value)
{
    aicsim::fill_global(gmWorkspaceAddr, size, value, MAX_REPEAT_TIMES * ONE_REPEAT_BYTE_SIZE);
    if ASCEND_IS_AIV {
        PipeBarrier<PIPE_MTE3>();
    }
}

template <class T> AICSIM_CALL void InitGlobalMemory(GlobalTensor<T> &gmWorkspaceAddr, uint64_t size, T value)
{
    Fill(gmWorkspaceAddr, size, value);
}

} // namespace AscendC
