// The Transpose with a tiling: of a plain matrix, or between the layouts of attention heads.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"
#include "ascendc/advanced/sizes/layouts.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC::aicsim_rowwise
{

// Both sides are multiples of 16. An instruction takes 16 rows of the source, and a block of each in a repeat.
template <class T> void transpose_matrix(T *target, const matrix<T> &source)
{
    constexpr int64_t blocks_in_row = FRACTAL / per_block<T>; // of a transposed tile
    matrix<T> result{target, source.columns, source.rows};
    for (int64_t row = 0; row < source.rows; row += FRACTAL) {
        for (int64_t column = 0; column < source.columns; column += MOST_REPEATS * per_block<T>) {
            uint64_t targets[FRACTAL], sources[FRACTAL];
            for (int64_t i = 0; i < FRACTAL; i++) {
                sources[i] = (uint64_t)source.at(row + i, column);
                targets[i] = (uint64_t)result.at(column + i / blocks_in_row, row + i % blocks_in_row * per_block<T>);
            }
            uint8_t repeats = lesser(MOST_REPEATS, (source.columns - column) / per_block<T>);
            uint16_t target_stride = source.rows, source_stride = 1;
            if (repeats <= 1) { // a single repeat would apply its strides
                target_stride = source_stride = 0;
            }
            TransDataTo5HD<T>(targets, sources, {false, false, repeats, target_stride, source_stride});
        }
    }
    barrier();
}

// Column c of the target is the column of an NZ matrix that starts `offset_of(c)` elements after `source`.
template <class T, class Offset>
void gather_columns(const matrix<T> &target, T *source, uint32_t *table, Offset offset_of)
{
    asc_set_mask_norm();
    lane_mask(FRACTAL).set();
    for (int64_t column = 0; column < target.columns; column += FRACTAL) {
        vector::wait_for_vector_pipe();
        for (int64_t lane = 0; lane < FRACTAL; lane++) {
            table[lane] = offset_of(column + lane) * sizeof(T);
        }
        order<HardEvent::S_V>();
        for (int64_t row = 0; row < target.rows; row++) {
            vgather(target.at(row, column), table, (uint64_t)(source + row * FRACTAL), 8, 1);
        }
    }
    end_step();
}

// `heads` matrices of [rows, width] for each of `batch`. In memory, rows and columns are padded to multiples of 16.
template <class T> struct attention_heads {
    int64_t batch, heads, rows, width;
    uint32_t *table = nullptr;

    int64_t head_columns() const
    {
        return round_up(width, FRACTAL);
    }

    int64_t joined_columns() const
    {
        return round_up(heads * width, FRACTAL);
    }

    matrix<T> nth(T *data, int64_t number, int64_t columns, bool is_nz) const
    {
        T *start = data + number * rows * columns;
        return is_nz ? panels_of(start, rows, columns) : matrix<T>{start, rows, columns};
    }

    // From [heads, rows, width] to [rows, heads, width].
    void swap(T *dst, T *src, int64_t sample, bool is_nz) const
    {
        for (int64_t head = 0; head < heads; head++) {
            int64_t row_stride = heads * head_columns(), start = sample * rows * row_stride;
            matrix<T> target{dst + start + head * head_columns(), rows, head_columns(), row_stride};
            if (is_nz) {
                target = {dst + start + head * FRACTAL, rows, head_columns(), row_stride, heads * FRACTAL};
            }
            convert(target, nth(src, sample * heads + head, head_columns(), true));
        }
    }

    // From [rows, heads * width] to [heads, rows, width]. Padding repeats the last column.
    void split(T *dst, T *src, int64_t sample, bool is_nz) const
    {
        matrix<T> source = nth(src, sample, joined_columns(), true);
        for (int64_t head = 0; head < heads; head++) {
            matrix<T> target = nth(dst, sample * heads + head, head_columns(), is_nz);
            if (width % FRACTAL == 0) {
                convert(target, source.some_columns(head * width, width));
            } else {
                gather_columns(target, source.data, table, [&](int64_t column) {
                    return source.at(0, head * width + lesser(column, width - 1)) - source.data;
                });
            }
        }
    }

    // From [heads, rows, width] to [rows, heads * width].
    void join(T *dst, T *src, int64_t sample, bool is_nz) const
    {
        matrix<T> target = nth(dst, sample, joined_columns(), is_nz);
        matrix<T> source = nth(src, sample, heads * head_columns(), true);
        if (width % FRACTAL == 0) {
            convert(target, source);
            return;
        }
        gather_columns(target, source.data, table, [&](int64_t column) {
            column = lesser(column, heads * width - 1);
            return source.at(0, column / width * head_columns() + column % width) - source.data;
        });
    }
};

// The tiling's fields have a different meaning in each scene.
template <class T> attention_heads<T> heads_of(const ConfusionTransposeTiling &tiling, uint32_t scene)
{
    int64_t rows = tiling.param6 * FRACTAL;
    if (scene == sizes::SWAP_TO_ND || scene == sizes::SWAP_TO_NZ) {
        rows = tiling.param4;
    } else if (scene == sizes::SPLIT_TO_NZ) {
        rows = tiling.param9;
    }
    return {tiling.param1, tiling.param2, rows, tiling.param3};
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <class T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,
               TransposeType transposeType, const ConfusionTransposeTiling &tiling)
{
    using namespace aicsim_rowwise;
    static_assert(vector::is_16_or_32_bits<T>, "Transpose takes a type of 16 or 32 bits");
    if (!on_vector_core()) {
        return;
    }
    using word = word_of<T>;
    word *target = pointer_as<word>(dst), *source = pointer_as<word>(src);
    auto scene = uint32_t(transposeType);
    require_between("Transpose", "the number of transposeType", scene, sizes::SWAP_TO_ND, sizes::PLAIN_TRANSPOSE);
    require_filled("Transpose", "param1", tiling.param1);
    if (scene == sizes::PLAIN_TRANSPOSE) {
        if (tiling.param1 % FRACTAL != 0 || tiling.param2 % FRACTAL != 0) {
            aicsim_stop("range", "shape", nullptr, "Transpose needs multiples of 16, but the shape is [%u, %u]",
                        tiling.param1, tiling.param2);
        }
        transpose_matrix<word>(target, {source, tiling.param1, tiling.param2});
        return;
    }
    attention_heads<word> shape = heads_of<word>(tiling, scene);
    temporary space("Transpose", sharedTmpBuffer, sizes::transpose(scene, shape.rows, sizeof(T)).least_bytes);
    shape.table = pointer(space.take<uint32_t>(FRACTAL));
    uint64_t count = shape.batch * shape.rows * shape.joined_columns();
    keep_apart(space, {{"dst", dst, count}, {"src", src, count}});
    for (int64_t sample = 0; sample < shape.batch; sample++) {
        if (scene <= sizes::SWAP_TO_NZ) {
            shape.swap(target, source, sample, scene == sizes::SWAP_TO_NZ);
        } else if (scene <= sizes::SPLIT_TO_ND) {
            shape.split(target, source, sample, scene == sizes::SPLIT_TO_NZ);
        } else {
            shape.join(target, source, sample, scene == sizes::JOIN_TO_NZ);
        }
    }
}

template <class T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, TransposeType transposeType,
               const ConfusionTransposeTiling &tiling)
{
    Transpose<T>(dst, src, aicsim::advanced::stack_space(), transposeType, tiling);
}

// The old spelling.
template <class T, class... Rest>
void ConfusionTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src, const Rest &...rest)
{
    Transpose(dst, src, rest...);
}

} // namespace AscendC
