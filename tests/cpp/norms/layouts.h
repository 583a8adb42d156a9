// The calls that only move elements.
#pragma once

#include "bench.h"

inline const platform_ascendc::PlatformAscendC &platform()
{
    return *platform_ascendc::PlatformAscendCManager::GetInstance();
}

inline uint32_t whole_tiles(uint32_t count)
{
    return (count + 15) / 16 * 16;
}

template <class T>
void check_broadcast(uint32_t source_rows, uint32_t source_columns, uint32_t rows, uint32_t columns, bool is_least)
{
    Shape2 shape{rows, columns, columns};
    Bench bench("Broadcast", sizeof(T), shape);
    Values x = bench.put_random<T>(0, source_rows * source_columns, -128, 127);
    Space space;
    GetBroadCastMaxMinTmpSize(platform(), shape_of({source_rows, source_columns}), shape_of({rows, columns}), sizeof(T),
                              false, space.most, space.least);
    bench.run(space.bytes(is_least), [=](const Core &c) {
        uint32_t from[] = {source_rows, source_columns}, to[] = {rows, columns};
        if (source_columns == 1) {
            Broadcast<T, 2, 1>(c.at<T>(1), c.at<T>(0), to, from, c.space);
        } else {
            BroadCast<T, 2, 0>(c.at<T>(1), c.at<T>(0), to, from, c.space);
        }
    });
    bench.expect_exactly<T>(1, matrix_of(shape, [&](int row, int column, int) {
                                return x[row % source_rows * source_columns + column % source_columns];
                            }));
}

template <class T> void check_pad_and_unpad(uint32_t rows, uint32_t width, uint16_t left, uint16_t right)
{
    bool is_whole = width * sizeof(T) % 32 == 0;
    uint32_t columns = is_whole ? width : width + left + right, end = columns - right;
    Bench bench("Pad and UnPad", sizeof(T), {rows, width, width});
    Values x = bench.put_random<T>(0, rows * width, 0, 100);
    Space space;
    PadTiling tiling;
    UnPadTiling back;
    GetPadMaxMinTmpSize(shape_of({rows, width}), sizeof(T), space.most, space.least);
    PadTilingFunc(shape_of({rows, width}), shape_of({rows, end - left}), space.least, sizeof(T), tiling);
    UnPadTilingFunc(shape_of({rows, columns}), 0, sizeof(T), back);
    bench.run(space.least, [=](const Core &c) {
        Pad(c.at<T>(1), c.at<T>(0), {left, right, -3}, c.space, tiling);
        UnPad(c.at<T>(2), c.at<T>(1), {0, right}, back);
    });
    auto element = [&](int row, uint32_t column, int) {
        return column < left || column >= end ? -3 : x[row * width + column - left];
    };
    bench.expect_exactly<T>(1, matrix_of({rows, columns, columns}, element));
    bench.expect_exactly<T>(2, matrix_of({rows, end, end}, element));
}

template <class T> void run_transpose(Bench &bench, const ge::Shape &shape, uint32_t scene)
{
    Space space;
    ConfusionTransposeTiling tiling;
    GetTransposeMaxMinTmpSize(shape, sizeof(T), scene, space.most, space.least);
    GetTransposeTilingInfo(shape, space.least, sizeof(T), scene, tiling);
    bench.run(space.least,
              [=](const Core &c) { Transpose(c.at<T>(1), c.at<T>(0), c.space, TransposeType(scene), tiling); });
}

template <class T> void check_plain_transpose(uint32_t rows, uint32_t columns)
{
    Bench bench("Transpose", sizeof(T), {rows, columns, columns});
    Values x = bench.put_random<T>(0, rows * columns, 0, 100);
    run_transpose<T>(bench, shape_of({rows, columns}), 7);
    bench.expect_exactly<T>(
        1, matrix_of({columns, rows, rows}, [&](int row, int column, int) { return x[column * columns + row]; }));
}

// Two samples of 3 heads of 16 rows. Each layout gives the place of element (b, n, s, d).
template <class T> void check_head_transpose(uint32_t scene, uint32_t width)
{
    constexpr uint32_t B = 2, N = 3, S = 16;
    uint32_t D = whole_tiles(width), H = whole_tiles(N * width);
    Bench bench(("Transpose, scene " + std::to_string(scene)).c_str(), sizeof(T), {S, width, width});
    Values x = bench.put_random<T>(0, B * N * S * D, 0, 100), expected(x.size(), NAN);
    run_transpose<T>(bench, shape_of({B, N, S, width}), scene);
    for (uint32_t i = 0; i < B * N * S * width; i++) {
        uint32_t d = i % width, s = i / width % S, n = i / width / S % N, b = i / width / S / N, h = n * width + d;
        uint32_t heads_nz = (b * N + n) * S * D + (d / 16 * S + s) * 16 + d % 16,
                 heads_nd = ((b * N + n) * S + s) * D + d;
        uint32_t joined_nz = b * S * H + (h / 16 * S + s) * 16 + h % 16, joined_nd = (b * S + s) * H + h;
        uint32_t swapped_nz = (b * S + s) * N * D + (d / 16 * N + n) * 16 + d % 16,
                 swapped_nd = ((b * S + s) * N + n) * D + d;
        uint32_t targets[] = {swapped_nd, swapped_nz, heads_nz, heads_nd, joined_nd, joined_nz};
        expected[targets[scene - 1]] = x[scene == 3 || scene == 4 ? joined_nz : heads_nz];
    }
    bench.expect_exactly<T>(1, expected);
}

template <DataFormat format> constexpr TransDataConfig THERE = {DataFormat::NCDHW, format};
template <DataFormat format> constexpr TransDataConfig BACK = {format, DataFormat::NCDHW};

template <DataFormat format> void check_trans_data(uint32_t n, uint32_t channels, uint32_t depth, uint32_t area)
{
    bool is_fractal = format == DataFormat::FRACTAL_Z_3D;
    Shape2 plain{n * channels * depth, whole_tiles(area), area};
    Bench bench("TransData", 2, plain);
    Values x = bench.put_random<int16_t>(0, plain.rows * plain.columns, 1, 30000);
    ge::Shape shape = shape_of({n, channels, depth, 1, area});
    auto layout = MakeLayout(MakeShape(n, channels, depth, 1, area), MakeStride());
    TransDataParams<decltype(layout), decltype(layout)> params{layout, layout};
    Space space;
    GetTransDataMaxMinTmpSize(platform(), shape, shape, ge::DT_INT16, THERE<format>, space.most, space.least);
    bench.run(space.least,
              [=](const Core &c) { TransData<THERE<format>>(c.at<int16_t>(1), c.at<int16_t>(0), c.space, params); });
    GetTransDataMaxMinTmpSize(platform(), shape, shape, ge::DT_INT16, BACK<format>, space.most, space.least);
    bench.run(space.least,
              [=](const Core &c) { TransData<BACK<format>>(c.at<int16_t>(2), c.at<int16_t>(1), c.space, params); });
    uint32_t groups = whole_tiles(channels) / 16, places = depth * groups * area;
    Values grouped((is_fractal ? whole_tiles(n) : n) * places * 16);
    bench.expect_exactly<int16_t>(
        2, matrix_of(plain, [&](int row, int spot, int i) {
            uint32_t d = row % depth, c = row / depth % channels, sample = row / depth / channels;
            uint32_t place = (d * groups + c / 16) * area + spot;
            return grouped[(is_fractal ? place * whole_tiles(n) + sample : sample * places + place) * 16 + c % 16] =
                       x[i];
        }));
    bench.expect_exactly<int16_t>(1, grouped);
}

template <class T> void check_broadcasts(bool is_least)
{
    check_broadcast<T>(1, 1, 3, 37, is_least);
    check_broadcast<T>(3, 37, 3, 37, is_least);
    check_broadcast<T>(1, 160, 11, 160, is_least);
    check_broadcast<T>(37, 1, 37, 96, is_least);
    check_broadcast<T>(37, 1, 37, 75, is_least);
    check_broadcast<T>(600, 1, 600, 3, is_least);
}

template <class T> void check_moves()
{
    check_broadcasts<T>(true);
    check_broadcasts<T>(false);
    check_pad_and_unpad<T>(7, 283, 2, 3);
    check_pad_and_unpad<T>(9, 15, 0, 1);
    check_pad_and_unpad<T>(9, 48, 0, 5);
    check_plain_transpose<T>(32, 80);
    check_plain_transpose<T>(48, 16);
    for (uint32_t scene = 1; scene <= 6; scene++) {
        check_head_transpose<T>(scene, 32);
        check_head_transpose<T>(scene, 21);
    }
}

inline void check_layout_family()
{
    check_moves<half>();
    check_moves<float>();
    check_broadcasts<int8_t>(true);
    check_trans_data<DataFormat::NDC1HWC0>(2, 19, 2, 21);
    check_trans_data<DataFormat::NDC1HWC0>(1, 3, 1, 5);
    check_trans_data<DataFormat::FRACTAL_Z_3D>(3, 19, 2, 7);
}
