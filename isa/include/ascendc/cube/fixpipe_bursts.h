// The older spelling of Fixpipe, whose FixpipeParams count bursts and gaps. A burst is a band of 16 columns.
#pragma once

#include "ascendc/cube/fixpipe.h"

namespace AscendC
{

struct QuantParams {
    QuantMode_t quantPre;
    uint64_t deqScalar;

    AICSIM_CALL QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0) : quantPre(mode), deqScalar(scale)
    {
    }
};

struct Nz2NdParams {
    bool nz2ndEn = false;
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint16_t dstNdStride = 0;
    uint16_t originalNSize = 0;

    Nz2NdParams() = default;
    AICSIM_CALL Nz2NdParams(bool enabled, uint16_t matrices, uint16_t source_stride, uint16_t target_stride,
                            uint16_t columns)
        : nz2ndEn(enabled), ndNum(matrices), srcNdStride(source_stride), dstNdStride(target_stride),
          originalNSize(columns)
    {
    }
};

template <class T = int32_t> struct FixpipeParams {
    uint16_t cburstNum = 1;
    uint16_t burstLen = 1;  // blocks of the source
    uint16_t srcStride = 0; // the gap between bursts, in fractals
    uint32_t dstStride = 0; // the gap between bursts in blocks, or for ND the elements of a row
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;

    FixpipeParams() = default;
    AICSIM_CALL FixpipeParams(uint16_t count, uint16_t length, uint16_t source_gap, uint32_t target_gap)
        : cburstNum(count), burstLen(length), srcStride(source_gap), dstStride(target_gap)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

template <class T, class U> AICSIM_CALL AscendC::FixpipeParamsV220 in_rows(const AscendC::FixpipeParams<U> &params)
{
    constexpr uint32_t side = AscendC::BLOCK_CUBE;
    const AscendC::Nz2NdParams &nd = params.nz2ndParams;
    uint16_t rows = params.burstLen * AscendC::ONE_BLK_SIZE / (side * sizeof(U));
    uint16_t columns = nd.nz2ndEn ? nd.originalNSize : params.cburstNum * side;
    uint16_t source_stride = ((rows + side - 1) / side + params.srcStride) * side;
    uint32_t written_blocks = params.burstLen * sizeof(AscendC::PrimT<T>) / sizeof(U);
    uint32_t target_stride = nd.nz2ndEn ? params.dstStride : written_blocks + params.dstStride;
    return AscendC::FixpipeParamsV220(columns, rows, source_stride, target_stride, params.reluEn,
                                      params.quantParams.quantPre, params.quantParams.deqScalar, nd.ndNum,
                                      nd.srcNdStride, nd.dstNdStride, params.unitFlag);
}

} // namespace aicsim

namespace AscendC
{

template <class T, class U, template <class> class Target>
AICSIM_CALL void Fixpipe(const Target<T> &dst, const LocalTensor<U> &src, const FixpipeParams<PrimT<U>> &params)
{
    aicsim::fixpipe(dst, src, aicsim::in_rows<T>(params), params.nz2ndParams.nz2ndEn);
}

template <class T, class U, class S, template <class> class Target>
AICSIM_CALL void Fixpipe(const Target<T> &dst, const LocalTensor<U> &src, const LocalTensor<S> &cbufWorkspace,
                         const FixpipeParams<PrimT<U>> &params)
{
    aicsim::fixpipe(dst, src, cbufWorkspace, aicsim::in_rows<T>(params), params.nz2ndParams.nz2ndEn);
}

} // namespace AscendC
