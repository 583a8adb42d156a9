// One vector core repeats one call. The compiler puts a barrier between vector calls that depend on each other.
#include "kernel_operator.h"

#include "loops.h"

using namespace AscendC;

template <typename T> __aicore__ inline GlobalTensor<T> global(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

template <HardEvent event> __aicore__ inline void hand_over()
{
    SetFlag<event>(EVENT_ID0);
    WaitFlag<event>(EVENT_ID0);
}

template <typename T>
__aicore__ inline void chain(GlobalTensor<T> source, GlobalTensor<T> target, uint32_t op, uint32_t count,
                             uint32_t bytes, bool in_place)
{
    constexpr uint32_t BUFFER_ELEMENTS = CHAIN_BYTES / sizeof(T);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[3];
    for (auto &buffer : buffers) {
        pipe.InitBuffer(buffer, CHAIN_BYTES);
    }
    LocalTensor<T> x = buffers[0].Get<T>(), y = buffers[1].Get<T>(), z = in_place ? x : buffers[2].Get<T>();
    uint32_t elements = bytes / sizeof(T);
    DataCopy(x, source, BUFFER_ELEMENTS);
    DataCopy(y, source, BUFFER_ELEMENTS);
    hand_over<HardEvent::MTE2_V>();
    if (op == LOOP_ADD) {
        for (uint32_t i = 0; i < count; i++) {
            Add(z, x, y, elements);
        }
    } else if (op == LOOP_MUL) {
        for (uint32_t i = 0; i < count; i++) {
            Mul(z, x, y, elements);
        }
    } else if (op == LOOP_MAX) {
        for (uint32_t i = 0; i < count; i++) {
            Max(z, x, y, elements);
        }
    } else {
        for (uint32_t i = 0; i < count; i++) {
            Exp(z, x, elements);
            Ln(z, z, elements);
            Sqrt(z, z, elements);
            Rsqrt(z, z, elements);
        }
    }
    hand_over<HardEvent::V_MTE3>();
    DataCopy(target, z, AlignUp(bytes, ONE_BLK_SIZE) / sizeof(T));
}

// The measured loops load and store one buffer, with no flag between the two. Two buffers take as long, and do not
// race.
__aicore__ inline void copy(GlobalTensor<uint8_t> source, GlobalTensor<uint8_t> target, bool loads, uint32_t count,
                            uint32_t bytes, uint32_t span)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> in, out;
    pipe.InitBuffer(in, bytes);
    pipe.InitBuffer(out, bytes);
    LocalTensor<uint8_t> loaded = in.Get<uint8_t>(), stored = out.Get<uint8_t>();
    DataCopy(stored, source, bytes);
    hand_over<HardEvent::MTE2_MTE3>();
    for (uint32_t i = 0; i < count; i++) {
        uint64_t offset = (uint64_t)(i % span) * bytes;
        if (loads) {
            DataCopy(loaded, source[offset], bytes);
            PipeBarrier<PIPE_MTE2>();
        }
        DataCopy(target[offset], stored, bytes);
        PipeBarrier<PIPE_MTE3>();
    }
}

extern "C" __global__ __vector__ void vector_loops(GM_ADDR x, GM_ADDR z, uint32_t op, uint32_t count, uint32_t bytes,
                                                   uint32_t span, bool is_fp32, bool in_place)
{
    if (op == LOOP_COPY_THROUGH || op == LOOP_STORE) {
        copy(global<uint8_t>(x), global<uint8_t>(z), op == LOOP_COPY_THROUGH, count, bytes, span);
    } else if (is_fp32) {
        chain(global<float>(x), global<float>(z), op, count, bytes, in_place);
    } else {
        chain(global<half>(x), global<half>(z), op, count, bytes, in_place);
    }
}
