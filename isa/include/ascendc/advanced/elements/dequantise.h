// AscendDequant: int32_t sums times a scale, in float.
#pragma once

#include "ascendc/advanced/elements/rescale.h"

namespace AscendC
{

enum DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m, n, calCount; // of the n elements of a row, the first calCount are scaled
};

} // namespace AscendC

namespace aicsim::advanced::elements
{

template <AscendC::DeQuantMode mode, class T, class Scale>
void dequantise(const LocalTensor<T> &dst, const LocalTensor<int32_t> &src, const Scale &scale,
                const LocalTensor<uint8_t> &shared, AscendC::DequantParams shape)
{
    if (!on_vector_core() || shape.m == 0) {
        return;
    }
    auto [rows, width, used] = shape;
    require_multiple("AscendDequant", "n", width, vector::per_block<int32_t>);
    require_within("AscendDequant", "calCount", used, 1, width);
    bool holds_rows = rows == 1 && used % vector::per_block<T> == 0 && width % used == 0;
    if (mode == AscendC::DEQUANT_WITH_SINGLE_ROW && holds_rows) {
        rows = width / used;
        width = used;
    }
    matrix<T> target{pointer(dst), rows, used, AscendC::AlignUp(width, vector::per_block<T>)};
    matrix<int32_t> source{pointer(src), rows, used, width};
    extent written{"dst", dst, rows * target.pitch}, read{"the source", src, rows * width};
    forbid_overlap("AscendDequant", written, read);
    temporary space("AscendDequant", shared, space::dequant_bytes(1, width));
    rescale<float, Scale>(target, source, space, [&](const auto &values) { values.times(scale); });
    space.keep_apart_from(written);
    space.keep_apart_from(read);
}

} // namespace aicsim::advanced::elements

namespace AscendC
{

template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, const LocalTensor<scaleT> &deqScale,
                   const LocalTensor<uint8_t> &sharedTmpBuffer, DequantParams params)
{
    using aicsim::is_one_of;
    static_assert((is_one_of<dstT, half> && is_one_of<scaleT, uint64_t>) ||
                      (is_one_of<dstT, float, bfloat16_t> && is_one_of<scaleT, float, bfloat16_t>),
                  "AscendDequant gives half with scales of uint64_t, or else takes and gives float or bfloat16_t");
    aicsim_elements::dequantise<mode>(dst, src, deqScale, sharedTmpBuffer, params);
}

template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, scaleT deqScale,
                   const LocalTensor<uint8_t> &sharedTmpBuffer, DequantParams params)
{
    static_assert(aicsim::is_one_of<dstT, float, bfloat16_t> && aicsim::is_one_of<scaleT, float, bfloat16_t>,
                  "with a scalar, AscendDequant takes and gives float or bfloat16_t");
    aicsim_elements::dequantise<mode>(dst, src, (float)deqScale, sharedTmpBuffer, params);
}

template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, const LocalTensor<scaleT> &deqScale,
                   DequantParams params)
{
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, aicsim::advanced::stack_space(), params);
}

template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, scaleT deqScale, DequantParams params)
{
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, aicsim::advanced::stack_space(), params);
}

// The old forms, in which the scales repeat along the source.
template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, const LocalTensor<scaleT> &deqScale,
                   const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t calCount)
{
    uint32_t width = deqScale.GetSize();
    aicsim_elements::require_multiple("AscendDequant", "the size of src", src.GetSize(), width);
    uint32_t rows = calCount / width, rest = calCount % width;
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, sharedTmpBuffer, DequantParams{rows, width, width});
    if (rest) {
        AscendDequant<dstT, scaleT, DEQUANT_WITH_MULTI_ROW>(dst[rows * width], src[rows * width], deqScale,
                                                            sharedTmpBuffer, DequantParams{1, width, rest});
    }
}

template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, const LocalTensor<scaleT> &deqScale,
                   const LocalTensor<uint8_t> &sharedTmpBuffer)
{
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, sharedTmpBuffer, src.GetSize());
}

template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, const LocalTensor<scaleT> &deqScale,
                   uint32_t calCount)
{
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, aicsim::advanced::stack_space(), calCount);
}

template <class dstT, class scaleT, DeQuantMode mode = DEQUANT_WITH_SINGLE_ROW>
void AscendDequant(const LocalTensor<dstT> &dst, const LocalTensor<int32_t> &src, const LocalTensor<scaleT> &deqScale)
{
    AscendDequant<dstT, scaleT, mode>(dst, src, deqScale, src.GetSize());
}

} // namespace AscendC
