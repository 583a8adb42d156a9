// TPipe's SPM buffer: tensors that leave UB for a workspace, and come back. Each call orders itself on both sides.
#pragma once

#include "ascendc/copies.h"
#include "ascendc/pipe.h"

namespace AscendC
{

// As on a card, the offset counts elements.
template <class T>
GlobalTensor<T> TPipe::spill_at(int32_t offset, const DataCopyParams &copy, uint32_t gap_blocks) const
{
    int64_t blocks = (int64_t)copy.blockCount * (copy.blockLen + gap_blocks) - gap_blocks;
    int64_t end_byte = offset * (int64_t)sizeof(T) + blocks * ONE_BLK_SIZE;
    if (offset < 0 || end_byte > spill_bytes_) {
        aicsim_stop("bounds", "spill", "give InitSpmBuffer more bytes",
                    "this reaches byte %ld of the SPM buffer, which has %d", end_byte - 1, spill_bytes_);
    }
    GlobalTensor<T> part;
    part.SetGlobalBuffer((T *)spill_ + offset);
    return part;
}

template <class T>
void TPipe::WriteSpmBuffer(const LocalTensor<T> &writeBuffer, const DataCopyParams &copyParams, int32_t writeOffset)
{
    aicsim::order<HardEvent::V_MTE3>();
    aicsim::order<HardEvent::MTE2_MTE3>();
    DataCopy(spill_at<T>(writeOffset, copyParams, copyParams.dstStride), writeBuffer, copyParams);
    aicsim::order<HardEvent::MTE3_MTE2>();
    aicsim::order<HardEvent::MTE3_V>();
}

template <class T>
void TPipe::ReadSpmBuffer(const LocalTensor<T> &readBuffer, const DataCopyParams &copyParams, int32_t readOffset)
{
    aicsim::order<HardEvent::V_MTE2>();
    DataCopy(readBuffer, spill_at<T>(readOffset, copyParams, copyParams.srcStride), copyParams);
    aicsim::order<HardEvent::MTE2_V>();
    aicsim::order<HardEvent::MTE2_MTE3>();
}

template <class T> void TPipe::WriteSpmBuffer(const LocalTensor<T> &writeBuffer, int32_t writeSize, int32_t writeOffset)
{
    WriteSpmBuffer(writeBuffer, DataCopyParams(1, writeSize * sizeof(T) / ONE_BLK_SIZE, 0, 0), writeOffset);
}

template <class T> void TPipe::ReadSpmBuffer(const LocalTensor<T> &readBuffer, int32_t readSize, int32_t readOffset)
{
    ReadSpmBuffer(readBuffer, DataCopyParams(1, readSize * sizeof(T) / ONE_BLK_SIZE, 0, 0), readOffset);
}

} // namespace AscendC
