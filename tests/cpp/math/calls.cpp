// Makes one high-level call on the tensors x, y and z, as an `order` says.
#include "kernel_operator.h"

#include "calls.h"

using namespace AscendC;
using Bytes = LocalTensor<uint8_t>;

constexpr CumSumConfig DOWN{false, false, true};
constexpr CumSumConfig DOWN_SKLANSKY{false, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};

struct Operands {
    Bytes x, y, z, space;
    order asked;

    template <class T> void formula() const
    {
        LocalTensor<T> a = x.ReinterpretCast<T>(), b = y.ReinterpretCast<T>(), c = z.ReinterpretCast<T>();
        uint32_t n = asked.rows * asked.columns;
        switch (asked.call) {
        case SIN:
            return Sin(c, a, space, n);
        case COS:
            return Cos(c, a, space, n);
        case TAN:
            return Tan(c, a, space, n);
        case ASIN:
            return Asin(c, a, space, n);
        case ACOS:
            return Acos(c, a, space, n);
        case ATAN:
            return Atan(c, a, space, n);
        case SINH:
            return Sinh(c, a, space, n);
        case COSH:
            return Cosh(c, a, space, n);
        case TANH:
            return Tanh(c, a, space, n);
        case ASINH:
            return Asinh(c, a, space, n);
        case ACOSH:
            return Acosh(c, a, space, n);
        case ATANH:
            return Atanh(c, a, space, n);
        case LOG2:
            return Log2(c, a, space, n);
        case ERF:
            return Erf(c, a, space, n);
        case ERFC:
            return Erfc(c, a, space, n);
        case LGAMMA:
            return Lgamma(c, a, space, n);
        case DIGAMMA:
            return Digamma(c, a, space, n);
        case CEIL:
            return Ceil(c, a, space, n);
        case FLOOR:
            return Floor(c, a, space, n);
        case ROUND:
            return Round(c, a, space, n);
        case TRUNC:
            return Trunc(c, a, space, n);
        case FRAC:
            return Frac(c, a, space, n);
        case SIGN:
            return Sign(c, a, space, n);
        case SIGMOID:
            return Sigmoid(c, a, space, n);
        case GELU:
            return Gelu(c, a, space, n);
        case EXP:
            return Exp<T, 10>(c, a, space, n);
        case LOG:
            return Log(c, a, n);
        case LOG10:
            return Log10(c, a, n);
        case CLAMP_MAX:
            return ClampMax(c, a, space, T(2), n);
        case CLAMP_MIN:
            return ClampMin(c, a, space, T(2), n);
        case AXPY:
            return Axpy(c, a, T(3), space, n);
        case FMOD:
            return Fmod(c, a, b, space, n);
        case POWER:
            return Power(c, a, b, space, n);
        case CUBE:
            return Power(c, a, T(3), space, n);
        case POWER_OF_TWO:
            return Power(c, T(2), a, space, n);
        case SILU:
            return Silu(c, a, n);
        case SWISH:
            return Swish(c, a, n, T(1.5));
        case GELU_PRECISE:
            return Gelu<T, true>(c, a, space, n);
        case GELU_ROUGH:
            return Gelu<T, true, true>(c, a, space, n);
        case FASTER_GELU:
            return FasterGelu(c, a, space, n);
        case FASTER_GELU_V2:
            return FasterGeluV2(c, a, space, n);
        case GEGLU:
            return GeGLU(c, b, a, space, n);
        case SWIGLU:
            return SwiGLU(c, b, a, 1.5f, space, n);
        case REGLU:
            return ReGlu(c, b, a, space, n);
        default:
            return shaped(a, b, c);
        }
    }

    template <class T> void shaped(LocalTensor<T> a, LocalTensor<T> b, LocalTensor<T> c) const
    {
        auto [call, is_half, space_bytes, rows, columns, other] = asked;
        uint32_t n = rows * columns;
        switch (call) {
        case QUANT:
            return AscendQuant(z.ReinterpretCast<int8_t>(), a, space, 2.5f, -3, n);
        case QUANT_CHANNELS:
            return AscendQuant(z.ReinterpretCast<int8_t>(), a, space, b, b[columns], columns, columns, n);
        case SELECT_BYTES:
            return SelectWithBytesMask(c, a, T(-1), y, space, {rows, columns, other});
        case SELECT_WORDS:
            return Select(c, T(-1), a, y.ReinterpretCast<int32_t>(), space, {rows, columns, other});
        case DROP_OUT:
            return DropOut(c, a, y, space, 0.25f, {rows, columns, other});
        case SUM_DOWN:
            return CumSum<T, DOWN>(c, c[n], a, space, {rows, columns});
        case SUM_DOWN_SKLANSKY:
            return CumSum<T, DOWN_SKLANSKY>(c, c[n], a, space, {rows, columns});
        case SUM_ALONG:
            return CumSum(c, c[n], a, space, {rows, columns});
        case ARANGE:
            return ArithProgression(c, T(-7), T(0.5), n);
        }
    }

    template <class T> void antiquantise() const
    {
        auto [call, is_half, space_bytes, rows, columns, groups] = asked;
        LocalTensor<T> c = z.ReinterpretCast<T>(), scales = y.ReinterpretCast<T>(), offsets = scales[OPERAND_BYTES / 4];
        LocalTensor<int8_t> bytes = x.ReinterpretCast<int8_t>();
        LocalTensor<int4b_t> nibbles = x.ReinterpretCast<int4b_t>();
        bytes.SetSize(rows * columns);
        nibbles.SetSize(rows * columns);
        switch (call) {
        case ANTIQUANT:
            return AscendAntiQuant<int8_t, T, false>(c, bytes, offsets, scales, space, rows,
                                                     {groups, columns, groups, columns});
        case ANTIQUANT_TRANSPOSED:
            return AscendAntiQuant<int8_t, T, true>(c, bytes, offsets, scales, space, columns,
                                                    {rows, groups, rows, groups});
        case ANTIQUANT_INT4:
            return AscendAntiQuant<int4b_t, T, false>(c, nibbles, T(2), T(3), space, rows);
        }
    }

    void other_types() const
    {
        LocalTensor<int32_t> sums = x.ReinterpretCast<int32_t>();
        LocalTensor<float> a = x.ReinterpretCast<float>(), b = y.ReinterpretCast<float>(),
                           c = z.ReinterpretCast<float>();
        DequantParams shape{asked.rows, asked.columns, asked.other};
        uint32_t n = asked.rows * asked.columns;
        switch (asked.call) {
        case XOR:
            return Xor(z.ReinterpretCast<int16_t>(), x.ReinterpretCast<int16_t>(), y.ReinterpretCast<int16_t>(), space,
                       n);
        case INTEGER_POWER:
            return Power(z.ReinterpretCast<int32_t>(), sums, y.ReinterpretCast<int32_t>(), space, n);
        case DEQUANT_HALF:
            return AscendDequant(z.ReinterpretCast<half>(), sums, y.ReinterpretCast<uint64_t>(), space, shape);
        case DEQUANT_BFLOAT16:
            return AscendDequant(z.ReinterpretCast<bfloat16_t>(), sums, y.ReinterpretCast<bfloat16_t>(), space, shape);
        case DEQUANT_SCALAR:
            return AscendDequant(c, sums, 0.5f, space, shape);
        case DEQUANT_OLD:
            b.SetSize(asked.other);
            return AscendDequant(c, sums, b, n);
        case SILU_IN_PLACE:
            return Silu(a, a, n);
        case TANH_IN_PLACE:
            return Tanh(c, c, n);
        case GELU_IN_PLACE:
            return Gelu(c, c, n);
        case SPACE_IS_SOURCE:
            return Erf(c, a, x, n);
        case FULL_UB:
            return fill_ub(), Sin(c, a, n);
        default:
            return asked.is_half ? antiquantise<half>() : antiquantise<bfloat16_t>();
        }
    }

    static void fill_ub()
    {
        Bytes rest;
        PopStackBuffer<uint8_t, TPosition::LCM>(rest);
        TBuf<TPosition::VECCALC> filler;
        GetTPipePtr()->InitBuffer(filler, rest.GetSize() - 64);
    }
};

extern "C" __global__ __aicore__ void call(GM_ADDR request, GM_ADDR x, GM_ADDR y, GM_ADDR z)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[4];
    order asked;
    for (int i = 0; i < sizeof asked / 4; i++) {
        ((uint32_t *)&asked)[i] = ((__gm__ uint32_t *)request)[i];
    }
    GM_ADDR places[] = {x, y, z};
    GlobalTensor<uint8_t> global;
    for (int i = 0; i < 3; i++) {
        pipe.InitBuffer(buffers[i], OPERAND_BYTES);
        global.SetGlobalBuffer(places[i]);
        DataCopy(buffers[i].Get<uint8_t>(), global, OPERAND_BYTES);
    }
    Operands operands{buffers[0].Get<uint8_t>(), buffers[1].Get<uint8_t>(), buffers[2].Get<uint8_t>(), {}, asked};
    if (asked.space_bytes) {
        pipe.InitBuffer(buffers[3], asked.space_bytes);
        operands.space = buffers[3].Get<uint8_t>();
    }
    SetFlag<HardEvent::MTE2_V>(0);
    WaitFlag<HardEvent::MTE2_V>(0);
    if (asked.call >= XOR) {
        operands.other_types();
    } else if (asked.is_half) {
        operands.formula<half>();
    } else {
        operands.formula<float>();
    }
    SetFlag<HardEvent::V_MTE3>(0);
    WaitFlag<HardEvent::V_MTE3>(0);
    DataCopy(global, operands.z, OPERAND_BYTES);
}
