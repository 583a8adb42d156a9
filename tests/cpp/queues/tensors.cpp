#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __vector__ void reverse(GM_ADDR x, GM_ADDR y, uint32_t count)
{
    GlobalTensor<int32_t> from, to;
    from.SetGlobalBuffer((__gm__ int32_t *)x);
    to.SetGlobalBuffer((__gm__ int32_t *)y, count);
    LocalTensor<int32_t> staged(TPosition::VECCALC, 64, 8);
    for (uint32_t i = 0; i < count; i++) {
        staged[i].SetValue(0, from.GetValue(i)); // fills staged
    }
    for (uint32_t i = 0; i < count; i++) {
        to.SetValue(i, staged(count - 1 - i));
    }
}

extern "C" __global__ __vector__ void long_shape(GM_ADDR x)
{
    ShapeInfo shape(9, (uint32_t *)x);
}
