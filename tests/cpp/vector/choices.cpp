#include "bench.h"

constexpr BinaryRepeatParams STRIDES{2, 1, 3, 17, 9, 25};

extern "C" __global__ __vector__ void compares(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    for (int number = 0; number < 6; number++) {
        CMPMODE mode = CMPMODE(number);
        bench.run<uint8_t, float>([&](auto z, auto x, auto y) { Compare(z, x, y, mode, 128); });
        bench.run<uint8_t, half>([&](auto z, auto x, auto y) { Compare(z, x, y, mode, 3, 2, STRIDES); });
        bench.run<uint8_t, half>([&](auto z, auto x, auto) { Compares(z, x, half(4), mode, 256); });
        bench.run<uint8_t, float>(
            [&](auto z, auto x, auto) { CompareScalar(z, x, 4.0F, mode, BITS, 2, {2, 1, 17, 9}); });
        bench.run<uint8_t, half>([&](auto z, auto x, auto y) {
            Compare(x, y, mode, 128, STRIDES);
            PipeBarrier<PIPE_V>();
            GetCmpMask(z);
        });
    }
    bench.run<uint8_t, int32_t>([](auto z, auto x, auto y) { Compare(z, x, y, CMPMODE::EQ, 64); });
    bench.run<uint8_t, int32_t>([](auto z, auto x, auto) { CompareScalar(z, x, 4, CMPMODE::EQ, 64); });
    bench.run<uint8_t, float>([](auto z, auto x, auto y) { z = x < y; });
    bench.run<uint8_t, float>([](auto z, auto x, auto y) { z = x > y; });
    bench.run<uint8_t, float>([](auto z, auto x, auto y) { z = x == y; });
    bench.run<uint8_t, float>([](auto z, auto x, auto y) { z = x <= y; });
    bench.run<uint8_t, float>([](auto z, auto x, auto y) { z = x >= y; });
    bench.run<uint8_t, float>([](auto z, auto x, auto y) { z = x != y; });
}

// More repeats than one instruction takes: the source runs on from x into y.
extern "C" __global__ __vector__ void long_compare(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    LocalTensor<float> both(TPosition::VECCALC, 0, size_bytes / 2);
    bench.run<uint8_t>([&](auto z, auto, auto) { Compares(z, both, 4.0F, CMPMODE::LT, both.GetSize()); });
}

// The choices are the last 32 bytes of y.
extern "C" __global__ __vector__ void selects(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    constexpr SELMODE ONCE = SELMODE::VSEL_CMPMASK_SPR, SCALAR = SELMODE::VSEL_TENSOR_SCALAR_MODE,
                      TENSORS = SELMODE::VSEL_TENSOR_TENSOR_MODE;
    Bench bench(in, out, size_bytes);
    LocalTensor<uint8_t> choices(TPosition::VECCALC, 2 * size_bytes - 32, 32);
    bench.run<float>([&](auto z, auto x, auto y) { Select(z, choices, x, y, ONCE, 250); });
    bench.run<float>([&](auto z, auto x, auto) { Select(z, choices, x, -1.0F, SCALAR, 250); });
    bench.run<float>([&](auto z, auto x, auto y) { Select(z, choices, x, y, TENSORS, 250); });
    bench.run<half>([&](auto z, auto x, auto y) { Select(z, choices, x, y, ONCE, BITS, 2, STRIDES); });
    bench.run<half>([&](auto z, auto x, auto) { Select(z, choices, x, half(-1), SCALAR, BITS, 2, STRIDES); });
    bench.run<half>([&](auto z, auto x, auto y) { Select(z, choices, x, y, TENSORS, BITS, 2, STRIDES); });

    auto load_register = [&](auto value) {
        Duplicate(bench.work<decltype(value)>(), value, 8);
        PipeBarrier<PIPE_V>();
        SetCmpMask(bench.work<uint8_t>());
        PipeBarrier<PIPE_V>();
        SetVectorMask<half>(BITS[1], BITS[0]);
    };
    bench.run<half>([&](auto z, auto x, auto y) {
        SetCmpMask(choices);
        PipeBarrier<PIPE_V>();
        Select<half, ONCE>(z, x, y, 2, STRIDES);
    });
    bench.run<half>([&](auto z, auto x, auto) {
        load_register(half(-1));
        Select(z, choices, x, 2, STRIDES);
    });
    bench.run<half>([&](auto z, auto x, auto y) {
        load_register((uint32_t)(uint64_t)choices.GetPhyAddr());
        Select<half, TENSORS>(z, x, y, 2, STRIDES);
    });
}

// Each row ends with the count of elements kept.
extern "C" __global__ __vector__ void patterns(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    LocalTensor<uint32_t> choices(TPosition::VECCALC, 2 * size_bytes - 32, 8);
    for (uint8_t pattern = 0; pattern <= 7; pattern++) {
        bench.run<float>([&](auto z, auto x, auto) {
            uint64_t kept = 0;
            if (pattern == 0) {
                GatherMask(z, x, choices, true, 70, {1, 2, 9, 0}, kept);
            } else {
                GatherMask(z, x, pattern, false, 0, {1, 2, 9, 0}, kept);
            }
            z.SetValue(z.GetSize() - 1, kept);
            aicsim::order<HardEvent::S_V>();
        });
    }
}
