#include "bench.h"

// The count, mask and bit-mask forms. No two strides are alike, so that none can stand in for another.
template <class Target, class Source, class Strides, class Call>
void each_form(Bench &bench, Strides strides, Call call)
{
    bench.run<Target, Source>([&](auto... tensors) { call(tensors..., 150); });
    bench.run<Target, Source>([&](auto... tensors) { call(tensors..., 42, 2, strides); });
    bench.run<Target, Source>([&](auto... tensors) { call(tensors..., BITS, 2, strides); });
}

template <class Target, class Source = Target, class Call> void binary(Bench &bench, Call call)
{
    each_form<Target, Source>(bench, BinaryRepeatParams{2, 1, 3, 17, 9, 25}, call);
}

template <class Target, class Source = Target, class Call> void unary(Bench &bench, Call call)
{
    each_form<Target, Source>(bench, UnaryRepeatParams{2, 1, 17, 9},
                              [&](auto z, auto x, auto, auto... form) { call(z, x, form...); });
}

extern "C" __global__ __vector__ void calls(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    SetDeqScale(half(0.5));
    binary<float>(bench, [](auto z, auto x, auto y, auto... form) { Add(z, x, y, form...); });
    binary<half>(bench, [](auto z, auto x, auto y, auto... form) { Sub(z, x, y, form...); });
    binary<int32_t>(bench, [](auto z, auto x, auto y, auto... form) { Mul(z, x, y, form...); });
    binary<float>(bench, [](auto z, auto x, auto y, auto... form) { Div(z, x, y, form...); });
    binary<int16_t>(bench, [](auto z, auto x, auto y, auto... form) { Max(z, x, y, form...); });
    binary<half>(bench, [](auto z, auto x, auto y, auto... form) { Min(z, x, y, form...); });
    binary<uint16_t>(bench, [](auto z, auto x, auto y, auto... form) { And(z, x, y, form...); });
    binary<int16_t>(bench, [](auto z, auto x, auto y, auto... form) { Or(z, x, y, form...); });
    binary<int16_t>(bench, [](auto z, auto x, auto y, auto... form) { AddRelu(z, x, y, form...); });
    binary<float>(bench, [](auto z, auto x, auto y, auto... form) { SubRelu(z, x, y, form...); });
    binary<half, float>(bench, [](auto z, auto x, auto y, auto... form) { AddReluCast(z, x, y, form...); });
    binary<int8_t, half>(bench, [](auto z, auto x, auto y, auto... form) { SubReluCast(z, x, y, form...); });
    binary<int8_t, half>(bench, [](auto z, auto x, auto y, auto... form) { MulCast(z, x, y, form...); });
    binary<uint8_t, half>(bench, [](auto z, auto x, auto y, auto... form) { MulCast(z, x, y, form...); });
    binary<float, half>(bench, [](auto z, auto x, auto y, auto... form) { MulAddDst(z, x, y, form...); });
    binary<float>(bench, [](auto z, auto x, auto y, auto... form) { FusedMulAdd(z, x, y, form...); });
    binary<half>(bench, [](auto z, auto x, auto y, auto... form) { MulAddRelu(z, x, y, form...); });
    binary<float>(bench, [](auto z, auto x, auto y, auto... form) { FusedMulAddRelu(z, x, y, form...); });
    binary<half, int32_t>(bench, [](auto z, auto x, auto y, auto... form) { AddDeqRelu(z, x, y, form...); });
    unary<half>(bench, [](auto z, auto x, auto... form) { Abs(z, x, form...); });
    unary<int32_t>(bench, [](auto z, auto x, auto... form) { Relu(z, x, form...); });
    unary<float>(bench, [](auto z, auto x, auto... form) { Exp(z, x, form...); });
    unary<int16_t>(bench, [](auto z, auto x, auto... form) { Not(z, x, form...); });
    unary<float>(bench, [](auto z, auto x, auto... form) { Reciprocal(z, x, form...); });
    unary<float>(bench, [](auto z, auto x, auto... form) { Ln(z, x, form...); });
    unary<half>(bench, [](auto z, auto x, auto... form) { Sqrt(z, x, form...); });
    unary<float>(bench, [](auto z, auto x, auto... form) { Rsqrt(z, x, form...); });
    unary<half, int32_t>(bench, [](auto z, auto x, auto... form) { CastDequant(z, x, form...); });
    unary<half, int32_t>(bench, [](auto z, auto x, auto... form) { CastDeq(z, x, form...); });
    unary<half>(bench, [](auto z, auto x, auto... form) { Adds(z, x, half(2), form...); });
    unary<float>(bench, [](auto z, auto x, auto... form) { Muls(z, x, float(2), form...); });
    unary<int32_t>(bench, [](auto z, auto x, auto... form) { Maxs(z, x, int32_t(2), form...); });
    unary<int16_t>(bench, [](auto z, auto x, auto... form) { Mins(z, x, int16_t(2), form...); });
    unary<float>(bench, [](auto z, auto x, auto... form) { LeakyRelu(z, x, float(2), form...); });
    unary<uint32_t>(bench, [](auto z, auto x, auto... form) { ShiftLeft(z, x, uint32_t(2), form...); });
    unary<int16_t>(bench, [](auto z, auto x, auto... form) { ShiftRight(z, x, int16_t(2), form...); });
    unary<float, half>(bench, [](auto z, auto x, auto... form) { Axpy(z, x, half(2), form...); });
    unary<half, int32_t>(bench, [](auto z, auto x, auto... form) { Cast(z, x, RoundMode::CAST_NONE, form...); });
    unary<float, half>(bench, [](auto z, auto x, auto... form) { Cast(z, x, RoundMode::CAST_NONE, form...); });
}

extern "C" __global__ __vector__ void masks(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    bench.run<half>([](auto z, auto x, auto) {
        SetVectorMask<half>(70);
        Adds<half, false>(z, x, 1, MASK_PLACEHOLDER, 1, {});
    });
    bench.run<half>([](auto z, auto x, auto) {
        SetVectorMask<half>(0, 0xff);
        Adds<half, half, false>(z, x, 1, 100);
    });
    bench.run<half>([](auto z, auto x, auto) {
        SetMaskCount();
        SetVectorMask<half, MaskMode::COUNTER>(300);
        Adds<half, false>(z, x, 1, MASK_PLACEHOLDER, 1, {});
    });
    bench.run<half>([](auto z, auto x, auto) { Adds(z, x, half(1), (const uint64_t[]){130, 0}, 1, {}); });
    // A count form ends counter mode, and leaves the mask full.
    bench.run<half>([&](auto z, auto x, auto) {
        Abs(bench.work<half>(), x, 5);
        Adds<half, false>(z, x, 1, MASK_PLACEHOLDER, 2, {});
    });
    // A mask form leaves its mask.
    bench.run<half>([&](auto z, auto x, auto) {
        Abs(bench.work<half>(), x, 5, 1, {});
        Adds<half, false>(z, x, 1, MASK_PLACEHOLDER, 1, {});
    });
    bench.run<half>([](auto z, auto x, auto) { Adds(z, x, half(1), 200, 1, {}); });
    bench.run<half>([](auto z, auto x, auto) { Adds(z, x, half(1), 0, 1, {}); });
    bench.run<TensorTrait<half>>([](auto z, auto x, auto) { Adds(z, x, half(1), 20); });
    bench.run<half>([](auto z, auto x, auto) {
        AscendCUtils::SetMask<half>(33);
        Adds<half, false>(z, x, 1, MASK_PLACEHOLDER_LIST, 1, {});
    });
}

extern "C" __global__ __vector__ void operators(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    bench.run<float>([](auto z, auto x, auto y) { z = x + y; });
    bench.run<float>([](auto z, auto x, auto y) { z = x - y; });
    bench.run<float>([](auto z, auto x, auto y) { z = x * y; });
    bench.run<float>([](auto z, auto x, auto y) { z = x / y; });
    bench.run<int32_t>([](auto z, auto x, auto y) { z = x & y; });
    bench.run<int16_t>([](auto z, auto x, auto y) { z = x | y; });
}

template <class Target, class Source> void cast(Bench &bench, RoundMode first, RoundMode last)
{
    for (int mode = int(first); mode <= int(last); mode++) {
        bench.run<Target, Source>([&](auto z, auto x, auto) { Cast(z, x, RoundMode(mode), 8); });
    }
}

extern "C" __global__ __vector__ void casts(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    constexpr RoundMode NONE = RoundMode::CAST_NONE, RINT = RoundMode::CAST_RINT, TRUNC = RoundMode::CAST_TRUNC;
    Bench bench(in, out, size_bytes);
    cast<half, int4b_t>(bench, NONE, NONE);
    cast<half, int8_t>(bench, NONE, NONE);
    cast<half, uint8_t>(bench, NONE, NONE);
    cast<half, int16_t>(bench, NONE, TRUNC);
    cast<float, int16_t>(bench, NONE, NONE);
    cast<int4b_t, half>(bench, NONE, TRUNC);
    cast<int8_t, half>(bench, NONE, TRUNC);
    cast<uint8_t, half>(bench, NONE, TRUNC);
    cast<int16_t, half>(bench, RINT, TRUNC);
    cast<int32_t, half>(bench, RINT, TRUNC);
    cast<float, half>(bench, NONE, NONE);
    cast<int32_t, bfloat16_t>(bench, RINT, TRUNC);
    cast<float, bfloat16_t>(bench, NONE, NONE);
    cast<int16_t, int32_t>(bench, NONE, NONE);
    cast<float, int32_t>(bench, NONE, TRUNC);
    cast<int64_t, int32_t>(bench, NONE, NONE);
    cast<int16_t, float>(bench, RINT, TRUNC);
    cast<half, float>(bench, NONE, RoundMode::CAST_ODD);
    cast<bfloat16_t, float>(bench, RINT, TRUNC);
    cast<int32_t, float>(bench, RINT, TRUNC);
    cast<float, float>(bench, RINT, TRUNC);
    cast<int64_t, float>(bench, RINT, TRUNC);
    cast<int32_t, int64_t>(bench, NONE, NONE);
    cast<float, int64_t>(bench, RINT, TRUNC);
}

extern "C" __global__ __vector__ void dequantise(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
{
    Bench bench(in, out, size_bytes);
    SetDeqScale(2.0F, 3, true);
    bench.run<int8_t, int16_t>([](auto z, auto x, auto) { CastDequant<int8_t, int16_t, false, false>(z, x, 32); });
    bench.run<int8_t, int16_t>([](auto z, auto x, auto) { CastDequant<int8_t, int16_t, false, true>(z, x, 32); });
    VdeqInfo info;
    for (int i = 0; i < 16; i++) {
        info.vdeqScale[i] = float(i + 1);
        info.vdeqOffset[i] = int16_t(i);
    }
    bench.run<uint8_t, int16_t>([&](auto z, auto x, auto) {
        SetDeqScale(bench.work<uint64_t>(), info);
        CastDequant<uint8_t, int16_t, true, true, false>(z, x, 32, 1, {});
    });
    bench.run<uint8_t, int16_t>([&](auto z, auto x, auto) {
        SetDeqScale(bench.work<uint64_t>(), info);
        CastDeq(z, x, 32);
    });
    // Both are longer than the reserved end of UB.
    SetDeqScale(half(0.5));
    bench.run<half, int32_t>([](auto z, auto x, auto y) { AddDeqRelu(z, x, y, 2560); });
    bench.run<half, int32_t>([](auto z, auto x, auto y) { AddDeqRelu(z, x, y, 64, 40, {1, 1, 1, 4, 8, 8}); });
    bench.run<int16_t>([](auto z, auto x, auto) { ShiftRight(z, x, int16_t(2), 128, 1, {}, true); });
}
