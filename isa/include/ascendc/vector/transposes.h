// Transposes of 16 blocks, and the changes of layout that are made of them.
#pragma once

#include "ascendc/vector/steps.h"

namespace AscendC
{

struct TransDataTo5HDParams {
    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;

    constexpr TransDataTo5HDParams() = default;
    constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep, uint16_t srcRep)
        : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRep), srcRepStride(srcRep)
    {
    }
};

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE,
    TRANSPOSE_NZ2ND_0213,
    TRANSPOSE_NZ2NZ_0213,
    TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITHOUT_N,
    TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM,
    TRANSPOSE_GRAD_ND_UB_GM,
    TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC,
    TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;

    constexpr TransposeParamsExt() = default;
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type)
    {
    }
};

template <class T>
AICSIM_CALL void TransDataTo5HD(const uint64_t dstList[NCHW_CONV_ADDR_LIST_SIZE],
                                const uint64_t srcList[NCHW_CONV_ADDR_LIST_SIZE],
                                const TransDataTo5HDParams &nchwconvParams)
{
    constexpr size_t element_bytes = sizeof(PrimT<T>);
    static_assert(element_bytes <= 4, "TransDataTo5HD takes a type of 8, 16 or 32 bits");
    if (!aicsim::vector::on_vector_core()) {
        return;
    }
    asc_set_va_reg(VA0, dstList);
    asc_set_va_reg(VA1, dstList + 8);
    asc_set_va_reg(VA2, srcList);
    asc_set_va_reg(VA3, srcList + 8);
    const auto &[dst_high, src_high, repeats, dst_stride, src_stride] = nchwconvParams;
    if constexpr (element_bytes == 1) {
        asc_transto5hd_b8(VA0, VA2, repeats, dst_stride, src_stride, dst_high, src_high);
    } else if constexpr (element_bytes == 2) {
        asc_transto5hd_b16(VA0, VA2, repeats, dst_stride, src_stride);
    } else {
        asc_transto5hd_b32(VA0, VA2, repeats, dst_stride, src_stride);
    }
}

template <class T>
AICSIM_CALL void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                                const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                                const TransDataTo5HDParams &nchwconvParams)
{
    uint64_t targets[NCHW_CONV_ADDR_LIST_SIZE], sources[NCHW_CONV_ADDR_LIST_SIZE];
    for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; i++) {
        targets[i] = (uint64_t)aicsim::pointer(dstList[i]);
        sources[i] = (uint64_t)aicsim::pointer(srcList[i]);
    }
    TransDataTo5HD<T>(targets, sources, nchwconvParams);
}

// The two tensors hold the lists of addresses.
template <class T>
AICSIM_CALL void TransDataTo5HD(const LocalTensor<uint64_t> &dst, const LocalTensor<uint64_t> &src,
                                const TransDataTo5HDParams &nchwconvParams)
{
    if (!aicsim::vector::on_vector_core()) {
        return;
    }
    aicsim::vector::wait_for_vector_pipe();
    uint64_t targets[NCHW_CONV_ADDR_LIST_SIZE], sources[NCHW_CONV_ADDR_LIST_SIZE];
    for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; i++) {
        targets[i] = dst.GetValue(i);
        sources[i] = src.GetValue(i);
    }
    TransDataTo5HD<T>(targets, sources, nchwconvParams);
}

template <class T> AICSIM_CALL void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src)
{
    static_assert(sizeof(PrimT<T>) == 2, "Transpose of 16 x 16 elements takes a type of 16 bits");
    if (aicsim::vector::on_vector_core()) {
        asc_transpose(aicsim::pointer_as<uint16_t>(dst), aicsim::pointer_as<uint16_t>(src));
    }
}

} // namespace AscendC
