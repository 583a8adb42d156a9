#include "kernel_operator.h"

template <bool HasBias> __aicore__ inline void Sum(GM_ADDR list, GM_ADDR bias, GM_ADDR y, const TotalTiling &tiling)
{
    AscendC::ListTensorDesc x(list);
    for (uint32_t i = 0; i < tiling.share.length; i++) {
        int64_t sum = tiling.offset + (HasBias ? ((__gm__ DTYPE_BIAS *)bias)[i] : 0);
        for (uint32_t member = 0; member < x.GetSize(); member++) {
            sum += tiling.weights[member] * x.GetDataPtr<__gm__ DTYPE_X>(member)[i];
        }
        ((__gm__ DTYPE_Y *)y)[i] = sum;
    }
}

extern "C" __global__ __aicore__ void total(GM_ADDR x, GM_ADDR bias, GM_ADDR offset, GM_ADDR calls, GM_ADDR y,
                                            GM_ADDR callsOut, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    GET_TILING_DATA_MEMBER(TotalTiling, spill, spill, tiling);
    if (AscendC::GetBlockIdx() > 0) {
        return;
    }
    workspace[spill] = 1;
    *(__gm__ uint32_t *)callsOut = *(__gm__ uint32_t *)calls + 1;
    if (TILING_KEY_IS(1)) {
        Sum<false>(x, bias, y, data);
    } else if (TILING_KEY_IS(2)) {
        Sum<true>(x, bias, y, data);
    }
}
