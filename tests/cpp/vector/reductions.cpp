#include "bench.h"

// The strides are of the target's repeats, and of the source's blocks and repeats.
extern "C" __global__ __vector__ void partial(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    bench.run<float>([](auto z, auto x, auto) { ReducePairElem<ReduceType::SUM>(z, x, 48, 2, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { PairReduceSum(z, x, 2, 48, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { ReduceDataBlock<ReduceType::MAX>(z, x, 48, 2, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { BlockReduceSum(z, x, 2, 48, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { BlockReduceMax(z, x, 2, 48, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { BlockReduceMin(z, x, 2, 48, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { ReduceRepeat<ReduceType::SUM>(z, x, 48, 2, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { WholeReduceSum(z, x, 48, 2, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { RepeatReduceSum(z, x, 2, 48, 0, 2, 3, 17); });
    for (int order = 0; order < 4; order++) {
        bench.run<float>([&](auto z, auto x, auto) { WholeReduceMax(z, x, BITS, 2, 3, 2, 17, ReduceOrder(order)); });
        bench.run<float>([&](auto z, auto x, auto) { WholeReduceMin(z, x, BITS, 2, 3, 2, 17, ReduceOrder(order)); });
    }
}

extern "C" __global__ __vector__ void sums(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    LocalTensor<float> work = bench.work<float>();
    bench.run<half>([&](auto z, auto x, auto) { ReduceSum(z, x, bench.work<half>(), 128, 65, 8); });
    bench.run<half>([&](auto z, auto x, auto) { ReduceSum(z, x, bench.work<half>(), 288); });
    bench.run<float>([&](auto z, auto x, auto) {
        ReduceSum(z, x, work, 1000);
        z.SetValue(1, GetAccVal<float>());
        aicsim::order<HardEvent::S_V>();
    });
    bench.run<float>([&](auto z, auto x, auto) {
        SetMaskCount();
        SetVectorMask<float, MaskMode::COUNTER>(77);
        ReduceSum<float, false>(z, x, work, 1);
        SetMaskNorm();
    });
    for (int repeats : (int[]){1, 64, 300, 4200}) {
        bench.run<float>([&](auto z, auto x, auto) { ReduceSum(z, x, work, BITS, repeats, repeats < 1000 ? 1 : 0); });
    }
}

template <class T> void extremes(Bench &bench)
{
    for (int count : (int[]){5, 128, 1000, 8192, 8300}) {
        bench.run<T>([&](auto z, auto x, auto) { ReduceMax(z, x, bench.work<T>(), count, true); });
        bench.run<T>([&](auto z, auto x, auto) { ReduceMin(z, x, x, count, true); });
        bench.run<T>([&](auto z, auto x, auto) { ReduceMax(z, x, bench.work<T>(), count); });
    }
    bench.run<T>([&](auto z, auto x, auto) { ReduceMax(z, x, bench.work<T>(), 8, 300, 1, true); });
    bench.run<T>([&](auto z, auto x, auto) { ReduceMin(z, x, bench.work<T>(), 8, 300, 1); });
    bench.run<T>([&](auto z, auto x, auto) {
        WholeReduceMax(bench.work<T>(), x, 128, 4, 1, 1, 8);
        aicsim::order<HardEvent::V_S>();
        T value, index;
        GetReduceMaxMinCount(value, index);
        z.SetValue(0, value);
        z.SetValue(1, index);
        aicsim::order<HardEvent::S_V>();
    });
}

extern "C" __global__ __vector__ void whole(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    extremes<half>(bench);
    extremes<float>(bench);
}

template <class T> void sort(Bench &bench, int repeats)
{
    bench.run<T>([&](auto z, auto x, auto y) {
        LocalTensor<T> scores, sorted = bench.work<T>();
        LocalTensor<uint32_t> indices = y.template ReinterpretCast<uint32_t>();
        Concat(scores, x, sorted, 2 * repeats);
        Sort<T, true>(sorted, scores, indices, sorted[GetSortLen<T>(32 * repeats)], repeats);
        PipeBarrier<PIPE_V>();
        Extract(z, z.template ReinterpretCast<uint32_t>()[32 * repeats], sorted, repeats);
    });
}

extern "C" __global__ __vector__ void sorts(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    for (int repeats : (int[]){1, 3, 9, 21}) {
        sort<half>(bench, repeats);
        sort<float>(bench, repeats);
    }
    bench.run<uint32_t, float>([&](auto z, auto x, auto y) {
        const uint16_t lengths[4] = {2, 3};
        uint32_t taken[4];
        MrgSort<float, true>(bench.work<float>(), {x, y, x, x}, lengths, taken, 0b11, 1);
        uint16_t first, second, third, fourth;
        GetMrgSortResult(first, second, third, fourth);
        z.SetValue(0, taken[0]);
        z.SetValue(1, taken[1]);
        z.SetValue(2, first);
        z.SetValue(3, second);
        aicsim::order<HardEvent::S_V>();
    });
}
