// Making rows whole blocks, and making them short again.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"
#include "ascendc/advanced/sizes/layouts.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC
{

struct PadParams {
    uint16_t leftPad, rightPad;
    int32_t padValue;

    constexpr PadParams(uint16_t left = 0, uint16_t right = 0, int32_t value = 0)
        : leftPad(left), rightPad(right), padValue(value)
    {
    }
};

struct UnPadParams {
    uint16_t leftPad, rightPad;

    constexpr UnPadParams(uint16_t left = 0, uint16_t right = 0) : leftPad(left), rightPad(right)
    {
    }
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

// Copies rows of `width` elements that follow each other with no gaps, to start at column `left` of the target's rows.
template <class T>
void unpack(const matrix<T> &target, int64_t left, T *source, int64_t width, const LocalTensor<int32_t> &table)
{
    matrix<int32_t> offsets = rows_of(table, 1, per_repeat<T>);
    for (int64_t column = 0; column < left + width; column += per_repeat<T>) {
        int64_t skipped = greater(left - column, 0);
        lane_mask lanes(left + width - column);
        lanes.low &= ~lane_mask(skipped).low;
        if (column <= per_repeat<T>) { // the strips after the first all have the same offsets
            vector::wait_for_vector_pipe();
            for (int64_t lane = 0; lane < offsets.columns; lane++) {
                offsets.data[lane] = greater(lane - skipped, 0) * sizeof(T);
            }
            order<HardEvent::S_V>();
        }
        lanes.set();
        for (int64_t row = 0; row < target.rows; row++) {
            T *first = source + row * width + column + skipped - left;
            vgather((word_of<T> *)target.at(row, column), (uint32_t *)offsets.data, (uint64_t)first, 8, 1);
        }
    }
    end_step();
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T>
void Pad(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const PadParams &padParams,
         const LocalTensor<uint8_t> &sharedTmpBuffer, const PadTiling &tiling)
{
    using namespace aicsim_rowwise;
    static_assert(vector::is_16_or_32_bits<T>, "Pad takes a type of 16 or 32 bits");
    if (!on_vector_core()) {
        return;
    }
    uint32_t rows = tiling.srcHeight, width = tiling.srcWidth, whole_width = padded(width, sizeof(T));
    require_filled("Pad", "srcWidth", width);
    temporary space("Pad", sharedTmpBuffer, sizes::pad(rows * width).least_bytes);
    matrix<T> target = rows_of(dstTensor, rows, whole_width);
    if (width == whole_width) {
        require_between("Pad", "for rows of whole blocks, leftPad", padParams.leftPad, 0, 0);
        require_between("Pad", "rightPad", padParams.rightPad, 0, per_block<T>);
        convert(target, rows_of(srcTensor, rows, width));
        fill_right(target, width - padParams.rightPad, T(padParams.padValue));
        return;
    }
    require_between("Pad", "leftPad + rightPad", padParams.leftPad + padParams.rightPad, 0, whole_width - width);
    extent operands[] = {{"dstTensor", dstTensor, rows * whole_width}, {"srcTensor", srcTensor, rows * width}};
    forbid_overlap("Pad", operands[0], operands[1]);
    LocalTensor<int32_t> table = space.take<int32_t>(per_repeat<T>);
    keep_apart(space, operands);
    fill(target, T(padParams.padValue));
    unpack(target, padParams.leftPad, pointer(srcTensor), width, table);
}

template <class T>
void Pad(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const PadParams &padParams,
         const PadTiling &tiling)
{
    Pad<T>(dstTensor, srcTensor, padParams, aicsim::advanced::stack_space(), tiling);
}

// It needs no temporary space. A card ignores leftPad.
template <class T>
void UnPad(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const UnPadParams &unPadParams,
           const UnPadTiling &tiling)
{
    using namespace aicsim_rowwise;
    static_assert(vector::is_16_or_32_bits<T>, "UnPad takes a type of 16 or 32 bits");
    if (!on_vector_core()) {
        return;
    }
    require_filled("UnPad", "srcWidth", tiling.srcWidth);
    require_whole_blocks<T>("UnPad", "srcWidth", tiling.srcWidth);
    require_between("UnPad", "rightPad", unPadParams.rightPad, 0, per_block<T> - 1);
    if (unPadParams.leftPad != 0) {
        aicsim_warn("range", "left-pad", nullptr, "UnPad: leftPad is %u, but has no effect", unPadParams.leftPad);
    }
    matrix<T> source = rows_of(srcTensor, tiling.srcHeight, tiling.srcWidth);
    pack(pointer(dstTensor), source.some_columns(0, source.columns - unPadParams.rightPad));
}

template <class T>
void UnPad(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const UnPadParams &unPadParams,
           [[maybe_unused]] const LocalTensor<uint8_t> &sharedTmpBuffer, const UnPadTiling &tiling)
{
    UnPad(dstTensor, srcTensor, unPadParams, tiling);
}

} // namespace AscendC
