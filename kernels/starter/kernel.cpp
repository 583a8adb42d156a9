// y = factor * x. The blocks take tiles in turn through three stages: copy in, compute and copy out.
// The stages run on pipes of their own. Queues hand each buffer from one to the next, and two buffers let them overlap.
#include "kernel_operator.h"

#ifndef TILE
#define TILE 2048 // elements; the case sets it
#endif

using namespace AscendC;

class Scale
{
  public:
    __aicore__ inline Scale(GM_ADDR x, GM_ADDR y, uint64_t n, float factor) : n(n), factor(factor)
    {
        xGm.SetGlobalBuffer((__gm__ float *)x, n);
        yGm.SetGlobalBuffer((__gm__ float *)y, n);
        pipe.InitBuffer(inQueue, BUFFERS, TILE * sizeof(float));
        pipe.InitBuffer(outQueue, BUFFERS, TILE * sizeof(float));
    }

    __aicore__ inline void Process()
    {
        for (uint64_t first = GetBlockIdx() * TILE; first < n; first += GetBlockNum() * TILE) {
            uint32_t count = n - first < TILE ? n - first : TILE;
            CopyIn(first, count);
            Compute(count);
            CopyOut(first, count);
        }
    }

  private:
    static constexpr int BUFFERS = 2;

    // Unlike DataCopy, DataCopyPad moves any number of bytes, which the last tile needs.
    __aicore__ inline static DataCopyExtParams OneRow(uint32_t count)
    {
        return {1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
    }

    __aicore__ inline void CopyIn(uint64_t first, uint32_t count)
    {
        LocalTensor<float> x = inQueue.AllocTensor<float>();
        DataCopyPad(x, xGm[first], OneRow(count), DataCopyPadExtParams<float>{});
        inQueue.EnQue(x);
    }

    __aicore__ inline void Compute(uint32_t count)
    {
        LocalTensor<float> x = inQueue.DeQue<float>();
        LocalTensor<float> y = outQueue.AllocTensor<float>();
        Muls(y, x, factor, count);
        outQueue.EnQue(y);
        inQueue.FreeTensor(x);
    }

    __aicore__ inline void CopyOut(uint64_t first, uint32_t count)
    {
        LocalTensor<float> y = outQueue.DeQue<float>();
        DataCopyPad(yGm[first], y, OneRow(count));
        outQueue.FreeTensor(y);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, BUFFERS> inQueue;
    TQue<TPosition::VECOUT, BUFFERS> outQueue;
    GlobalTensor<float> xGm, yGm;
    uint64_t n;
    float factor;
};

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, uint64_t n, float factor)
{
    Scale(x, y, n, factor).Process();
}
