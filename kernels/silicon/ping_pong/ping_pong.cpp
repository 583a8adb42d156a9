// Each cube core and its two vector cores pass a flag to and fro, and do nothing else.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint8_t WITHIN_AI_CORE = 2;
constexpr uint16_t PING = 0, PONG = 1;

extern "C" __global__ __mix__(1, 2) void ping_pong(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if ASCEND_IS_AIC {
            CrossCoreSetFlag<WITHIN_AI_CORE, PIPE_FIX>(PING);
            CrossCoreWaitFlag(PONG);
        } else {
            CrossCoreWaitFlag(PING);
            CrossCoreSetFlag<WITHIN_AI_CORE, PIPE_MTE3>(PONG);
        }
    }
}
