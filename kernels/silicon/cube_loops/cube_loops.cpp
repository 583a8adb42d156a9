// Each cube core repeats one transfer, or one small product whose stages cannot overlap much.
#include "silicon/square_product.h"

#include "loops.h"

using namespace AscendC;

constexpr uint32_t SIDE = SquareProduct::SIDE, SQUARE = SquareProduct::SQUARE;

__aicore__ inline void load_l1(const GlobalTensor<half> &source, uint32_t count, uint32_t span)
{
    LocalTensor<half> piece(TPosition::A1, 0, PIECE_HALVES);
    for (uint32_t i = 0; i < count; i++) {
        DataCopy(piece, source[(GetBlockIdx() * span + i % span) * PIECE_HALVES], PIECE_HALVES);
    }
}

__aicore__ inline void load_l0a(const GlobalTensor<half> &source, uint32_t count)
{
    constexpr uint32_t FRACTALS = 32, HALVES = FRACTALS * 16 * 16;
    LocalTensor<half> piece(TPosition::A1, 0, PIECE_HALVES), l0a(TPosition::A2, 0, HALVES);
    DataCopy(piece, source, PIECE_HALVES);
    SetFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
    for (uint32_t i = 0; i < count; i++) {
        LoadData(l0a, piece[i * HALVES % PIECE_HALVES], LoadData2DParams(0, FRACTALS, 1, 0, 0, false, 0));
    }
}

// A is 128 x 4096, and B follows it. Each product is written `stores` times, always to the same place.
__aicore__ inline void multiply(const GlobalTensor<half> &operands, GM_ADDR c, uint32_t steps, uint32_t stores)
{
    GlobalTensor<float> c_gm;
    c_gm.SetGlobalBuffer((__gm__ float *)c);
    TPipe pipe;
    SquareProduct product(pipe);
    for (uint32_t step = 0; step < steps; step++) {
        uint32_t k = step % K_STEPS;
        LocalTensor<float> result =
            product.multiply(operands[k * SIDE], K_STEPS * SIDE, operands[(K_STEPS + k) * SQUARE]);
        for (uint32_t i = 0; i < stores; i++) {
            SquareProduct::store(c_gm, result, SIDE);
        }
        product.release(result);
    }
}

extern "C" __global__ __cube__ void cube_loops(GM_ADDR x, GM_ADDR c, uint32_t op, uint32_t count, uint32_t span)
{
    GlobalTensor<half> x_gm;
    x_gm.SetGlobalBuffer((__gm__ half *)x);
    if (op == LOOP_LOAD_L1) {
        load_l1(x_gm, count, span);
    } else if (op == LOOP_LOAD_L0A) {
        load_l0a(x_gm, count);
    } else if (op == LOOP_SPILL_SAME) {
        multiply(x_gm, c, 1, count);
    } else {
        multiply(x_gm, c, count, 1);
    }
}

__aicore__ inline void double_first_results(GM_ADDR c)
{
    constexpr uint32_t FLOATS = 128, BYTES = FLOATS * sizeof(float);
    GlobalTensor<float> c_gm;
    c_gm.SetGlobalBuffer((__gm__ float *)c);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[3];
    for (auto &buffer : buffers) {
        pipe.InitBuffer(buffer, BYTES);
    }
    LocalTensor<float> x = buffers[0].Get<float>(), y = buffers[1].Get<float>(), z = buffers[2].Get<float>();
    DataCopy(x, c_gm, FLOATS);
    DataCopy(y, c_gm, FLOATS);
    Add(z, x, y, FLOATS);
    DataCopy(c_gm, z, FLOATS);
}

extern "C" __global__ __mix__(1, 1) void matmul_then_barrier(GM_ADDR x, GM_ADDR c, uint32_t count)
{
    if ASCEND_IS_AIC {
        GlobalTensor<half> x_gm;
        x_gm.SetGlobalBuffer((__gm__ half *)x);
        multiply(x_gm, c, count, 1);
    }
    SyncAll<false>();
    if ASCEND_IS_AIV {
        double_first_results(c);
    }
}
