// The reductions and TopK.
#pragma once

#include "bench.h"

#include <algorithm>
#include <numeric>

enum class Kind { SUM, MEAN, PRODUCT, MAXIMUM, MINIMUM, ANY, ALL };

inline double folded(Kind kind, const Values &values)
{
    double sum = std::accumulate(values.begin(), values.end(), 0.0);
    switch (kind) {
    case Kind::SUM:
        return sum;
    case Kind::MEAN:
        return sum / values.size();
    case Kind::PRODUCT:
        return std::accumulate(values.begin(), values.end(), 1.0, std::multiplies<>());
    case Kind::MAXIMUM:
    case Kind::ANY:
        return *std::max_element(values.begin(), values.end());
    default:
        return *std::min_element(values.begin(), values.end());
    }
}

template <Kind kind, class T, class Axes, bool reuses> __aicore__ void reduce(const Core &c, const uint32_t *shape)
{
    LocalTensor<T> dst = c.at<T>(1), src = c.at<T>(0);
    if constexpr (kind == Kind::SUM) {
        ReduceSum<T, Axes, reuses>(dst, src, c.space, shape, true);
    } else if constexpr (kind == Kind::MEAN) {
        ReduceMean<T, Axes, reuses>(dst, src, c.space, shape, true);
    } else if constexpr (kind == Kind::PRODUCT) {
        ReduceProd<T, Axes, reuses>(dst, src, c.space, shape, true);
    } else if constexpr (kind == Kind::MAXIMUM) {
        ReduceMax<T, Axes, reuses>(dst, src, c.space, shape, true);
    } else if constexpr (kind == Kind::MINIMUM) {
        ReduceMin<T, Axes, reuses>(dst, src, c.space, shape, true);
    } else if constexpr (kind == Kind::ANY) {
        ReduceAny<T, Axes, reuses>(dst, src, c.space, shape, true);
    } else {
        ReduceAll<T, Axes, reuses>(dst, src, c.space, shape, true);
    }
}

template <class T> Shape2 padded_shape(uint32_t rows, uint32_t columns)
{
    uint32_t block = 32 / sizeof(T);
    return {rows, (columns + block - 1) / block * block, columns};
}

template <Kind kind, class T> void check_reduction(uint32_t rows, uint32_t columns, bool along_rows, bool reuses)
{
    Shape2 shape = padded_shape<T>(rows, columns);
    Bench bench(along_rows ? "a reduction of rows" : "a reduction of columns", sizeof(T), shape);
    Values x = bench.random(rows * shape.columns, 0.8, 1.21);
    for (double &value : x) {
        if (kind == Kind::ANY || kind == Kind::ALL) { // about one exception in each line
            value = (value < 0.8 + 0.41 / (along_rows ? columns : rows)) == (kind == Kind::ANY);
        }
    }
    x = bench.put<T>(0, x);
    constexpr decltype(&GetReduceSumMaxMinTmpSize) sizes[] = {
        GetReduceSumMaxMinTmpSize, GetReduceMeanMaxMinTmpSize, GetReduceProdMaxMinTmpSize, GetReduceMaxMaxMinTmpSize,
        GetReduceMinMaxMinTmpSize, GetReduceAnyMaxMinTmpSize,  GetReduceAllMaxMinTmpSize};
    constexpr ge::DataType types[] = {ge::DT_UINT8, ge::DT_FLOAT16, ge::DT_FLOAT};
    Space space;
    sizes[int(kind)](shape_of({rows, columns}), types[sizeof(T) / 2],
                     along_rows ? ReducePattern::AR : ReducePattern::RA, true, reuses, space.most, space.least);
    bench.run(space.least, [=](const Core &c) {
        uint32_t real[] = {rows, columns};
        if (along_rows) {
            (reuses ? reduce<kind, T, Pattern::Reduce::AR, true> : reduce<kind, T, Pattern::Reduce::AR, false>)(c,
                                                                                                                real);
        } else {
            reduce<kind, T, Pattern::Reduce::RA, true>(c, real);
        }
    });
    std::vector<Values> lines(along_rows ? rows : columns);
    matrix_of(shape, [&](int row, int column, int i) { return lines[along_rows ? row : column].emplace_back(x[i]); });
    Values expected;
    for (const Values &line : lines) {
        expected.push_back(folded(kind, line));
    }
    bench.expect<T>(1, expected, kind <= Kind::PRODUCT ? TOLERANCE<T> : 0, 0);
    if (!reuses) {
        bench.expect_exactly<T>(0, x);
    }
}

inline void check_reductions(uint32_t rows, uint32_t columns)
{
    for (auto [along_rows, reuses] : {std::pair{true, true}, {true, false}, {false, false}}) {
        check_reduction<Kind::SUM, float>(rows, columns, along_rows, reuses);
        check_reduction<Kind::MEAN, float>(rows, columns, along_rows, reuses);
        check_reduction<Kind::PRODUCT, float>(rows, columns, along_rows, reuses);
        check_reduction<Kind::MAXIMUM, half>(rows, columns, along_rows, reuses);
        check_reduction<Kind::MINIMUM, float>(rows, columns, along_rows, reuses);
        check_reduction<Kind::ANY, uint8_t>(rows, columns, along_rows, reuses);
        check_reduction<Kind::ALL, uint8_t>(rows, columns, along_rows, reuses);
        check_reduction<Kind::ANY, float>(rows, columns, along_rows, reuses);
    }
}

// A sum in half rounds at each level of its tree, so it gets twice the tolerance.
template <class T, class Total> void check_sum_and_mean(uint32_t rows, uint32_t columns)
{
    Shape2 shape = padded_shape<T>(rows, columns);
    Bench bench("Sum and Mean", sizeof(T), shape);
    Values sums = row_sums(shape, bench.put_random<T>(0, rows * shape.columns, 0, 2));
    Space space;
    GetSumMaxMinTmpSize(columns, sizeof(T), false, space.most, space.least);
    bench.run(space.least,
              [=](const Core &c) { Sum(c.at<T>(1), c.at<T>(0), c.space, {rows, shape.columns, columns}); });
    GetMeanMaxMinTmpSize(columns, sizeof(T), sizeof(Total), false, space.most, space.least);
    bench.run(space.least,
              [=](const Core &c) { Mean<T, Total>(c.at<T>(2), c.at<T>(0), c.space, {rows, shape.columns, columns}); });
    bench.expect_each_close<T>(1, sums, 2 * TOLERANCE<T>);
    for (double &sum : sums) {
        sum /= columns;
    }
    bench.expect_each_close<T>(2, sums, sizeof(Total) == 2 ? 2 * TOLERANCE<T> : TOLERANCE<T>);
}

inline void check_xor_sum(uint32_t count, double least, double most)
{
    Bench bench("ReduceXorSum", 2, {1, count, count});
    Values a = bench.put_random<int16_t>(0, count, least, most), b = bench.put_random<int16_t>(1, count, least, most);
    Space space;
    GetReduceXorSumMaxMinTmpSize(shape_of({count}), 2, true, space.most, space.least);
    bench.run(space.least, [=](const Core &c) {
        ReduceXorSum<int16_t, true>(c.at<int16_t>(2), c.at<int16_t>(0), c.at<int16_t>(1), c.space, count);
    });
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += int(a[i]) ^ int(b[i]);
    }
    bench.expect_exactly<int16_t>(2, {std::clamp(sum, -32768.0, 32767.0)});
}

// Halves have ties, of which the earlier wins. In the normal mode, row 1 is finished.
template <class T, TopKMode mode, bool has_indices>
void check_top_k(int32_t rows, int32_t columns, int32_t k, bool is_largest)
{
    constexpr bool is_normal = mode == TopKMode::TOPK_NORMAL;
    Bench bench("TopK", sizeof(T), {uint32_t(rows), uint32_t(columns), uint32_t(columns)});
    Values x = bench.put_random<T>(0, rows * columns, -8, 8), names = bench.put_random<int32_t>(1, x.size(), 0, 1e6);
    Values finished(rows);
    finished[1] = is_normal;
    bench.put<uint8_t>(2, finished);
    auto &platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
    Space space;
    TopkTiling tiling;
    GetTopKMaxMinTmpSize(platform, columns, rows, false, has_indices, mode, is_largest, sizeof(T), space.most,
                         space.least);
    TopKTilingFunc(platform, columns, rows, k, sizeof(T), has_indices, mode, is_largest, tiling);
    bench.run(space.least, [=](const Core &c) {
        TopK<T, has_indices, is_normal, false, mode>(c.at<T>(3), c.at<int32_t>(4), c.at<T>(0), c.at<int32_t>(1),
                                                     c.at<bool>(2), c.space, k, tiling, {rows, columns, columns},
                                                     is_largest);
    });
    std::vector<std::vector<int>> orders(rows, std::vector<int>(columns));
    for (int row = 0; row < rows; row++) {
        const double *line = &x[row * columns];
        std::iota(orders[row].begin(), orders[row].end(), 0);
        std::stable_sort(orders[row].begin(), orders[row].end(),
                         [&](int a, int b) { return is_largest ? line[a] > line[b] : line[a] < line[b]; });
    }
    Shape2 packed{uint32_t(rows), uint32_t(k), uint32_t(k)};
    Shape2 with_padding = is_normal ? padded_shape<int32_t>(rows, k) : packed;
    with_padding.real_columns = with_padding.columns;
    bench.expect_exactly<T>(3, matrix_of(is_normal ? padded_shape<T>(rows, k) : packed, [&](int row, int place, int) {
                                return x[row * columns + orders[row][place]];
                            }));
    bench.expect_exactly<int32_t>(4, matrix_of(with_padding, [&](int row, int place, int) -> double {
                                      if (place >= k) {
                                          return -1; // as the bench filled it
                                      }
                                      if (finished[row]) {
                                          return columns;
                                      }
                                      return has_indices ? names[(is_normal ? 0 : row * columns) + orders[row][place]]
                                                         : orders[row][place];
                                  }));
}

inline void check_reduction_family()
{
    for (auto [rows, columns] : {std::pair{300, 5}, {13, 150}, {1, 2301}}) {
        check_reductions(rows, columns);
        check_sum_and_mean<float, float>(rows, columns);
        check_sum_and_mean<half, half>(rows, columns);
        check_sum_and_mean<half, float>(rows, columns);
    }
    check_xor_sum(7, -500, 500);
    check_xor_sum(1000, -20, 30);
    check_xor_sum(1000, 0, 30000);
    for (bool is_largest : {true, false}) {
        check_top_k<float, TopKMode::TOPK_NORMAL, false>(3, 672, 19, is_largest);
        check_top_k<half, TopKMode::TOPK_NORMAL, true>(3, 1056, 1056, is_largest);
        check_top_k<half, TopKMode::TOPK_NSMALL, false>(21, 32, 5, is_largest);
        check_top_k<float, TopKMode::TOPK_NSMALL, true>(21, 32, 32, is_largest);
    }
}
