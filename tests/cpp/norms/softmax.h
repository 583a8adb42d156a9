// The softmax family.
#pragma once

#include "bench.h"

// One part of a flash softmax. A plain softmax has no earlier parts.
struct SoftmaxModel {
    Values own_maxima, maxima, exponentials, fades, sums, shares;

    SoftmaxModel(Shape2 shape, const Values &x, const Values &old_maxima = {}, const Values &old_sums = {})
        : own_maxima(shape.rows, -INFINITY), fades(shape.rows)
    {
        matrix_of(shape, [&](int row, int, int i) { return own_maxima[row] = std::fmax(own_maxima[row], x[i]); });
        maxima = own_maxima;
        for (size_t row = 0; row < old_maxima.size(); row++) {
            maxima[row] = std::fmax(maxima[row], old_maxima[row]);
            fades[row] = std::exp(old_maxima[row] - maxima[row]);
        }
        exponentials = matrix_of(shape, [&](int row, int, int i) { return std::exp(x[i] - maxima[row]); });
        sums = row_sums(shape, exponentials);
        for (size_t row = 0; row < old_sums.size(); row++) {
            sums[row] += fades[row] * old_sums[row];
        }
        shares = matrix_of(shape, [&](int row, int, int i) { return exponentials[i] / sums[row]; });
    }
};

// Puts one value for each row, `width` times over.
template <class T>
Values put_statistic(Bench &bench, int tensor, uint32_t rows, uint32_t width, double least, double most)
{
    Values values = bench.put_random<T>(tensor, rows, least, most);
    bench.put<T>(tensor, repeated(values, width));
    return values;
}

inline SoftMaxShapeInfo info_of(Shape2 shape)
{
    return {shape.rows, shape.columns, shape.rows, shape.real_columns};
}

template <class T, class U, bool is_nz> void check_softmax(Shape2 shape, bool is_least)
{
    Bench bench("SoftMax", sizeof(T), shape);
    auto laid_out = [&](const Values &values) { return is_nz ? in_nz(shape, values) : values; };
    Values x = bench.put_random<T>(0, shape.rows * shape.columns, 960, 1040); // far beyond where exp overflows
    bench.put<T>(0, laid_out(x));
    ge::Shape whole = shape_of({shape.rows, shape.columns});
    uint32_t space =
        Space{GetSoftMaxMaxTmpSize(whole, sizeof(U), false), GetSoftMaxMinTmpSize(whole, sizeof(U), false)}.bytes(
            is_least);
    SoftMaxTiling tiling;
    SoftMaxTilingFunc(whole, sizeof(U), space, tiling);
    bench.run(space, [=, info = info_of(shape)](const Core &c) {
        SoftMax<T, false, false, is_nz>(c.at<T>(1), c.at<U>(2), c.at<U>(3), c.at<T>(0), c.space, tiling, info);
        SimpleSoftMax<T, false, false, is_nz>(c.at<T>(4), c.at<U>(2), c.at<U>(3), c.at<T>(0), c.space, tiling, info);
        if constexpr (!is_nz) {
            SoftMax(c.at<T>(0), c.at<T>(0), c.space, tiling, info);
        }
    });
    SoftmaxModel model(shape, x);
    bench.expect_each_close<T>(1, laid_out(model.shares));
    bench.expect_each_close<U>(2, repeated(model.sums, 32 / sizeof(U)));
    bench.expect_exactly<U>(3, repeated(model.maxima, 32 / sizeof(U)));
    bench.expect_each_close<T>(4, laid_out(model.shares));
    if (!is_nz) {
        bench.expect_each_close<T>(0, model.shares);
    }
}

inline void check_log_softmax_and_adjustment(Shape2 shape)
{
    Bench bench("LogSoftMax", 4, shape);
    Values x = bench.random(shape.rows * shape.columns, -30, 30);
    x[shape.columns] = 32;
    x = bench.put<float>(0, x);
    bench.run(GetLogSoftMaxMinTmpSize(shape_of({shape.rows, shape.columns}), 4, false),
              [info = info_of(shape)](const Core &c) {
                  LogSoftMax(c.at<float>(1), c.at<float>(2), c.at<float>(3), c.at<float>(0), c.space, {}, info);
                  bool has_32 = AdjustSoftMaxRes(c.at<float>(1), c.at<float>(3), 0x42000000, 7.0f, info);
                  bool has_64 = AdjustSoftMaxRes(c.at<float>(1), c.at<float>(3), 0x42800000, 9.0f, info);
                  Duplicate(c.at<int32_t>(4), has_32 + 2 * has_64, 1);
              });
    SoftmaxModel model(shape, x);
    bench.expect_close<float>(
        1, matrix_of(shape, [&](int row, int, int i) { return row == 1 ? 7 : std::log10(model.shares[i]); }));
    bench.expect_exactly<int32_t>(4, {1});
}

constexpr SoftmaxConfig PACKED = {false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
enum class Flash { V1, V2, V2_PACKED };

// The results take the place of the inputs, as they do in attention.
template <class T, class U, Flash kind, bool updates = true> void check_flash(Shape2 shape, bool is_least)
{
    Bench bench(kind == Flash::V1 ? "SoftmaxFlash" : "SoftmaxFlashV2", sizeof(T), shape);
    constexpr bool is_packed = kind == Flash::V2_PACKED;
    uint32_t width = is_packed ? 1 : 32 / sizeof(U);
    Values x = bench.put_random<T>(0, shape.rows * shape.columns, -40, 10);
    Values old_sums = put_statistic<U>(bench, 1, shape.rows, width, 1, 50);
    Values old_maxima = put_statistic<U>(bench, 2, shape.rows, width, 5, 15);
    ge::Shape whole = shape_of({shape.rows, shape.columns});
    Space space{GetSoftMaxFlashV2MaxTmpSize(whole, sizeof(T), sizeof(U), updates, false, is_packed),
                GetSoftMaxFlashV2MinTmpSize(whole, sizeof(T), sizeof(U), updates, false, is_packed)};
    if (kind == Flash::V1) {
        space = {GetSoftMaxFlashMaxTmpSize(whole, sizeof(U), true, false),
                 GetSoftMaxFlashMinTmpSize(whole, sizeof(U), true, false)};
    }
    bench.run(space.bytes(is_least), [info = info_of(shape)](const Core &c) {
        LocalTensor<T> y = c.at<T>(0), fades = c.at<T>(3);
        LocalTensor<U> sums = c.at<U>(1), maxima = c.at<U>(2);
        SoftMaxTiling tiling = SoftMaxFlashV2TilingFunc(info, sizeof(T), sizeof(U), c.space.GetSize());
        if constexpr (kind == Flash::V1) {
            SoftmaxFlash<T>(y, sums, maxima, y, fades, sums, maxima, c.space, tiling, updates, info);
        } else if constexpr (kind == Flash::V2) {
            SoftmaxFlashV2<T, updates>(y, sums, maxima, y, fades, sums, maxima, c.space, tiling, info);
        } else {
            SoftmaxFlashV2<T, updates, false, false, false, PACKED>(y, c.at<U>(4), sums, maxima, y, fades, sums, maxima,
                                                                    c.space, tiling, info);
        }
    });
    SoftmaxModel model = updates ? SoftmaxModel(shape, x, old_maxima, old_sums) : SoftmaxModel(shape, x);
    bench.expect_each_close<T>(0, kind == Flash::V1 ? model.shares : model.exponentials);
    bench.expect_each_close<U>(1, repeated(model.sums, width));
    bench.expect_exactly<U>(2, repeated(model.maxima, width));
    for (uint32_t row = 0; row < shape.rows && kind == Flash::V1; row++) {
        model.fades[row] *= old_sums[row] / model.sums[row];
    }
    if (updates) {
        bench.expect_each_close<T>(3, repeated(model.fades, is_packed ? 1 : 32 / sizeof(T)));
    }
    if (is_packed) {
        bench.expect_exactly<U>(4, model.own_maxima);
    }
}

template <bool updates> void check_flash_v3(Shape2 shape, bool is_least)
{
    Bench bench("SoftmaxFlashV3", 2, shape);
    const double gain = 0.9375 / (1 - 0.9375), parts = updates ? 3 : 1, eighth = shape.columns / 8;
    Values x = bench.put_random<half>(0, shape.rows * shape.columns, -4, 4);
    Values old_means = put_statistic<float>(bench, 1, shape.rows, 8, -0.1, 0.1);
    Values old_sums = put_statistic<float>(bench, 2, shape.rows, 8, 1, 50);
    Values old_maxima = put_statistic<float>(bench, 3, shape.rows, 8, 5, 12);
    Space space;
    GetSoftMaxFlashV3MaxMinTmpSize(shape_of({shape.rows, shape.columns}), 2, 4, space.most, space.least, updates);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        LocalTensor<float> means = c.at<float>(1), sums = c.at<float>(2), maxima = c.at<float>(3);
        SoftmaxFlashV3<half, float, updates>(c.at<half>(0), means, sums, maxima, c.at<half>(0), c.at<half>(4), means,
                                             sums, maxima, c.space, {},
                                             {shape.rows, shape.columns, shape.rows, shape.columns, 3});
    });
    Values local(shape.rows * 8), row_means = row_sums(shape, x), means(shape.rows);
    matrix_of(shape, [&](int row, int column, int i) {
        return local[row * 8 + (column < 512 ? column / 64 : column % 64 / 8)] += x[i] / eighth;
    });
    for (uint32_t row = 0; row < shape.rows; row++) {
        row_means[row] /= shape.columns;
        means[row] = (row_means[row] + old_means[row] * (parts - 1)) / parts;
        old_maxima[row] += (old_means[row] - means[row]) * gain;
    }
    Values moved = matrix_of(shape, [&](int row, int column, int i) {
        return x[i] - (row_means[row] - local[row * 8 + int(column / eighth)]) * gain +
               (row_means[row] - means[row]) * gain;
    });
    SoftmaxModel model = updates ? SoftmaxModel(shape, moved, old_maxima, old_sums) : SoftmaxModel(shape, moved);
    bench.expect_each_close<half>(0, model.exponentials);
    bench.expect_close<float>(1, repeated(means, 8));
    bench.expect_close<float>(2, repeated(model.sums, 8));
    bench.expect_close<float>(3, repeated(model.maxima, 8));
    if (updates) {
        bench.expect_each_close<half>(4, repeated(model.fades, 16));
    }
}

template <class T> void check_softmax_gradient(Shape2 shape, bool is_least)
{
    Bench bench("SoftmaxGrad", sizeof(T), shape);
    Values g = bench.put_random<T>(0, shape.rows * shape.columns, -1, 3), y = bench.put_random<T>(1, g.size(), 0, 1);
    ge::Shape whole = shape_of({shape.rows, shape.columns});
    Space space{GetSoftMaxGradMaxTmpSize(whole, sizeof(T), false, false),
                GetSoftMaxGradMinTmpSize(whole, sizeof(T), false, false)};
    SoftMaxTiling tiling;
    SoftMaxGradTilingFunc(whole, sizeof(T), space.bytes(is_least), tiling);
    bench.run(space.bytes(is_least), [=, info = info_of(shape)](const Core &c) {
        SoftmaxGradFront(c.at<T>(2), c.at<T>(0), c.at<T>(1), c.space, tiling, info);
        SoftmaxGrad(c.at<T>(1), c.at<T>(0), c.at<T>(1), c.space, tiling, false, info);
    });
    Values sums = row_sums(shape, matrix_of(shape, [&](int, int, int i) { return g[i] * y[i]; }));
    bench.expect_close<T>(2, repeated(sums, 32 / sizeof(T)));
    bench.expect_close<T>(1, matrix_of(shape, [&](int row, int, int i) { return (g[i] - sums[row]) * y[i]; }));
}

inline void check_softmax_family(Shape2 shape, bool is_least)
{
    check_softmax<float, float, false>(shape, is_least);
    check_softmax<half, half, false>(shape, is_least);
    check_flash<float, float, Flash::V1>(shape, is_least);
    check_flash<half, float, Flash::V1>(shape, is_least);
    check_flash<float, float, Flash::V2>(shape, is_least);
    check_flash<half, float, Flash::V2>(shape, is_least);
    check_flash<half, half, Flash::V2, false>(shape, is_least);
    check_flash<float, float, Flash::V2_PACKED>(shape, is_least);
    check_flash<half, half, Flash::V2_PACKED>(shape, is_least);
    check_softmax_gradient<float>(shape, is_least);
    check_softmax_gradient<half>(shape, is_least);
}

inline void check_special_softmaxes(bool is_least)
{
    check_softmax<float, float, true>({32, 80, 75}, is_least);
    check_softmax<half, float, true>({16, 48, 48}, is_least);
    check_log_softmax_and_adjustment({5, 136, 131});
    check_flash_v3<false>({8, 512, 512}, is_least);
    check_flash_v3<true>({8, 704, 704}, is_least);
}
