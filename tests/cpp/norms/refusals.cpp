// Calls on rows that break a rule of their page. The entry gets the number of the fault to commit.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __vector__ void refused(uint32_t fault)
{
    InitSocState();
    LocalTensor<float> x(TPosition::VECCALC, 0, 1024), y(TPosition::VECCALC, 4096, 1024);
    LocalTensor<uint8_t> space(TPosition::VECCALC, 8192, 4096), small(TPosition::VECCALC, 16384, 512);
    Duplicate(x, 1.0f, 1024);
    uint32_t row[] = {1, 12}, column[] = {4, 1}, rows[] = {4, 12};
    switch (fault) {
    case 0:
        return SoftMax(y, x, small, {}, {4, 64, 4, 64}); // small space
    case 1:
        return SoftMax(y, x, space, {}, {4, 60, 4, 60}); // ragged rows
    case 2:
        return SoftMax(y, x, space, {}); // no shape
    case 3:
        return SoftMax(y, x, x.ReinterpretCast<uint8_t>(), {}, {4, 64, 4, 64}); // space is source
    case 4:
        return SoftMax<float, false, true>(y, x, space, {}, {4, 64, 4, 64}); // not basic
    case 5:
        return RmsNorm(y, x, x, space, 1e-6f, {}); // empty tiling
    case 6:
        return ReduceSum<float, Pattern::Reduce::AR>(x[8], x, space, rows, true); // result in source
    case 7:
        return Sum(y, x, space, {1, 64, 65}); // long sum
    case 8:
        return Broadcast<float, 2, 0>(y, x, rows, row, space); // ragged broadcast
    case 9:
        return Broadcast<float, 2, 0>(y, x, rows, column, space); // wrong axis
    }
}
