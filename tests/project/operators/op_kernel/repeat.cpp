#include "kernel_operator.h"
#include "repeat_tiling.h"

template <class T, uint32_t TIMES, bool NEGATES>
__global__ __vector__ void repeat(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(RepeatTiling);
    GET_TILING_DATA(data, tiling);
    for (uint32_t i = 0; i < data.length; i++) {
        float value = (float)((__gm__ T *)x)[i] * TIMES + data.ramp.step * (float)(int32_t)i;
        ((__gm__ T *)y)[i] += (T)(NEGATES ? -value : value);
    }
}
