// DataCopy between row-major matrices (ND) and the cube's columns of blocks (NZ). Only the copy into L1 is one
// instruction. Those to and from UB are a copy for each column.
#pragma once

#include "ascendc/copies/padded.h"
#include "ascendc/std/utility.h"

namespace AscendC
{

struct Nd2NzParams {
    uint16_t ndNum = 0;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 0;
    uint16_t srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    uint16_t dstNzMatrixStride = 0;

    Nd2NzParams() = default;
    AICSIM_CALL Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                            uint16_t source_row_stride, uint16_t target_column_stride, uint16_t target_row_stride,
                            uint16_t target_matrix_stride)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(source_matrix_stride),
          srcDValue(source_row_stride), dstNzC0Stride(target_column_stride), dstNzNStride(target_row_stride),
          dstNzMatrixStride(target_matrix_stride)
    {
    }
};

struct Nz2NdParamsFull {
    uint16_t ndNum = 1;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 1;
    uint16_t srcNStride = 0;
    uint16_t dstDStride = 0;
    uint16_t dstNdMatrixStride = 1;

    Nz2NdParamsFull() = default;
    AICSIM_CALL Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrix_stride,
                                uint16_t source_column_stride, uint16_t target_row_stride,
                                uint16_t target_matrix_stride)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(source_matrix_stride),
          srcNStride(source_column_stride), dstDStride(target_row_stride), dstNdMatrixStride(target_matrix_stride)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

// How many rows the vendor's library gives to one instruction.
constexpr uint32_t rows_per_column_load = 255;
constexpr uint32_t rows_per_column_store = 4095;

// The gap in bytes between the pieces that one column takes from its rows.
AICSIM_CALL uint64_t gap_between_rows(uint32_t rows, uint32_t stride_bytes, uint32_t piece_bytes, const char *stride)
{
    if (stride_bytes >= piece_bytes) {
        return stride_bytes - piece_bytes;
    }
    if (rows > 1) {
        aicsim_stop("range", "rows-overlap", "give the distance from the start of one row to the start of the next",
                    "%s puts rows %u bytes apart, but this copy moves %u bytes of each at a time", stride, stride_bytes,
                    piece_bytes);
    }
    return 0;
}

inline void warn_where_library_and_page_differ(const AscendC::Nd2NzParams &params, uint32_t library_row_stride)
{
    if (params.ndNum > 1 || params.srcNdMatrixStride || params.dstNzMatrixStride ||
        params.dstNzNStride != library_row_stride) {
        aicsim_warn("range", "nd2nz-into-ub",
                    "copy one matrix in each call, with matrix strides of 0 and a dstNzNStride of 1, or of 2 for float",
                    "into UB, the vendor's library does not treat these strides as its page says, so a card may give "
                    "another layout; this run follows the page");
    }
}

// The page says that zeros end a row. The vendor's library leaves the filler of DataCopyPad there, and so does this.
template <class T>
void load_nz_into_ub(const AscendC::LocalTensor<T> &dst, const AscendC::GlobalTensor<T> &src,
                     const AscendC::Nd2NzParams &params)
{
    using element = AscendC::PrimT<T>;
    constexpr uint32_t per_block = AscendC::ONE_BLK_SIZE / sizeof(element);
    // A column of floats is 16 wide, as it is in L0C, where the rows leave room for that.
    constexpr uint32_t usual_column_blocks = is_same<element, float> ? 2 : 1;
    uint32_t width = per_block * AscendC::Std::min(usual_column_blocks, params.dstNzNStride ? params.dstNzNStride : 1);
    warn_where_library_and_page_differ(params, usual_column_blocks);

    for (uint32_t matrix = 0; matrix < params.ndNum; matrix++) {
        for (uint32_t column = 0; column * width < params.dValue; column++) {
            uint32_t elements = AscendC::Std::min(width, params.dValue - column * width);
            bursts piece = {0, elements * sizeof(element), 0, 0};
            piece.source_gap =
                gap_between_rows(params.nValue, params.srcDValue * sizeof(element), piece.length, "srcDValue");
            piece.target_gap = gap_between_rows(params.nValue, params.dstNzNStride * AscendC::ONE_BLK_SIZE,
                                                piece.length, "dstNzNStride") /
                               AscendC::ONE_BLK_SIZE;
            for (uint32_t row = 0; row < params.nValue; row += rows_per_column_load) {
                piece.count = AscendC::Std::min(rows_per_column_load, params.nValue - row);
                uint32_t block = column * params.dstNzC0Stride + row * params.dstNzNStride;
                load_padded(dst[matrix * params.dstNzMatrixStride + block * per_block],
                            src[matrix * params.srcNdMatrixStride + row * params.srcDValue + column * width], piece,
                            AscendC::DataCopyPadParams());
            }
        }
    }
}

template <class T>
void store_nz_from_ub(const AscendC::GlobalTensor<T> &dst, const AscendC::LocalTensor<T> &src,
                      const AscendC::Nz2NdParamsFull &params)
{
    constexpr uint32_t width = AscendC::BLOCK_CUBE;
    constexpr uint32_t element_bytes = sizeof(AscendC::PrimT<T>);
    for (uint32_t matrix = 0; matrix < params.ndNum; matrix++) {
        for (uint32_t column = 0; column * width < params.dValue; column++) {
            bursts piece = {0, width * element_bytes, 0, 0};
            piece.target_gap =
                gap_between_rows(params.nValue, params.dstDStride * element_bytes, piece.length, "dstDStride");
            for (uint32_t row = 0; row < params.nValue; row += rows_per_column_store) {
                piece.count = AscendC::Std::min(rows_per_column_store, params.nValue - row);
                uint32_t source_row = matrix * params.srcNdMatrixStride * width + column * params.srcNStride + row;
                store_unaligned(dst[matrix * params.dstNdMatrixStride + row * params.dstDStride + column * width],
                                src[source_row * width], piece);
            }
        }
    }
}

template <class T>
AICSIM_CALL void ask_for_nd2nz(const AscendC::LocalTensor<T> &dst, void *gm, const AscendC::Nd2NzParams &params)
{
    mm::post_copy(pointer(dst), gm, sizeof(stand_in<T>), params.ndNum, params.nValue, params.dValue,
                  params.srcNdMatrixStride, params.srcDValue, params.dstNzC0Stride, params.dstNzNStride,
                  params.dstNzMatrixStride);
}

// The data go through GM. True on the core that starts them on their way.
template <class T>
AICSIM_CALL bool sends_ub_to_l1(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &src)
{
    require_width<T>(4, 32, "ND to NZ");
    if (memory(src) != Hardware::UB || memory(dst) != Hardware::L1) {
        refuse_path(position(src), position(dst), "ND to NZ copies from GM to L1 or UB, and from UB to L1");
    }
    return ASCEND_IS_AIV;
}

} // namespace aicsim

namespace AscendC
{

template <class T>
AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Nd2NzParams &params)
{
    using word = aicsim::stand_in<T>;
    aicsim::require_width<T>(4, 32, "ND to NZ");
    if (aicsim::memory(dst) == Hardware::UB) {
        aicsim::require_width<T>(8, 32, "ND to NZ into UB");
        if ASCEND_IS_AIV {
            aicsim::load_nz_into_ub(dst, src, params);
        }
    } else if (aicsim::memory(dst) != Hardware::L1) {
        aicsim::refuse_path(TPosition::GM, aicsim::position(dst), "ND to NZ copies from GM to L1 or UB");
    } else if ASCEND_IS_AIC {
        asc_copy_gm2l1_nd2nz(aicsim::pointer_as<word>(dst), aicsim::pointer_as<word>(src), params.ndNum, params.nValue,
                             params.dValue, params.srcNdMatrixStride, params.srcDValue, params.dstNzC0Stride,
                             params.dstNzNStride, params.dstNzMatrixStride);
    } else if (aicsim::position(dst) == TPosition::TSCM) {
        aicsim::ask_for_nd2nz(dst, aicsim::pointer(src), params);
    }
}

template <class T>
AICSIM_CALL void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const Nz2NdParamsFull &params)
{
    aicsim::require_width<T>(16, 32, "NZ to ND");
    if (params.dValue % BLOCK_CUBE != 0) {
        aicsim_stop("range", "nz2nd-columns", "round dValue up, or copy the last columns with DataCopyPad",
                    "dValue is %u, but NZ to ND takes a multiple of %d", params.dValue, BLOCK_CUBE);
    }
    aicsim::store_nz_from_ub(dst, src, params);
}

template <class T>
AICSIM_CALL void DataCopy(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Nd2NzParams &params)
{
    if (aicsim::sends_ub_to_l1(dst, src)) {
        aicsim::ask_for_nd2nz(dst, aicsim::mm::core_mailbox.stage(aicsim::pointer(src), src.GetLength()), params);
    }
}

// `toWorkspace` is a DataCopyParams or a DataCopyExtParams.
template <class T, class Params = DataCopyExtParams>
AICSIM_CALL void DataCopyPad(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Params &toWorkspace,
                             const Nd2NzParams &params)
{
    if (aicsim::sends_ub_to_l1(dst, src)) {
        GlobalTensor<T> staged;
        staged.SetGlobalBuffer((PrimT<T> *)aicsim::mm::core_mailbox.begin_staging(aicsim::pointer(src)));
        DataCopyPad(staged, src, toWorkspace);
        aicsim::ask_for_nd2nz(dst, aicsim::pointer(staged), params);
    }
}

} // namespace AscendC
