// What the test kernels share.
#pragma once

#include "forms.h"
#include "kernel_operator.h"

using namespace AscendC;

template <class T> GlobalTensor<T> global(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

// The `index`th tensor of STAGE_BYTES in a memory.
template <class T> LocalTensor<T> stage(TPosition position, uint32_t index = 0)
{
    return LocalTensor<uint8_t>(position, index * STAGE_BYTES, STAGE_BYTES).ReinterpretCast<T>();
}

inline void drain()
{
    PipeBarrier<PIPE_ALL>();
}
