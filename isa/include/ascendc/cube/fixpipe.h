// Fixpipe: it sets the registers that its parameters ask for, and then copies out of L0C.
#pragma once

#include "ascendc/cube/write_out.h"
#include "ascendc/std/utility.h"

namespace AscendC
{

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
    CO2Layout format;
    bool isToUB;

    constexpr FixpipeConfig(CO2Layout layout, bool to_ub = false) : format(layout), isToUB(to_ub)
    {
    }
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
    uint16_t nSize = 0;
    uint16_t mSize = 0;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    bool reluEn = false;
    QuantMode_t quantPre = NoQuant;
    uint64_t deqScalar = 0;
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint16_t dstNdStride = 0;
    uint8_t unitFlag = 0;
    bool isChannelSplit = false;

    FixpipeParamsV220() = default;
    AICSIM_CALL FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t source_stride, uint32_t target_stride,
                                  bool relu, QuantMode_t mode = NoQuant, int64_t scale = 0, uint16_t matrices = 1,
                                  uint16_t source_matrix_stride = 0, uint16_t target_matrix_stride = 0,
                                  uint8_t unit_flag = 0, bool splits_channels = false)
        : nSize(columns), mSize(rows), srcStride(source_stride), dstStride(target_stride), reluEn(relu), quantPre(mode),
          deqScalar(scale), ndNum(matrices), srcNdStride(source_matrix_stride), dstNdStride(target_matrix_stride),
          unitFlag(unit_flag), isChannelSplit(splits_channels)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

template <class Target> constexpr bool is_in_gm = false;
template <class T> inline constexpr bool is_in_gm<AscendC::GlobalTensor<T>> = true;

// L1 is always written in NZ, so there the default of CFG_ROW_MAJOR asks for nothing.
template <class Target, const AscendC::FixpipeConfig &config> constexpr bool writes_rows()
{
    static_assert(config.format != AscendC::CO2Layout::COLUMN_MAJOR, "arch 2201 has no CFG_COLUMN_MAJOR");
    static_assert(!config.isToUB, "arch 2201 has no Fixpipe to UB");
    return is_in_gm<Target> && config.format == AscendC::CO2Layout::ROW_MAJOR;
}

// Sets the registers, and gives the copy that is left to make.
AICSIM_CALL AscendC::DataCopyCO12DstParams prepare_fixpipe(const AscendC::FixpipeParamsV220 &params, bool to_nd)
{
    if (to_nd) {
        AscendC::SetFixpipeNz2ndFlag(params.ndNum, params.srcNdStride, params.dstNdStride);
    }
    if (params.quantPre == DEQF16 || params.quantPre == QF322B8_PRE || params.quantPre == REQ8) {
        AscendC::SetFixpipePreQuantFlag(params.deqScalar);
    }
    AscendC::DataCopyCO12DstParams copy(params.nSize, params.mSize, params.dstStride, params.srcStride, params.quantPre,
                                        params.reluEn, params.isChannelSplit, to_nd);
    copy.unitFlag = params.unitFlag;
    return copy;
}

template <class Target, class U>
AICSIM_CALL void fixpipe(const Target &dst, const AscendC::LocalTensor<U> &src,
                         const AscendC::FixpipeParamsV220 &params, bool to_nd)
{
    if (!on_cube_core()) {
        return;
    }
    AscendC::DataCopyCO12DstParams copy = prepare_fixpipe(params, to_nd);
    if constexpr (is_in_gm<Target>) {
        asc_sync_pipe(PIPE_FIX);
    }
    AscendC::DataCopy(dst, src, copy);
}

// With a scale for each column. The scales pass through the start of the fixpipe's buffer: all at once if they fit in
// it, or else half a buffer at a time.
template <class Target, class U, class S>
AICSIM_CALL void fixpipe(const Target &dst, const AscendC::LocalTensor<U> &src, const AscendC::LocalTensor<S> &scales,
                         const AscendC::FixpipeParamsV220 &params, bool to_nd)
{
    static_assert(is_same<AscendC::PrimT<S>, uint64_t>, "Fixpipe takes scales of uint64_t");
    constexpr uint32_t buffer_scales = 256;
    constexpr uint32_t scales_per_block = scale_block_bytes / sizeof(uint64_t);
    constexpr uint32_t element_bytes = sizeof(typename Target::PrimType);
    constexpr uint32_t band_columns = element_bytes == 1 ? 2 * AscendC::BLOCK_CUBE : AscendC::BLOCK_CUBE;
    if (!on_cube_core()) {
        return;
    }
    require_memory(scales, TPosition::C1, "cbufWorkspace");
    if (params.quantPre != VDEQF16 && params.quantPre != VQF322B8_PRE && params.quantPre != VREQ8) {
        aicsim_stop("range", "scales-unused", "leave out cbufWorkspace, or set quantPre",
                    "with cbufWorkspace a card copies nothing unless quantPre is VDEQF16, VQF322B8_PRE or VREQ8");
    }
    AscendC::DataCopyCO12DstParams copy = prepare_fixpipe(params, to_nd);
    void *table = aicsim_buffer(AICSIM_FB, "the scales of Fixpipe", 0, buffer_scales * sizeof(uint64_t));
    uint32_t step = params.nSize <= buffer_scales ? buffer_scales : buffer_scales / 2;
    for (uint32_t first = 0; first < params.nSize; first += step) {
        copy.nSize = AscendC::Std::min(step, params.nSize - first);
        asc_sync_pipe(PIPE_FIX); // an earlier copy may still read the table
        asc_copy_l12fb(table, pointer(scales[first]), 1, (copy.nSize + scales_per_block - 1) / scales_per_block, 0, 0);
        asc_set_l0c2gm_config(0, 0, false);
        asc_sync_pipe(PIPE_FIX);
        uint64_t nz_offset = (uint64_t)first / band_columns * params.dstStride * AscendC::ONE_BLK_SIZE / element_bytes;
        AscendC::DataCopy(dst[to_nd ? first : nz_offset], src[first * params.srcStride], copy);
    }
}

} // namespace aicsim

namespace AscendC
{

template <class T, class U, const FixpipeConfig &config = CFG_ROW_MAJOR>
AICSIM_CALL void Fixpipe(const GlobalTensor<T> &dst, const LocalTensor<U> &src, const FixpipeParamsV220 &params)
{
    aicsim::fixpipe(dst, src, params, aicsim::writes_rows<GlobalTensor<T>, config>());
}

template <class T, class U, const FixpipeConfig &config = CFG_ROW_MAJOR>
AICSIM_CALL void Fixpipe(const LocalTensor<T> &dst, const LocalTensor<U> &src, const FixpipeParamsV220 &params)
{
    aicsim::fixpipe(dst, src, params, aicsim::writes_rows<LocalTensor<T>, config>());
}

template <class T, class U, const FixpipeConfig &config = CFG_ROW_MAJOR, class S = uint64_t>
AICSIM_CALL void Fixpipe(const GlobalTensor<T> &dst, const LocalTensor<U> &src, const LocalTensor<S> &cbufWorkspace,
                         const FixpipeParamsV220 &params)
{
    aicsim::fixpipe(dst, src, cbufWorkspace, params, aicsim::writes_rows<GlobalTensor<T>, config>());
}

template <class T, class U, const FixpipeConfig &config = CFG_ROW_MAJOR, class S = uint64_t>
AICSIM_CALL void Fixpipe(const LocalTensor<T> &dst, const LocalTensor<U> &src, const LocalTensor<S> &cbufWorkspace,
                         const FixpipeParamsV220 &params)
{
    aicsim::fixpipe(dst, src, cbufWorkspace, params, aicsim::writes_rows<LocalTensor<T>, config>());
}

} // namespace AscendC
