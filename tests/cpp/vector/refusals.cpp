#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __vector__ void misuse(int scene)
{
    asc_init();
    LocalTensor<float> x(TPosition::VECCALC, 0, 128);
    LocalTensor<uint8_t> bits(TPosition::VECCALC, 512, 32);
    LocalTensor<int32_t> whole(TPosition::VECCALC, 1024, 128);
    uint64_t kept = 0;
    switch (scene) {
    case 0:
        return Cast(whole, x, RoundMode::CAST_NONE, 64);
    case 1:
        return Cast(bits, x, RoundMode::CAST_RINT, 32);
    case 2:
        return Compare(bits, x, x, CMPMODE::LT, 100);
    case 3:
        return Compare(bits, whole, whole, CMPMODE::LT, 64);
    case 4:
        return Select(x, bits, x, x, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    case 5:
        return Select(x, bits, x, 0.0F, SELMODE::VSEL_CMPMASK_SPR, 64);
    case 6:
        return Abs(x, x, 64, 250 + scene, {});
    case 7:
        return GatherMask(x, x, 0, false, 0, {}, kept);
    case 8:
        return Transpose(x, x, bits, {1, 1, 3, 3, TransposeType::TRANSPOSE_NCHW2NHWC});
    case 9:
        return Gather(x, x[64], whole.ReinterpretCast<uint32_t>(), 2, 8);
    default:
        return Transpose(x, x, bits, {});
    }
}
