// z = alpha * x + y. The blocks take the tiles in turn, and each double-buffers its copies.
#include "kernel_operator.h"

using namespace AscendC;

template <class T> class KernelAxpy
{
  public:
    __aicore__ inline KernelAxpy(GM_ADDR x, GM_ADDR y, GM_ADDR z, const AxpyTilingData &tiling) : tiling(tiling)
    {
        xGm.SetGlobalBuffer((__gm__ T *)x, tiling.totalLength);
        yGm.SetGlobalBuffer((__gm__ T *)y, tiling.totalLength);
        zGm.SetGlobalBuffer((__gm__ T *)z, tiling.totalLength);
        pipe.InitBuffer(xQueue, 2, tiling.tileLength * sizeof(T));
        pipe.InitBuffer(yQueue, 2, tiling.tileLength * sizeof(T));
        pipe.InitBuffer(zQueue, 2, tiling.tileLength * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        uint64_t stride = GetBlockNum() * tiling.tileLength;
        for (uint64_t start = GetBlockIdx() * tiling.tileLength; start < tiling.totalLength; start += stride) {
            uint64_t left = tiling.totalLength - start;
            uint32_t length = left < tiling.tileLength ? left : tiling.tileLength;
            CopyIn(xQueue, xGm[start], length);
            CopyIn(yQueue, yGm[start], length);
            Compute(length);
            CopyOut(zGm[start], length);
        }
    }

  private:
    // DataCopyPad counts bytes, so the last tile need not fill whole 32-byte blocks.
    __aicore__ inline static DataCopyExtParams OneRun(uint32_t length)
    {
        return {1, static_cast<uint32_t>(length * sizeof(T)), 0, 0, 0};
    }

    __aicore__ inline void CopyIn(TQue<TPosition::VECIN, 1> &queue, const GlobalTensor<T> &source, uint32_t length)
    {
        LocalTensor<T> tile = queue.AllocTensor<T>();
        DataCopyPad(tile, source, OneRun(length), DataCopyPadExtParams<T>{});
        queue.EnQue(tile);
    }

    __aicore__ inline void Compute(uint32_t length)
    {
        LocalTensor<T> x = xQueue.DeQue<T>();
        LocalTensor<T> y = yQueue.DeQue<T>();
        LocalTensor<T> z = zQueue.AllocTensor<T>();
        Muls(z, x, static_cast<T>(tiling.alpha), length);
        Add(z, z, y, length);
        zQueue.EnQue(z);
        xQueue.FreeTensor(x);
        yQueue.FreeTensor(y);
    }

    __aicore__ inline void CopyOut(const GlobalTensor<T> &target, uint32_t length)
    {
        LocalTensor<T> z = zQueue.DeQue<T>();
        DataCopyPad(target, z, OneRun(length));
        zQueue.FreeTensor(z);
    }

    const AxpyTilingData &tiling;
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    GlobalTensor<T> xGm, yGm, zGm;
};

extern "C" __global__ __aicore__ void axpy(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(tilingData, tiling);
    KernelAxpy<DTYPE_X>(x, y, z, tilingData).Process();
}
