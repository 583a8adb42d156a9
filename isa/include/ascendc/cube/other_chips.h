// The cube calls of other chips. A file that serves several chips names them in code that arch 2201 never runs, so they
// are declared, and are an error when they run.
#pragma once

#include "ascendc/copies/blocks.h"
#include "ascendc/cube/load_3d.h"

namespace aicsim
{

[[noreturn]] inline void refuse_call(const char *call, const char *fix)
{
    aicsim_stop("unsupported", "other-chip", fix, "arch 2201 has no %s", call);
}

} // namespace aicsim

namespace AscendC
{

struct LoadData2DParamsV2 {
    uint32_t mStartPosition = 0, kStartPosition = 0;
    uint16_t mStep = 0, kStep = 0;
    int32_t srcStride = 0;
    uint16_t dstStride = 0;
    bool ifTranspose = false;
    uint8_t sid = 0;
};

struct LoadData2dTransposeParamsV2 {
    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
    uint8_t addrMode = 0;
};

template <class T, class Source> void LoadData(const LocalTensor<T> &, const Source &, const LoadData2DParamsV2 &)
{
    aicsim::refuse_call("LoadData with LoadData2DParamsV2", "use LoadData2DParams");
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T> &, const LocalTensor<T> &, const LoadData2dTransposeParamsV2 &)
{
    aicsim::refuse_call("LoadDataWithTranspose with LoadData2dTransposeParamsV2", "use LoadData2dTransposeParams");
}

template <class T, const IsResetLoad3dConfig & = IS_RESER_LOAD3D_DEFAULT_CONFIG, class Params>
void LoadDataWithStride(const LocalTensor<T> &, const LocalTensor<T> &, const Params &)
{
    aicsim::refuse_call("LoadDataWithStride", "use LoadData");
}

template <class... Operands> void MmadMx(const Operands &...)
{
    aicsim::refuse_call("MmadMx", "use Mmad");
}

template <class... Operands> void LoadDataUnzip(const Operands &...)
{
    aicsim::refuse_call("LoadDataUnzip", "keep the weights uncompressed, and use LoadData");
}

template <class... Operands> void LoadUnzipIndex(const Operands &...)
{
    aicsim::refuse_call("LoadUnzipIndex", "keep the weights uncompressed, and use LoadData");
}

template <class... Operands> void BroadCastVecToMM(const Operands &...)
{
    aicsim::refuse_call("BroadCastVecToMM", "copy the bias to C2, and pass it to Mmad");
}

template <class... Operands> void SetFixPipeAddr(const Operands &...)
{
    aicsim::refuse_call("SetFixPipeAddr", NULL);
}

inline void SetFixPipeClipRelu(uint64_t)
{
    aicsim::refuse_call("SetFixPipeClipRelu", NULL);
}

template <class T, uint8_t = 0, class Length = DataCopyParams>
void DataCopyL1ToUB(const LocalTensor<T> &, const LocalTensor<T> &, const Length &)
{
    aicsim::refuse_call("DataCopyL1ToUB", "pass the data through GM");
}

} // namespace AscendC
