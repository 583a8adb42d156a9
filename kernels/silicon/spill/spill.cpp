// Each cube core computes one product, and writes its first rows again and again to consecutive addresses.
#include "silicon/square_product.h"

using namespace AscendC;

extern "C" __global__ __cube__ void spill(GM_ADDR operands, GM_ADDR c, uint32_t count, uint32_t rows,
                                          uint32_t offset_floats, bool atomic)
{
    constexpr uint32_t SIDE = SquareProduct::SIDE, SQUARE = SquareProduct::SQUARE;
    GlobalTensor<half> own;
    GlobalTensor<float> target;
    own.SetGlobalBuffer((__gm__ half *)operands + GetBlockIdx() * 2 * SQUARE);
    target.SetGlobalBuffer((__gm__ float *)c + offset_floats + GetBlockIdx() * count * rows * SIDE);
    TPipe pipe;
    SquareProduct product(pipe);
    LocalTensor<float> result = product.multiply(own, SIDE, own[SQUARE]);
    if (atomic) {
        SetAtomicAdd<float>();
    }
    for (uint32_t i = 0; i < count; i++) {
        SquareProduct::store(target[i * rows * SIDE], result, rows);
        PipeBarrier<PIPE_FIX>();
    }
    SetAtomicNone();
    product.release(result);
}
