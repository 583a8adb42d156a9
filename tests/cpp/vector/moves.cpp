#include "bench.h"

extern "C" __global__ __vector__ void fills(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    bench.run<bfloat16_t>([](auto z, auto, auto) { Duplicate(z, bfloat16_t(18), 300); });
    bench.run<half>([](auto z, auto, auto) { Duplicate<half>(z, 18, BITS, 3, 2, 17); });
    bench.run<half>([](auto z, auto x, auto) { Copy(z, x, BITS, 3, {2, 1, 17, 9}); });
    bench.run<int16_t>([](auto z, auto, auto) { CreateVecIndex(z, int16_t(-3), 300); });
    bench.run<float>([](auto z, auto, auto) { CreateVecIndex(z, 10.0F, 5); });
    bench.run<half>([](auto z, auto, auto) { CreateVecIndex(z, half(1), BITS, 3, 2, 17); });
    bench.run<int32_t>([](auto z, auto, auto) { CreateVecIndex(z, 7, 42, 3, 2, 17); });
    bench.run<float>([](auto z, auto x, auto) { Brcb(z, x, 3, {2, 17}); });
}

// y holds the offsets.
extern "C" __global__ __vector__ void gathers(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    LocalTensor<uint32_t> offsets(TPosition::VECCALC, size_bytes, size_bytes / 4);
    bench.run<float>([&](auto z, auto x, auto) { Gather(z, x, offsets, 0, 100); });
    bench.run<half>([&](auto z, auto x, auto) { Gather(z, x, offsets, 6, 100); });
    bench.run<half>([&](auto z, auto x, auto) { Gather(z, x, offsets, 64, BITS, 2, 9); });
    bench.run<half>([&](auto z, auto x, auto) { Gatherb(z, x, offsets, 2, {2, 17}); });
    // The weights follow the offsets.
    for (bool each_block : (bool[]){false, true}) {
        bench.run<half>([&](auto z, auto x, auto y) {
            BilinearInterpolation(z, x, offsets, y[64], 128, 2, each_block, 1, 128, 2, bench.work<uint8_t>());
        });
    }
}

template <class T> void transpose_blocks(Bench &bench)
{
    constexpr int BLOCK = 32 / sizeof(T);
    const TransDataTo5HDParams params(true, true, 1, 0, 0);
    bench.run<T>([&](auto z, auto x, auto) {
        LocalTensor<T> targets[16], sources[16];
        for (int i = 0; i < 16; i++) {
            targets[i] = z[BLOCK * i];
            sources[i] = x[BLOCK * i];
        }
        TransDataTo5HD<T>(targets, sources, params);
    });
    bench.run<T>([&](auto z, auto x, auto) {
        uint64_t targets[16], sources[16];
        for (int i = 0; i < 16; i++) {
            targets[i] = (uint64_t)z[BLOCK * i].GetPhyAddr();
            sources[i] = (uint64_t)x[BLOCK * i].GetPhyAddr();
        }
        TransDataTo5HD<T>(targets, sources, params);
    });
    bench.run<T>([&](auto z, auto x, auto) {
        LocalTensor<uint64_t> lists = bench.work<uint64_t>();
        for (int i = 0; i < 16; i++) {
            lists.SetValue(i, (uint64_t)z[BLOCK * i].GetPhyAddr());
            lists.SetValue(16 + i, (uint64_t)x[BLOCK * i].GetPhyAddr());
        }
        TransDataTo5HD<T>(lists, lists[16], params);
    });
}

extern "C" __global__ __vector__ void transposes(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    transpose_blocks<int8_t>(bench);
    transpose_blocks<half>(bench);
    transpose_blocks<int32_t>(bench);
    bench.run<half>([](auto z, auto x, auto) { Transpose(z, x); });
    bench.run<uint16_t>([&](auto z, auto x, auto) { Transpose(z, x, bench.work<uint8_t>(), {}); });
}

// The work buffer has only the size that the page asks for.
template <class T> void change_layouts(Bench &bench, uint32_t work_offset)
{
    for (uint16_t channels : (uint16_t[]){1, 3, 5}) {
        LocalTensor<uint8_t> work(TPosition::VECCALC, work_offset, (channels + 2) * (sizeof(T) == 1 ? 1024 : 512));
        for (TransposeType type :
             (TransposeType[]){TransposeType::TRANSPOSE_NCHW2NHWC, TransposeType::TRANSPOSE_NHWC2NCHW}) {
            bench.run<T>([&](auto z, auto x, auto) { Transpose(z, x, work, {2, channels, 19, 32 / sizeof(T), type}); });
        }
    }
}

extern "C" __global__ __vector__ void layouts(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    change_layouts<int8_t>(bench, 3 * size_bytes);
    change_layouts<half>(bench, 3 * size_bytes);
    change_layouts<float>(bench, 3 * size_bytes);
    LocalTensor<uint8_t> work(TPosition::VECCALC, 3 * size_bytes, 255 * 512);
    bench.run<half>(
        [&](auto z, auto x, auto) { Transpose(z, x, work, {1, 253, 1, 16, TransposeType::TRANSPOSE_NCHW2NHWC}); });
}
