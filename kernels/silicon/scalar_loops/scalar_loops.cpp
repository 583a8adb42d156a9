// Loops whose time is the scalar unit's.
#include "kernel_operator.h"

#include "loops.h"

using namespace AscendC;

extern "C" __global__ __vector__ void multiply_add(__gm__ float *result, float factor, float addend, uint32_t count)
{
    float x = 0;
    for (uint32_t i = 0; i < count; i++) {
        x = x * factor + addend;
    }
    *result = x;
}

extern "C" __global__ __vector__ void branch(__gm__ uint32_t *result, uint32_t count)
{
    uint32_t x = 0;
    for (uint32_t i = 0; i < count; i++) {
        x += (x ^ i) & 1 ? 3 : 7;
    }
    *result = x;
}

extern "C" __global__ __vector__ void chase(__gm__ uint32_t *result, __gm__ uint32_t *next, uint32_t count)
{
    GlobalTensor<uint32_t> table;
    table.SetGlobalBuffer(next);
    uint32_t x = 0;
    for (uint32_t i = 0; i < count; i++) {
        x = table.GetValue(x % TABLE_ENTRIES);
    }
    *result = x;
}

// Compare leaves a bit for each element at the start of its chunk. From the last byte down, none is overwritten unread.
__aicore__ inline void compare_into_bytes(LocalTensor<uint8_t> same, LocalTensor<half> x, LocalTensor<half> y)
{
    constexpr uint32_t CHUNK_ELEMENTS = 128;
    for (uint32_t first = 0; first < UNIT_ELEMENTS; first += CHUNK_ELEMENTS) {
        LocalTensor<uint8_t> chunk = same[first];
        Compare(chunk, x[first], y[first], CMPMODE::EQ, CHUNK_ELEMENTS);
        for (int32_t byte = CHUNK_ELEMENTS / 8 - 1; byte >= 0; byte--) {
            uint8_t bits = chunk.GetValue(byte);
            for (uint32_t bit = 0; bit < 8; bit++) {
                chunk.SetValue(byte * 8 + bit, (bits >> bit) & 1);
            }
        }
    }
}

extern "C" __global__ __vector__ void equal(__gm__ uint8_t *result, __gm__ half *x, __gm__ half *y, uint32_t count,
                                            uint32_t share)
{
    GlobalTensor<half> x_global, y_global;
    GlobalTensor<uint8_t> same_global;
    x_global.SetGlobalBuffer(x);
    y_global.SetGlobalBuffer(y);
    same_global.SetGlobalBuffer(result);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> x_queue, y_queue;
    TQue<TPosition::VECOUT, 1> same_queue;
    pipe.InitBuffer(x_queue, 2, UNIT_ELEMENTS * sizeof(half));
    pipe.InitBuffer(y_queue, 2, UNIT_ELEMENTS * sizeof(half));
    pipe.InitBuffer(same_queue, 2, UNIT_ELEMENTS);

    uint32_t first = GetBlockIdx() * share, end = min(first + share, count);
    for (uint32_t unit = first; unit < end; unit++) {
        LocalTensor<half> x_tile = x_queue.AllocTensor<half>(), y_tile = y_queue.AllocTensor<half>();
        DataCopy(x_tile, x_global[unit * UNIT_ELEMENTS], UNIT_ELEMENTS);
        DataCopy(y_tile, y_global[unit * UNIT_ELEMENTS], UNIT_ELEMENTS);
        x_queue.EnQue(x_tile);
        y_queue.EnQue(y_tile);

        x_tile = x_queue.DeQue<half>();
        y_tile = y_queue.DeQue<half>();
        LocalTensor<uint8_t> same = same_queue.AllocTensor<uint8_t>();
        compare_into_bytes(same, x_tile, y_tile);
        same_queue.EnQue(same);
        x_queue.FreeTensor(x_tile);
        y_queue.FreeTensor(y_tile);

        same = same_queue.DeQue<uint8_t>();
        DataCopy(same_global[unit * UNIT_ELEMENTS], same, UNIT_ELEMENTS);
        same_queue.FreeTensor(same);
    }
}
