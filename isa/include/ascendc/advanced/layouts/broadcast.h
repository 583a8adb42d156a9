// Broadcast: repeating an element, a row or a column.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"
#include "ascendc/advanced/sizes/layouts.h"

namespace AscendC::aicsim_rowwise
{

// Rows that are not whole blocks are made longer in the temporary space, and then packed.
template <class T> void repeat_column(const matrix<T> &target, T *column, temporary space, const extent (&operands)[2])
{
    int64_t whole_columns = padded(target.columns, sizeof(T));
    int64_t staged_columns = whole_columns == target.columns ? 0 : whole_columns;
    // Here a row of a round is a block of the column, so that every round starts on a block of both tensors.
    round_plan plan{parts_of(target.rows, per_block<T>), (per_block<T> + staged_columns) * BLOCK_FLOATS};
    in_rounds(space, plan, operands, [&](row_round part) {
        int64_t first = part.first * per_block<T>, padded_rows = part.rows * per_block<T>;
        matrix<T> rows = target.some_rows(first, lesser(padded_rows, target.rows - first));
        matrix<T> blocks = take_matrix<T>(part.space, padded_rows, per_block<T>).some_rows(0, rows.rows);
        spread(blocks.data, column + first, rows.rows, padded_rows);
        if (staged_columns == 0) {
            convert(rows, blocks);
        } else {
            matrix<T> staged = take_matrix<T>(part.space, rows.rows, staged_columns);
            convert(staged, blocks);
            pack(rows.data, staged.some_columns(0, rows.columns));
        }
    });
}

template <class T>
void broadcast(const matrix<T> &target, const matrix<T> &source, temporary space, const extent (&operands)[2])
{
    matrix<T> flat{target.data, 1, target.rows * target.columns};
    if (source.rows * source.columns == flat.columns) {
        convert(flat, matrix<T>{source.data, 1, flat.columns});
    } else if (source.rows * source.columns == 1) {
        vector::wait_for_vector_pipe();
        fill(flat, *source.data);
    } else if (source.columns == 1) {
        repeat_column(target, source.data, space, operands);
    } else {
        require_whole_blocks<T>("Broadcast", "srcShape[1]", source.columns);
        convert(target, source);
    }
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T> &dstLocal, const LocalTensor<T> &srcLocal, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim], const LocalTensor<uint8_t> &sharedTmpBuffer)
{
    using namespace aicsim_rowwise;
    static_assert((dim == 1 || dim == 2) && (axis == 0 || axis == 1), "Broadcast has only dim 1 or 2, and axis 0 or 1");
    static_assert(sizeof(T) <= 4, "Broadcast takes a type of 8, 16 or 32 bits");
    if (!on_vector_core()) {
        return;
    }
    uint32_t rows = dstShape[0], columns = dim == 2 ? dstShape[dim - 1] : 1;
    uint32_t source_rows = srcShape[0], source_columns = dim == 2 ? srcShape[dim - 1] : 1;
    uint32_t count = rows * columns, source_count = source_rows * source_columns;
    bool fits_axis =
        axis == 0 ? source_rows == 1 && source_columns == columns : source_rows == rows && source_columns == 1;
    if (!fits_axis && source_count != 1 && source_count != count) {
        aicsim_stop("range", "shape", nullptr, "Broadcast along axis %d cannot make [%u, %u] from [%u, %u]", axis, rows,
                    columns, source_rows, source_columns);
    }
    extent operands[] = {{"dstLocal", dstLocal, count}, {"srcLocal", srcLocal, source_count}};
    forbid_overlap("Broadcast", operands[0], operands[1]);
    temporary space("Broadcast", sharedTmpBuffer,
                    sizes::broadcast(source_count, rows, columns, axis == 1, sizeof(T)).least_bytes);
    if constexpr (sizeof(T) == 1) {
        matrix<half> source = take_matrix<half>(space, 1, source_count), target = take_matrix<half>(space, 1, count);
        keep_apart(space, operands);
        convert(source, rows_of(srcLocal, 1, source_count).template as<uint8_t>());
        broadcast<half>({target.data, rows, columns}, {source.data, source_rows, source_columns}, space, operands);
        convert(rows_of(dstLocal, 1, count).template as<uint8_t>(), target);
    } else {
        broadcast(rows_of(dstLocal, rows, columns).template as<word_of<T>>(),
                  rows_of(srcLocal, source_rows, source_columns).template as<word_of<T>>(), space, operands);
    }
}

template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>
void Broadcast(const LocalTensor<T> &dstLocal, const LocalTensor<T> &srcLocal, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim])
{
    Broadcast<T, dim, axis, isReuseSource>(dstLocal, srcLocal, dstShape, srcShape, aicsim::advanced::stack_space());
}

// The old spelling.
template <class T, int32_t dim, int32_t axis, bool isReuseSource = false, class... Buffer>
void BroadCast(const LocalTensor<T> &dstLocal, const LocalTensor<T> &srcLocal, const uint32_t dstShape[dim],
               const uint32_t srcShape[dim], const Buffer &...sharedTmpBuffer)
{
    Broadcast<T, dim, axis, isReuseSource>(dstLocal, srcLocal, dstShape, srcShape, sharedTmpBuffer...);
}

} // namespace AscendC
