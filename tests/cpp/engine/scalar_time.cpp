// Loops whose turns the tests price by hand.
#include "kernel_operator.h"

#include "aicsim/vendor_code.h"

using namespace AscendC;

extern "C" __global__ __vector__ void arithmetic(__gm__ uint32_t *y, int turns)
{
    uint32_t x = 3;
    for (int i = 0; i < turns; i++) { // the long loop
        x = x * x / turns;
    }
    *y = x;
}

extern "C" __global__ __vector__ void calls(__gm__ uint32_t *y, int turns)
{
    uint32_t x = 3;
    for (int i = 0; i < turns; i++) {
        x *= x;
        asc_sync_pipe(PIPE_V);
    }
    *y = x;
}

extern "C" __global__ __vector__ void accesses(__gm__ uint32_t *y, int turns)
{
    LocalTensor<uint32_t> ub(TPosition::VECCALC, 0, 8);
    GlobalTensor<uint32_t> gm;
    gm.SetGlobalBuffer(y);
    ub.SetValue(0, 0);
    for (int i = 0; i < turns; i++) {
        ub.SetValue(0, gm.GetValue(0) + *(volatile __ubuf__ uint32_t *)ub.GetPhyAddr());
    }
}

extern "C" __global__ __vector__ void vendor_code(__gm__ uint32_t *y, int turns)
{
    uint32_t x = 3;
    for (int i = 0; i < turns; i++) {
        aicsim_begin_vendor_code();
        x = x * x / turns;
        aicsim_vendor_step(AICSIM_MATMUL_MDL_STEP);
        aicsim_end_vendor_code();
        aicsim_vendor_step(AICSIM_MATMUL_BLOCK);
    }
    *y = x;
}

extern "C" __global__ __vector__ void queue(__gm__ uint32_t *y, int turns)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> tiles;
    pipe.InitBuffer(tiles, 1, 32);
    GlobalTensor<uint32_t> gm;
    gm.SetGlobalBuffer(y);
    for (int i = 0; i < turns; i++) {
        LocalTensor<uint32_t> tile = tiles.AllocTensor<uint32_t>();
        DataCopy(tile, gm, 8);
        tiles.FreeTensor(tile);
    }
}
