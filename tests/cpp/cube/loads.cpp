// The ways into L1, and a convolution by img2col.
#include "tensors.h"

static void load_l1(GM_ADDR x, const uint32_t *f, l1_form form)
{
    LocalTensor<uint16_t> l1 = stage<uint16_t>(TPosition::A1);
    GlobalTensor<uint16_t> in = global<uint16_t>(x);
    switch (form) {
    case L1_COUNT:
        return DataCopy(l1, in, f[0]);
    case L1_BURSTS:
        return DataCopy(l1, in, DataCopyParams(f[0], f[1], f[2], f[3]));
    case L1_NZ:
        return DataCopy(l1, in, Nd2NzParams(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7])); // loads NZ
    case L1_FRACTALS:
        return LoadData(l1, in, LoadData2dParams(f[0], f[1], f[2], 0, f[3], f[5], f[4])); // loads fractals
    case L1_FILL:
        return InitConstValue(l1, InitConstValueParams<uint16_t>(f[0], f[1], f[2], f[3])); // fills
    case L1_FILL_FLOATS:
        return Fill(l1.ReinterpretCast<float>(), {(uint16_t)f[0], (uint16_t)f[1], (uint16_t)f[2], 1.5F});
    case L1_PADDED:
        return DataCopyPad(l1, in, DataCopyExtParams(1, 2, 0, 0, 0), {}); // pads
    case L1_TO_UB:
        return DataCopy(stage<uint16_t>(TPosition::VECIN), l1, 16); // goes to UB
    case L1_AS_ON_3510:
        return LoadData(l1, in, LoadData2DParamsV2()); // is for another chip
    }
}

// L1 starts with the bytes of `y`, and ends there.
extern "C" __global__ __cube__ void into_l1(GM_ADDR x, GM_ADDR y, GM_ADDR fields, uint32_t form)
{
    InitSocState();
    DataCopy(stage<uint8_t>(TPosition::A1), global<uint8_t>(y), STAGE_BYTES);
    drain();
    load_l1(x, (__gm__ uint32_t *)fields, (l1_form)form);
    drain();
    DataCopy(global<uint8_t>(y), stage<uint8_t>(TPosition::A1), STAGE_BYTES);
}

static void unfold(const LocalTensor<half> &a2, const LocalTensor<half> &a1, LoadData3DParamsV2<half> p,
                   convolution_form form)
{
    if (form == SETS_REGISTERS) {
        return LoadData(a2, a1, p);
    }
    SetFmatrix(p.l1H, p.l1W, p.padList, FmatrixMode::FMATRIX_LEFT);
    SetLoadDataPaddingValue(p.padValue);
    SetLoadDataBoundary(0);
    if (form == PACKED) {
        uint64_t window = (uint64_t)p.mExtension << 16 | p.kExtension;
        uint64_t filter = (uint64_t)p.dilationFilterH << 40 | (uint64_t)p.dilationFilterW << 32 | p.filterH << 24 |
                          p.filterW << 16 | p.strideH << 8 | p.strideW;
        return LoadData(a2, a1,
                        LoadData3DParamsV2Pro(p.channelSize, false, false, false, false, false, window, filter));
    }
    if (form == REPEATED) {
        SetLoadDataRepeat({1, (uint8_t)(p.mExtension / 16), 0});
        p.mExtension = 16;
    }
    static constexpr IsResetLoad3dConfig keep = {false, false};
    p.l1H = p.l1W = 1;
    p.padValue = 99;
    LoadData<half, keep>(a2, a1, p);
    SetLoadDataRepeat({});
}

// `map` is height x width x channels, and `weights` has a row for each filter. The fields are the height, the width,
// four pads, then the stride, the filter and the dilation, each across and down, the padding's value, and the pixels of
// the result.
extern "C" __global__ __cube__ void convolve(GM_ADDR map, GM_ADDR weights, GM_ADDR result, GM_ADDR fields,
                                             uint32_t form)
{
    InitSocState();
    const uint32_t *f = (__gm__ uint32_t *)fields;
    const uint8_t pads[] = {(uint8_t)f[2], (uint8_t)f[3], (uint8_t)f[4], (uint8_t)f[5]};
    uint16_t m = f[13], k = f[8] * f[9] * CONVOLUTION_CHANNELS, n = CONVOLUTION_FILTERS;
    LocalTensor<half> a1 = stage<half>(TPosition::A1), b1 = stage<half>(TPosition::B1, 1);
    LocalTensor<half> a2 = stage<half>(TPosition::A2), b2 = stage<half>(TPosition::B2);
    LocalTensor<float> c = stage<float>(TPosition::CO1);
    DataCopy(a1, global<half>(map), f[0] * f[1] * CONVOLUTION_CHANNELS);
    DataCopy(b1, global<half>(weights), Nd2NzParams(1, n, k, 0, k, n, 1, 0));
    drain();
    unfold(a2, a1,
           LoadData3DParamsV2<half>(pads, f[0], f[1], CONVOLUTION_CHANNELS, k, m, 0, 0, f[6], f[7], f[8], f[9], f[10],
                                    f[11], false, false, (half)(float)f[12]),
           (convolution_form)form);
    LoadData(b2, b1, LoadData2DParams(0, k / 16, 1, 0, 0, false, 0));
    drain();
    Mmad(c, a2, b2, MmadParams(m, n, k, 0, false, true));
    drain();
    Fixpipe(global<float>(result), c, FixpipeParamsV220(n, m, m, n, false));
}
