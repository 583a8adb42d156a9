// What the norms share: from rows to their means and variances, and from those to the result.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"
#include "ascendc/advanced/sizes/norms.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC::aicsim_rowwise
{

// A row is one or more channels of `stride` elements, of which the first `count` are real and the rest padding.
struct channels {
    int64_t count, stride;
    float weight; // of an element in the mean of its row
};

// The mean of each row of `terms`, in slot 0. It overwrites the area, which is as wide as a row.
template <class Float>
matrix<Float> row_means(const statistics<Float> &row, const matrix<Float> &terms, const channels &real)
{
    const matrix<Float> &area = row.area;
    scale(area, terms, real.weight);
    if (real.stride == area.columns) {
        return row.template of<fold::SUM>(area.some_columns(0, real.count));
    }
    fill_right(matrix<Float>{area.data, area.rows * area.columns / real.stride, real.stride}, real.count, 0.0f);
    return row.template of<fold::SUM>(area);
}

template <class Float>
matrix<Float> mean_squares(const statistics<Float> &row, const matrix<Float> &x, const channels &real)
{
    multiply(row.area, x, x);
    return row_means(row, row.area, real);
}

// Sets y to x less the mean of its row, stores the means, and gives the variances in slot 0.
template <class T>
matrix<float> centre(const statistics<> &row, const matrix<float> &y, const matrix<float> &x, const channels &real,
                     const matrix<T> &means)
{
    matrix<float> mean = row_means(row, x, real);
    row.store(means, mean);
    subtract(y, x, mean);
    return mean_squares(row, y, real);
}

// The square root of the variance plus epsilon, in `target`.
template <class Float>
matrix<Float> deviation(const matrix<Float> &target, const matrix<Float> &variance, float epsilon)
{
    shift(target, variance, epsilon);
    take_root(target);
    return target;
}

// Sets y to (x - mean) / deviation along each row, and stores both moments.
template <class T>
void standardise(const statistics<> &row, const matrix<float> &y, const matrix<float> &x, const channels &real,
                 float epsilon, const matrix<T> &means, const matrix<T> &variances)
{
    matrix<float> variance = centre(row, y, x, real, means);
    row.store(variances, variance);
    divide(y, y, deviation(variance, variance, epsilon));
}

// y * gamma + beta, with a value of each for every column. `spare` is as wide as a row.
template <class T>
void weigh_columns(const matrix<float> &y, const LocalTensor<T> *gamma, const LocalTensor<T> *beta,
                   const matrix<float> &spare)
{
    if (gamma) {
        multiply(y, y, widen(rows_of(*gamma, 1, y.columns), spare));
    }
    if (beta) {
        add(y, y, widen(rows_of(*beta, 1, y.columns), spare));
    }
}

// y * gamma + beta, with a value of each for every row. `spare` has a block for each row.
template <class T> void weigh_rows(const matrix<float> &y, T *gamma, T *beta, float *spare)
{
    matrix<float> blocks{spare, y.rows, BLOCK_FLOATS};
    spread(spare, gamma, y.rows, y.rows);
    multiply(y, y, blocks);
    spread(spare, beta, y.rows, y.rows);
    add(y, y, blocks);
}

// The rows of a norm, as its tiling's loop gives them.
template <class T> struct norm_shape {
    static_assert(is_real<T>, "the norms take half or float");

    const char *call;
    uint32_t rows, columns, most_rows;

    norm_shape(const char *name, uint32_t row_count, uint32_t row_length, uint32_t rows_in_round)
        : call(name), rows(row_count), columns(row_length), most_rows(rows_in_round)
    {
        require_filled(call, "the length of a row", columns);
        require_whole_blocks<T>(call, "the length of a row", columns);
    }

    matrix<T> of(const LocalTensor<T> &tensor) const
    {
        return rows_of(tensor, rows, columns);
    }

    template <class U> matrix<U> each_row(const LocalTensor<U> &tensor) const
    {
        return statistic_of(tensor, rows, true);
    }

    extent all_of(const char *name, const LocalTensor<T> &tensor) const
    {
        return {name, tensor, rows * columns};
    }

    // For statistics in an area as wide as a row, and the result as floats.
    round_plan plan() const
    {
        return {rows, columns + BLOCK_FLOATS + copy_floats<T>(columns), most_rows};
    }
};

} // namespace AscendC::aicsim_rowwise
