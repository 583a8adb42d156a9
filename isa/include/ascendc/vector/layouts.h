// Transpose between NCHW and NHWC.
//
// A strip of an image is 16 blocks of pixels from every channel. In either layout it is a matrix with a row for each of
// the 16, and the two matrices differ only in the order of their columns. So one transpose spreads the columns over the
// work buffer, where each has an address of its own, and a second collects them in the other order.
#pragma once

#include "ascendc/vector/transposes.h"

namespace aicsim::vector
{

template <class T> struct strip_transposer {
    static constexpr int64_t STRIP_ROWS = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
    static constexpr int64_t COLUMN_BLOCKS = sizeof(T) == 4 ? 2 : 1;
    // An instruction takes half a block of bytes.
    static constexpr int64_t HALVES = sizeof(T) == 1 ? 2 : 1;

    // Where one layout keeps a strip, and where its columns lie in the work buffer, which is in the order of NHWC.
    // Each repeat takes one block of every row.
    struct layout {
        T *start;
        int64_t row_gap_blocks, repeat_gap_blocks;
        int64_t column_gap, repeat_gap_columns;
    };

    T *work;
    int64_t channels, rows;

    // A short strip fills the list with its first row, which is then written several times with the same values.
    uint64_t row(const layout &strip, int64_t number, int64_t repeat) const
    {
        int64_t block = (number < rows ? number : 0) * strip.row_gap_blocks + repeat * strip.repeat_gap_blocks;
        return (uint64_t)(strip.start + block * per_block<T>);
    }

    uint64_t column(const layout &strip, int64_t number, int64_t block, int64_t repeat) const
    {
        int64_t place = number * strip.column_gap + repeat * strip.repeat_gap_columns;
        return (uint64_t)(work + (place * COLUMN_BLOCKS + block) * per_block<T>);
    }

    void spread(const layout &from) const
    {
        for (int64_t first = 0; first < channels; first += BATCH_REPEATS) {
            for (int64_t half = 0; half < HALVES; half++) {
                uint64_t targets[STRIP_ROWS], sources[STRIP_ROWS];
                for (int64_t i = 0; i < STRIP_ROWS; i++) {
                    sources[i] = row(from, i, first);
                    targets[i] = column(from, half * STRIP_ROWS + i / COLUMN_BLOCKS, i % COLUMN_BLOCKS, first);
                }
                AscendC::TransDataTo5HD<T>(
                    targets, sources,
                    batch(first, false, half, from.repeat_gap_columns * COLUMN_BLOCKS, from.repeat_gap_blocks));
            }
        }
    }

    void collect(const layout &to) const
    {
        constexpr int64_t STRIP_COLUMNS = STRIP_ROWS / COLUMN_BLOCKS;
        for (int64_t first = 0; first < channels; first += BATCH_REPEATS) {
            for (int64_t half = 0; half < HALVES; half++) {
                uint64_t targets[STRIP_ROWS], sources[STRIP_ROWS];
                for (int64_t i = 0; i < STRIP_ROWS; i++) {
                    sources[i] = column(to, half * STRIP_ROWS + i % STRIP_COLUMNS, i / STRIP_COLUMNS, first);
                    targets[i] = row(to, i % COLUMN_BLOCKS * STRIP_COLUMNS + i / COLUMN_BLOCKS, first);
                }
                AscendC::TransDataTo5HD<T>(
                    targets, sources,
                    batch(first, half, false, to.repeat_gap_blocks, to.repeat_gap_columns * COLUMN_BLOCKS));
            }
        }
    }

    AscendC::TransDataTo5HDParams batch(int64_t first, bool dst_high, bool src_high, uint16_t dst_stride,
                                        uint16_t src_stride) const
    {
        uint8_t repeats = min(BATCH_REPEATS, channels - first);
        if (repeats == 1) {
            return {dst_high, src_high, 1, 0, 0}; // a lone repeat would start one stride in
        }
        return {dst_high, src_high, repeats, dst_stride, src_stride};
    }
};

template <class T> void change_layout(T *dst, T *src, T *work, const AscendC::TransposeParamsExt &shape)
{
    using transposer = strip_transposer<T>;
    int64_t channels = shape.cSize, pixels = int64_t(shape.hSize) * shape.wSize;
    if (pixels % per_block<T> != 0) {
        aicsim_stop("range", "transpose-shape", "pad each channel to whole 32-byte blocks",
                    "Transpose: hSize * wSize is %ld, which is not a multiple of %ld", pixels, per_block<T>);
    }
    bool to_nhwc = shape.transposeType == AscendC::TransposeType::TRANSPOSE_NCHW2NHWC;
    T *nchw_data = to_nhwc ? src : dst;
    T *nhwc_data = to_nhwc ? dst : src;
    int64_t blocks = pixels / per_block<T>;
    for (int64_t image = 0; image < shape.nSize; image++) {
        for (int64_t block = 0; block < blocks; block += transposer::STRIP_ROWS) {
            int64_t image_start = image * channels * pixels, pixel = block * per_block<T>;
            typename transposer::layout nchw{nchw_data + image_start + pixel, 1, blocks, channels, 1};
            typename transposer::layout nhwc{nhwc_data + image_start + pixel * channels, channels, 1, 1, per_block<T>};
            transposer strip{work, channels, min(transposer::STRIP_ROWS, blocks - block)};
            if (image > 0 || block > 0) {
                barrier();
            }
            strip.spread(to_nhwc ? nchw : nhwc);
            barrier();
            strip.collect(to_nhwc ? nhwc : nchw);
        }
    }
}

} // namespace aicsim::vector

namespace AscendC
{

template <class T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
               const TransposeParamsExt &transposeParams)
{
    static_assert(sizeof(PrimT<T>) <= 4, "Transpose takes a type of 8, 16 or 32 bits");
    TransposeType type = transposeParams.transposeType;
    if (!aicsim::vector::on_vector_core() || type == TransposeType::TRANSPOSE_TYPE_NONE) {
        return;
    }
    if (type == TransposeType::TRANSPOSE_NCHW2NHWC || type == TransposeType::TRANSPOSE_NHWC2NCHW) {
        aicsim::vector::change_layout(aicsim::pointer(dst), aicsim::pointer(src),
                                      aicsim::pointer_as<PrimT<T>>(sharedTmpBuffer), transposeParams);
    } else if (type == TransposeType::TRANSPOSE_ND2ND_B16 && sizeof(PrimT<T>) == 2) {
        Transpose(dst.template ReinterpretCast<uint16_t>(), src.template ReinterpretCast<uint16_t>());
    } else {
        aicsim_stop("unsupported", "transpose-type", nullptr,
                    "Transpose: arch 2201 has TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW, and for a type of 16 bits "
                    "TRANSPOSE_ND2ND_B16");
    }
}

} // namespace AscendC
