#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 64, TILES = 8, TILE_BYTES = TILE * sizeof(int32_t);

// x and y have TILES tiles.
struct Operands {
    GlobalTensor<int32_t> x, y;

    __aicore__ Operands(GM_ADDR input, GM_ADDR output)
    {
        x.SetGlobalBuffer((__gm__ int32_t *)input);
        y.SetGlobalBuffer((__gm__ int32_t *)output);
    }
};

__aicore__ inline void Double(const LocalTensor<int32_t> &to, const LocalTensor<int32_t> &from)
{
    asc_add(aicsim::pointer(to), aicsim::pointer(from), aicsim::pointer(from), TILE);
}

class Doubler
{
  public:
    __aicore__ void Init(TPipe *pipe, uint8_t slots)
    {
        pipe->InitBuffer(this->inQueue, slots, TILE_BYTES);
        pipe->InitBuffer(outQueue, slots, TILE_BYTES);
    }

    __aicore__ void Run(const Operands &gm, uint32_t tile)
    {
        LocalTensor<int32_t> x = inQueue.AllocTensor<int32_t>();
        DataCopy(x, gm.x[tile * TILE], TILE);
        inQueue.EnQue(x);
        x = inQueue.DeQue<int32_t>();
        LocalTensor<int32_t> y = outQueue.AllocTensor<int32_t>();
        Double(y, x);
        outQueue.EnQue<int32_t>(y);
        inQueue.FreeTensor(x);
        y = outQueue.DeQue<int32_t>();
        DataCopy(gm.y[tile * TILE], y, TILE);
        outQueue.FreeTensor(y);
    }

  private:
    TQue<QuePosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
};

extern "C" __global__ __vector__ void doubles(GM_ADDR x, GM_ADDR y, uint8_t slots)
{
    TPipe pipe;
    Doubler doubler;
    doubler.Init(&pipe, slots);
    for (uint32_t tile = GetBlockIdx(); tile < TILES; tile += GetBlockNum()) {
        doubler.Run({x, y}, tile);
    }
}
