// DataCopy of evenly spaced pieces of a tensor, between GM and UB. Each row of pieces is one instruction.
#pragma once

#include "ascendc/copies/padded.h"

namespace AscendC
{

// One dimension, from the innermost out. A piece is `burstLen` blocks in the first and one index in the others.
struct SliceInfo {
    uint32_t startIndex = 0;
    uint32_t endIndex = ONE_BLK_SIZE - 1;
    uint32_t stride = 0; // the gap between pieces
    uint32_t burstLen = ONE_BLK_SIZE;
    uint32_t shapeValue = 0; // 0 leaves it to the tensor's ShapeInfo

    SliceInfo() = default;
    AICSIM_CALL SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t length_blocks, uint32_t size = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(length_blocks), shapeValue(size)
    {
    }
};

} // namespace AscendC

namespace aicsim
{

// One side of a sliced copy.
class slice
{
  public:
    slice(const char *name, const AscendC::SliceInfo infos[], uint32_t dimensions, const AscendC::ShapeInfo &shape,
          uint32_t element_bytes)
        : dimensions_(dimensions)
    {
        if (dimensions < 1 || dimensions > AscendC::K_MAX_DIM) {
            aicsim_stop("range", "slice", NULL, "dimValue is %u, but a slice has 1 to %d dimensions", dimensions,
                        AscendC::K_MAX_DIM);
        }
        piece_bytes_ = infos[0].burstLen * AscendC::ONE_BLK_SIZE;
        gap_bytes_ = infos[0].stride * element_bytes;
        uint64_t elements_per_index = 1;
        for (uint32_t i = 0; i < dimensions; i++) {
            AscendC::SliceInfo info = infos[i];
            if (info.shapeValue == 0 && i < shape.shapeDim) {
                info.shapeValue = shape.shape[i];
            }
            uint32_t length = i == 0 ? piece_bytes_ / element_bytes : 1;
            check(name, i, info, length);
            counts_[i] = (info.endIndex - info.startIndex + 1 + info.stride) / (length + info.stride);
            steps_[i] = (length + info.stride) * elements_per_index;
            first_ += info.startIndex * elements_per_index;
            rows_ *= i == 0 ? 1 : counts_[i];
            elements_per_index *= info.shapeValue;
        }
    }

    uint32_t rows() const
    {
        return rows_;
    }

    // In elements.
    uint64_t start_of(uint32_t row) const
    {
        uint64_t start = first_;
        for (uint32_t i = 1; i < dimensions_; i++) {
            start += row % counts_[i] * steps_[i];
            row /= counts_[i];
        }
        return start;
    }

    // The copy of one row from GM, where this side is the one in UB.
    bursts row_from(const slice &in_gm) const
    {
        if (piece_bytes_ != in_gm.piece_bytes_ || counts_[0] != in_gm.counts_[0] || rows_ != in_gm.rows_) {
            aicsim_stop("range", "slice", "give both sides the same burstLen and as many pieces",
                        "the slice in UB is %u rows of %u pieces of %u bytes, and that in GM is %u of %u of %u", rows_,
                        counts_[0], piece_bytes_, in_gm.rows_, in_gm.counts_[0], in_gm.piece_bytes_);
        }
        if (counts_[0] > 1 && gap_bytes_ % AscendC::ONE_BLK_SIZE != 0) {
            aicsim_stop("alignment", "slice", "make the first stride on the side of UB a whole number of blocks",
                        "the pieces in UB have a gap of %u bytes, which is not a multiple of 32", gap_bytes_);
        }
        return {counts_[0], piece_bytes_, in_gm.gap_bytes_, gap_bytes_ / AscendC::ONE_BLK_SIZE};
    }

    bursts row_to(const slice &in_gm) const
    {
        bursts load = row_from(in_gm);
        return {load.count, load.length, load.target_gap, load.source_gap};
    }

  private:
    static void check(const char *name, uint32_t dimension, const AscendC::SliceInfo &info, uint32_t length)
    {
        if (info.startIndex > info.endIndex || info.endIndex > info.shapeValue) {
            aicsim_stop("range", "slice", NULL, "%s[%u] runs from %u to %u in a dimension of %u", name, dimension,
                        info.startIndex, info.endIndex, info.shapeValue);
        }
        if (info.burstLen == 0 || (dimension > 0 && info.burstLen != 1)) {
            aicsim_stop("range", "slice", "give a count of blocks in the first dimension, and 1 in the others",
                        "%s[%u] has a burstLen of %u", name, dimension, info.burstLen);
        }
        if ((info.endIndex - info.startIndex + 1 + info.stride) % (length + info.stride) != 0) {
            aicsim_stop("range", "slice", "make endIndex the last element of the last piece",
                        "%s[%u] runs from %u to %u, which is not a whole number of pieces of %u with gaps of %u", name,
                        dimension, info.startIndex, info.endIndex, length, info.stride);
        }
    }

    uint32_t dimensions_, piece_bytes_, gap_bytes_;
    uint32_t rows_ = 1;
    uint64_t first_ = 0;
    uint32_t counts_[AscendC::K_MAX_DIM];
    uint64_t steps_[AscendC::K_MAX_DIM];
};

} // namespace aicsim

namespace AscendC
{

template <class T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1)
{
    aicsim::require_width<T>(8, 32, "a copy of slices");
    aicsim::slice to("dstSliceInfo", dstSliceInfo, dimValue, dst.GetShapeInfo(), sizeof(PrimT<T>));
    aicsim::slice from("srcSliceInfo", srcSliceInfo, dimValue, src.GetShapeInfo(), sizeof(PrimT<T>));
    aicsim::bursts pieces = to.row_from(from);
    for (uint32_t row = 0; row < to.rows(); row++) {
        aicsim::load_padded(dst[to.start_of(row)], src[from.start_of(row)], pieces, DataCopyPadParams());
    }
}

template <class T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], uint32_t dimValue = 1)
{
    aicsim::require_width<T>(8, 32, "a copy of slices");
    aicsim::slice to("dstSliceInfo", dstSliceInfo, dimValue, dst.GetShapeInfo(), sizeof(PrimT<T>));
    aicsim::slice from("srcSliceInfo", srcSliceInfo, dimValue, src.GetShapeInfo(), sizeof(PrimT<T>));
    aicsim::bursts pieces = from.row_to(to);
    for (uint32_t row = 0; row < to.rows(); row++) {
        aicsim::store_unaligned(dst[to.start_of(row)], src[from.start_of(row)], pieces);
    }
}

} // namespace AscendC
