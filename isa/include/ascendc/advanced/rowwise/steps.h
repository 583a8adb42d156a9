// Steps on whole matrices. Each has the shape of its target, which may be one of its sources.
#pragma once

#include "ascendc/advanced/rowwise/matrix.h"

namespace AscendC::aicsim_rowwise
{

template <class T> void add(const matrix<T> &target, const matrix<T> &a, const matrix<T> &b)
{
    each([](auto... arguments) { asc_add(arguments...); }, target, a, b);
}

template <class T> void subtract(const matrix<T> &target, const matrix<T> &a, const matrix<T> &b)
{
    each([](auto... arguments) { asc_sub(arguments...); }, target, a, b);
}

template <class T> void multiply(const matrix<T> &target, const matrix<T> &a, const matrix<T> &b)
{
    each([](auto... arguments) { asc_mul(arguments...); }, target, a, b);
}

template <class T> void divide(const matrix<T> &target, const matrix<T> &a, const matrix<T> &b)
{
    each([](auto... arguments) { asc_div(arguments...); }, target, a, b);
}

template <class T> void scale(const matrix<T> &target, const matrix<T> &source, float factor)
{
    each([=](T *to, T *from, auto... fields) { asc_mul_scalar(to, from, T(factor), fields...); }, target, source);
}

template <class T> void shift(const matrix<T> &target, const matrix<T> &source, float offset)
{
    each([=](T *to, T *from, auto... fields) { asc_add_scalar(to, from, T(offset), fields...); }, target, source);
}

template <class T> void take_exponential(const matrix<T> &values)
{
    each([](auto... arguments) { asc_exp(arguments...); }, values, values);
}

template <class T> void take_logarithm(const matrix<T> &values)
{
    each([](auto... arguments) { asc_log(arguments...); }, values, values);
}

template <class T> void take_root(const matrix<T> &values)
{
    each([](auto... arguments) { asc_sqrt(arguments...); }, values, values);
}

template <class T> void fill(const matrix<T> &target, T value)
{
    auto bits = __builtin_bit_cast(word_of<T>, value);
    each([=](auto *to, auto... fields) { asc_duplicate(to, bits, fields...); }, target.template as<word_of<T>>());
}

// Fills the columns from `first` on, which need not be the start of a block.
template <class T> AICSIM_OUT_OF_LINE void fill_right(const matrix<T> &target, int64_t first, T value)
{
    int64_t start = round_down(first, per_block<T>), next = lesser(start + per_block<T>, target.columns);
    if (first >= next) {
        return;
    }
    uint64_t lanes = lane_mask(next - start).low & ~lane_mask(first - start).low;
    auto bits = __builtin_bit_cast(word_of<T>, value);
    auto in_first_block = [=](auto *to, int64_t repeats, auto... strides) {
        asc_set_mask_norm();
        asc_set_vector_mask(0, lanes);
        asc_duplicate(to, bits, repeats, strides...);
    };
    matrix<word_of<T>> block = target.some_columns(start, per_block<T>).template as<word_of<T>>();
    int64_t most_rows = block.row_stride / per_block<T> <= MOST_STRIDE_BLOCKS ? MOST_REPEATS : 1;
    issue_by_strips(in_first_block, block.rows, block.columns, block.columns, most_rows, false,
                    stream<word_of<T>>(block, block));
    end_step();
    fill(target.some_columns(next, target.columns - next), value);
}

// A copy or a cast. A matrix is not copied onto itself.
template <class T, class U> void convert(const matrix<T> &target, const matrix<U> &source)
{
    if constexpr (is_same<T, U>) {
        if (target.data != source.data) {
            each([](auto... arguments) { asc_copy(arguments...); }, target.template as<word_of<T>>(),
                 source.template as<word_of<T>>());
        }
    } else if constexpr (is_same<U, half> && is_same<T, float>) {
        each([](auto... arguments) { asc_half2float(arguments...); }, target, source);
    } else if constexpr (is_same<U, float> && is_same<T, half>) {
        each([](auto... arguments) { asc_float2half(arguments...); }, target, source);
    } else if constexpr (is_same<U, uint8_t> && is_same<T, half>) {
        each([](auto... arguments) { asc_uint82half(arguments...); }, target, source);
    } else if constexpr (is_same<U, half> && is_same<T, uint8_t>) {
        each([](auto... arguments) { asc_half2uint8(arguments...); }, target, source);
    } else if constexpr (is_same<U, int16_t> && is_same<T, float>) {
        each([](auto... arguments) { asc_int162float(arguments...); }, target, source);
    } else if constexpr (is_same<U, float> && is_same<T, int16_t>) {
        each([](auto... arguments) { asc_float2int16_rn(arguments...); }, target, source);
    } else {
        static_assert(is_same<U, int32_t> && is_same<T, float>);
        each([](auto... arguments) { asc_int322float(arguments...); }, target, source);
    }
}

// The source as floats: itself, or a copy in the corner of `spare`.
template <class T> matrix<float> widen(const matrix<T> &source, const matrix<float> &spare)
{
    if constexpr (is_same<T, float>) {
        return source;
    } else {
        matrix<float> copy = spare.some_rows(0, source.rows).some_columns(0, source.columns);
        convert(copy, source);
        return copy;
    }
}

// The built-in patterns of GatherMask.
enum pattern { FIRST_OF_TWO = 1, SECOND_OF_TWO, FIRST_OF_FOUR, EVERY_ELEMENT = 7 };

// Writes what the pattern picks from each row, with no gaps between the rows.
template <class T> AICSIM_OUT_OF_LINE void pack(T *target, const matrix<T> &source, pattern picks = EVERY_ELEMENT)
{
    asc_set_mask_count();
    asc_set_vector_mask(0, source.columns);
    asc_reduce((word_of<T> *)target, (word_of<T> *)source.data, nullptr, source.rows, 1, picks,
               source.row_stride / per_block<T>, 0);
    asc_set_mask_norm();
    end_step();
}

// Fills a block with each of `count` values. Brcb writes 8 blocks at a time, so the scalar unit reads the
// values of a group that would reach beyond `capacity_blocks`, and all of them if they do not start on a block.
template <class T, class U> AICSIM_OUT_OF_LINE void spread(T *blocks, U *values, int64_t count, int64_t capacity_blocks)
{
    int64_t done = 0;
    if constexpr (is_same<T, U>) {
        if ((uint64_t)values % BLOCK_BYTES == 0) {
            int64_t groups = lesser(parts_of(count, 8), capacity_blocks / 8);
            for (int64_t group = 0; group < groups; group += vector::BATCH_REPEATS) {
                asc_brcb((word_of<T> *)blocks + 8 * group * per_block<T>, (word_of<T> *)values + 8 * group, 1, 8,
                         lesser(vector::BATCH_REPEATS, groups - group));
            }
            done = 8 * groups;
        }
    }
    if (done < count) {
        vector::wait_for_vector_pipe();
        asc_set_mask_norm();
        lane_mask(per_block<T>).set();
        for (; done < count; done++) {
            auto bits = __builtin_bit_cast(word_of<T>, T(values[done]));
            asc_duplicate((word_of<T> *)blocks + done * per_block<T>, bits, 1, 1, 1);
        }
    }
    end_step();
}

} // namespace AscendC::aicsim_rowwise
