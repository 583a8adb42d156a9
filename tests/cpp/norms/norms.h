// The norms, their gradients, and Welford's method.
#pragma once

#include "bench.h"

constexpr double EPSILON = 0x1p-7;

struct Moments {
    Values means, variances, standard;

    Moments(Shape2 shape, const Values &x) : means(averages(shape, x))
    {
        variances =
            averages(shape, matrix_of(shape, [&](int row, int, int i) { return std::pow(x[i] - means[row], 2); }));
        standard = matrix_of(
            shape, [&](int row, int, int i) { return (x[i] - means[row]) / std::sqrt(variances[row] + EPSILON); });
    }

    static Values averages(Shape2 shape, const Values &x)
    {
        return row_sums(shape, matrix_of(shape, [&](int, int, int i) { return x[i] / shape.real_columns; }));
    }

    Values reciprocals() const
    {
        return matrix_of({uint32_t(means.size()), 1, 1},
                         [&](int row, int, int) { return 1 / std::sqrt(variances[row] + EPSILON); });
    }
};

// x, gamma and beta are tensors 0, 1 and 2. The squares of x are beyond the range of half.
template <class T, class U = T> struct NormBench : Bench {
    Shape2 shape;
    Values x, gamma, beta;
    Space space;

    NormBench(const char *call, Shape2 size)
        : Bench(call, sizeof(T), size), shape(size), x(put_random<T>(0, size.rows * size.columns, -100, 400)),
          gamma(put_random<U>(1, size.columns, -2, 2)), beta(put_random<U>(2, size.columns, -1, 1))
    {
    }

    Values weighed(const Moments &model) const
    {
        return matrix_of(shape,
                         [&](int, int column, int i) { return model.standard[i] * gamma[column] + beta[column]; });
    }
};

template <class T> void check_rms_norm(Shape2 shape, bool is_least)
{
    NormBench<T> bench("RmsNorm", shape);
    ge::Shape whole = shape_of({1, shape.rows, shape.columns});
    RmsNormTiling tiling;
    GetRmsNormMaxMinTmpSize(whole, sizeof(T), bench.space.most, bench.space.least);
    GetRmsNormTilingInfo(whole, shape_of({1, shape.rows, shape.real_columns}), bench.space.bytes(is_least), sizeof(T),
                         tiling);
    bench.run(bench.space.bytes(is_least),
              [=](const Core &c) { RmsNorm(c.at<T>(3), c.at<T>(0), c.at<T>(1), c.space, T(EPSILON), tiling); });
    const Values &x = bench.x;
    Values squares = Moments::averages(shape, matrix_of(shape, [&](int, int, int i) { return x[i] * x[i]; }));
    bench.template expect_each_close<T>(3, matrix_of(shape, [&](int row, int column, int i) {
                                            return x[i] / std::sqrt(squares[row] + EPSILON) * bench.gamma[column];
                                        }));
}

template <class T, bool is_deep> void check_layer_norm(Shape2 shape, bool is_least)
{
    NormBench<T> bench(is_deep ? "DeepNorm" : "LayerNorm", shape);
    Values x = bench.x, gx = bench.template put_random<T>(6, x.size(), -50, 50);
    Space &space = bench.space;
    if constexpr (is_deep) {
        ge::Shape whole = shape_of({1, shape.rows, shape.columns});
        DeepNormTiling tiling;
        GetDeepNormMaxMinTmpSize(whole, sizeof(T), false, false, space.most, space.least);
        GetDeepNormTilingInfo(whole, shape_of({1, shape.rows, shape.real_columns}), space.bytes(is_least), sizeof(T),
                              false, false, tiling);
        bench.run(space.bytes(is_least), [=](const Core &c) {
            DeepNorm(c.at<T>(3), c.at<T>(4), c.at<T>(5), c.at<T>(0), c.at<T>(6), c.at<T>(2), c.at<T>(1), c.space,
                     T(0.5), T(EPSILON), tiling);
        });
        x = matrix_of(shape, [&](int, int, int i) { return 0.5 * x[i] + gx[i]; });
    } else {
        ge::Shape whole = shape_of({1, shape.rows, shape.columns, shape.real_columns});
        LayerNormTiling tiling;
        GetLayerNormMaxMinTmpSize(whole, sizeof(T), true, space.most, space.least);
        GetLayerNormNDTilingInfo(whole, space.bytes(is_least), sizeof(T), true, tiling);
        bench.run(space.bytes(is_least), [=](const Core &c) {
            LayerNorm<T, true>(c.at<T>(3), c.at<T>(4), c.at<T>(5), c.at<T>(0), c.at<T>(1), c.at<T>(2), c.space,
                               T(EPSILON), tiling);
        });
    }
    Moments model(shape, x);
    bench.template expect_close<T>(3, bench.weighed(model));
    bench.template expect_close<T>(4, model.means);
    bench.template expect_each_close<T>(5, model.variances);
}

template <class T, class U> void check_normalize(Shape2 shape, bool is_least)
{
    shape.real_columns = std::max<uint32_t>(shape.real_columns, shape.columns - 32 / sizeof(T) + 1);
    NormBench<T, U> bench("LayerNorm with rstd, and Normalize", shape);
    Moments model(shape, bench.x);
    ge::Shape real = shape_of({shape.rows, shape.real_columns});
    Space &space = bench.space;
    LayerNormSeparateTiling tiling;
    GetLayerNormMaxMinTmpSize(real, sizeof(T), false, true, false, space.most, space.least);
    GetLayerNormNDTilingInfo(real, space.bytes(is_least), sizeof(T), false, true, tiling);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        LayerNorm<U, T>(c.at<T>(3), c.at<float>(4), c.at<float>(5), c.at<T>(0), c.at<U>(1), c.at<U>(2), EPSILON,
                        c.space, {shape.rows, shape.real_columns, shape.columns}, tiling);
    });
    bench.template expect_close<T>(3, bench.weighed(model));
    bench.template expect_close<float>(4, model.means);
    bench.template expect_each_close<float>(5, model.reciprocals());

    bench.template put<float>(5, model.variances);
    GetNormalizeMaxMinTmpSize(real, sizeof(U), sizeof(T), false, true, false, space.most, space.least);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        Normalize<U, T, false, NLCFG_NOBETA>(c.at<T>(6), c.at<float>(7), c.at<float>(4), c.at<float>(5), c.at<T>(0),
                                             c.at<U>(1), {}, c.space, EPSILON,
                                             {shape.rows, shape.real_columns, shape.columns});
    });
    bench.beta.assign(shape.columns, 0);
    bench.template expect_close<T>(6, bench.weighed(model));
    bench.template expect_each_close<float>(7, model.reciprocals());
}

// The model is the vendor's formula, term by term.
template <class T> void check_layer_norm_gradients(Shape2 shape, bool is_least)
{
    shape.real_columns = shape.columns;
    NormBench<T> bench("LayerNormGrad", shape);
    Values x = bench.x, dy = bench.template put_random<T>(2, x.size(), -1, 1);
    Values means = bench.template put_random<T>(3, shape.rows, 100, 200),
           variances = bench.template put_random<T>(4, shape.rows, 1e4, 3e4);
    ge::Shape whole = shape_of({1, shape.rows, shape.columns, shape.columns});
    Space &space = bench.space;
    LayerNormGradTiling tiling;
    GetLayerNormGradMaxMinTmpSize(whole, sizeof(T), true, space.most, space.least);
    if (space.least > MOST_SPACE_BYTES) {
        return;
    }
    GetLayerNormGradNDTilingInfo(whole, space.bytes(is_least), sizeof(T), true, tiling);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        LayerNormGrad<T, true>(c.at<T>(5), c.at<T>(6), c.at<T>(2), c.at<T>(0), c.at<T>(4), c.at<T>(3), c.at<T>(1),
                               c.space, T(EPSILON), tiling);
    });
    auto power = [&](int row, double exponent) { return std::pow(variances[row] + EPSILON, exponent); };
    Values g = matrix_of(shape, [&](int, int column, int i) { return dy[i] * bench.gamma[column]; });
    Values distances = matrix_of(shape, [&](int row, int, int i) { return x[i] - means[row]; });
    Values of_variance = row_sums(
        shape, matrix_of(shape, [&](int row, int, int i) { return -0.5 * g[i] * distances[i] * power(row, -1.5); }));
    Values of_mean = row_sums(shape, matrix_of(shape, [&](int row, int, int i) {
                                  return -g[i] * power(row, -0.5) - 2 * of_variance[row] * distances[i] / shape.columns;
                              }));
    bench.template expect_close<T>(5, matrix_of(shape, [&](int row, int, int i) {
                                       return g[i] * power(row, -0.5) +
                                              (2 * of_variance[row] * distances[i] + of_mean[row]) / shape.columns;
                                   }));
    bench.template expect_close<T>(
        6, matrix_of(shape, [&](int row, int, int i) { return distances[i] * power(row, -0.5); }));

    LayerNormGradBetaTiling beta_tiling;
    GetLayerNormGradBetaMaxMinTmpSize(whole, sizeof(T), false, space.most, space.least);
    GetLayerNormGradBetaNDTilingInfo(whole, space.bytes(is_least), sizeof(T), false, beta_tiling);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        LayerNormGradBeta(c.at<T>(5), c.at<T>(6), c.at<T>(0), c.at<T>(2), c.space, beta_tiling);
    });
    Values of_gamma(shape.columns), of_beta(shape.columns);
    matrix_of(shape, [&](int, int column, int i) {
        of_gamma[column] += dy[i] * x[i];
        return of_beta[column] += dy[i];
    });
    bench.template expect_close<T>(5, of_gamma);
    bench.template expect_close<T>(6, of_beta);
}

template <class T> void check_batch_norm(Shape2 shape, bool is_least)
{
    shape.real_columns = shape.columns;
    NormBench<T> bench("BatchNorm", shape);
    Values gamma = bench.template put_random<T>(1, shape.rows, -2, 2),
           beta = bench.template put_random<T>(2, shape.rows, -1, 1);
    ge::Shape whole = shape_of({shape.rows, 2, shape.columns / 2});
    BatchNormTiling tiling;
    GetBatchNormMaxMinTmpSize(whole, whole, sizeof(T), false, bench.space.most, bench.space.least);
    GetBatchNormNDTilingInfo(whole, whole, bench.space.bytes(is_least), sizeof(T), false, tiling);
    bench.run(bench.space.bytes(is_least), [=](const Core &c) {
        BatchNorm(c.at<T>(0), c.at<T>(4), c.at<T>(5), c.at<T>(0), c.at<T>(1), c.at<T>(2), c.space, T(EPSILON), tiling);
    });
    Shape2 turned{shape.columns, shape.rows, shape.rows};
    Moments model(turned,
                  matrix_of(turned, [&](int column, int row, int) { return bench.x[row * shape.columns + column]; }));
    bench.template expect_close<T>(0, matrix_of(shape, [&](int row, int column, int) {
                                       return model.standard[column * shape.rows + row] * gamma[row] + beta[row];
                                   }));
    bench.template expect_close<T>(4, model.means);
    bench.template expect_close<T>(5, model.variances);
}

// Two samples of 3 groups of 5 channels.
template <class T> void check_group_norm(uint32_t area, bool is_least)
{
    Shape2 channels{30, (area + 32 / uint32_t(sizeof(T)) - 1) / (32 / uint32_t(sizeof(T))) * (32 / uint32_t(sizeof(T))),
                    area},
        groups{6, 5 * area, 5 * area};
    NormBench<T> bench("GroupNorm", channels);
    ge::Shape whole = shape_of({2, 15, 1, area});
    GroupNormTiling tiling;
    GetGroupNormMaxMinTmpSize(whole, sizeof(T), false, 3, bench.space.most, bench.space.least);
    GetGroupNormNDTilingInfo(whole, bench.space.bytes(is_least), sizeof(T), false, 3, tiling);
    bench.run(bench.space.bytes(is_least), [=](const Core &c) {
        GroupNorm(c.at<T>(3), c.at<T>(4), c.at<T>(5), c.at<T>(0), c.at<T>(1), c.at<T>(2), c.space, T(EPSILON), tiling);
    });
    Moments model(groups,
                  matrix_of(groups, [&](int, int, int i) { return bench.x[i / area * channels.columns + i % area]; }));
    bench.template expect_close<T>(3, matrix_of(channels, [&](int row, int column, int) {
                                       return model.standard[row * area + column] * bench.gamma[row % 15] +
                                              bench.beta[row % 15];
                                   }));
    bench.template expect_close<T>(4, model.means);
    bench.template expect_each_close<T>(5, model.variances);
}

// A row of `count` elements arrives in parts of `lanes`.
template <class T> void check_welford(uint32_t count, uint32_t lanes, bool is_least)
{
    Shape2 shape{1, count, count};
    Bench bench("Welford", sizeof(T), shape);
    Moments model(shape, bench.put_random<T>(0, count, 900, 1100));
    uint32_t parts = (count + lanes - 1) / lanes, head = count - (parts - 1) * lanes;
    bench.put<float>(1, Values(lanes));
    bench.put<float>(2, Values(lanes));
    bench.put<int32_t>(3,
                       matrix_of({1, lanes, lanes}, [&](int, uint32_t lane, int) { return parts - (lane >= head); }));
    Space space;
    GetWelfordUpdateMaxMinTmpSize(shape_of({1, lanes}), sizeof(T), 4, true, true, space.most, space.least);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        for (uint32_t part = 0; part < parts; part++) {
            WelfordUpdate<T, float, true>(c.at<float>(1), c.at<float>(2), c.at<float>(1), c.at<float>(2),
                                          c.at<T>(0)[part * lanes], c.space,
                                          {1, lanes, part + 1 < parts ? lanes : head, 1.0f / (part + 1)});
        }
    });
    GetWelfordFinalizeMaxMinTmpSize(shape_of({lanes}), 4, false, space.most, space.least);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        WelfordFinalizePara para{parts, lanes, parts, head, parts - 1, lanes - head, 1.0f / lanes, 1.0f / count};
        WelfordFinalize(c.at<float>(4), c.at<float>(5), c.at<float>(1), c.at<float>(2), c.space, para);
        WelfordFinalize(c.at<float>(6), c.at<float>(7), c.at<float>(1), c.at<float>(2), c.at<int32_t>(3), c.space,
                        para);
    });
    for (int tensor : {4, 6}) {
        bench.expect_each_close<float>(tensor, {model.means[0], 0, 0, 0, 0, 0, 0, 0});
        bench.expect_each_close<float>(tensor + 1, model.variances);
    }
}

template <class T> void check_norms(Shape2 shape, bool is_least)
{
    check_rms_norm<T>(shape, is_least);
    check_layer_norm<T, false>(shape, is_least);
    if (shape.columns <= 2040) {
        check_layer_norm<T, true>(shape, is_least);
    }
    check_normalize<T, T>(shape, is_least);
    check_normalize<T, float>(shape, is_least);
    check_layer_norm_gradients<T>(shape, is_least);
    if (shape.rows < 200) {
        check_batch_norm<T>(shape, is_least);
    }
}

template <class T> void check_special_norms(bool is_least)
{
    check_group_norm<T>(21, is_least);
    check_group_norm<T>(96, is_least);
    check_welford<T>(1280, 256, is_least);
    check_welford<T>(1003, 208, is_least);
}
