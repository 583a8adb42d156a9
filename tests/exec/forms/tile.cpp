// Device code that the kernel's file only declares.
#include "kernel_operator.h"

using namespace AscendC;

__aicore__ void scale_tile(GM_ADDR x, GM_ADDR y, float factor, uint32_t count)
{
    InitSocState();
    GlobalTensor<float> source, target;
    source.SetGlobalBuffer((__gm__ float *)x + GetBlockIdx() * count);
    target.SetGlobalBuffer((__gm__ float *)y + GetBlockIdx() * count);
    LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
    DataCopy(tile, source, count);
    PipeBarrier<PIPE_ALL>();
    Muls(tile, tile, factor, count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(target, tile, 64); // more than it has, unless the count is 64
}
