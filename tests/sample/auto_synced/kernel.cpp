// Copies x to y, a row at a time. Each copy follows a scalar store to its buffer, so the compiler puts a flag before
// it.
#include "kernel_operator.h"

using namespace AscendC;

constexpr int MARK = 7;

extern "C" __global__ __vector__ void marked_copy(GM_ADDR x, GM_ADDR y, int rows, int columns)
{
    InitSocState();
    GlobalTensor<int32_t> source, target;
    source.SetGlobalBuffer((__gm__ int32_t *)x);
    target.SetGlobalBuffer((__gm__ int32_t *)y);
    LocalTensor<int32_t> buffer(TPosition::VECIN, 0, columns);
    for (int64_t row = 0; row < rows; row++) {
        buffer.SetValue(1, 0);
        DataCopy(buffer, source[row * columns], columns);
        PipeBarrier<PIPE_ALL>();
        buffer.SetValue(0, MARK);
        DataCopy(target[row * columns], buffer, columns);
        PipeBarrier<PIPE_ALL>();
    }
}
