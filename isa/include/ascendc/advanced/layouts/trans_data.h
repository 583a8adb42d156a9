// TransData: between NCDHW and the formats that keep 16 channels together.
#pragma once

#include "ascendc/advanced/rowwise/rounds.h"
#include "ascendc/advanced/sizes/layouts.h"
#include "ascendc/layout.h"

namespace AscendC
{

template <class T, class U> struct TransDataParams {
    T srcLayout;
    U dstLayout;
};

} // namespace AscendC

namespace AscendC::aicsim_rowwise
{

// Transposes up to 16 rows of 16 into up to 16 rows. Missing rows are read as zeros, or written to `spare`, which is
// 16 blocks and then a block of zeros.
template <class T> void transpose_tile(const matrix<T> &target, const matrix<T> &source, const matrix<T> &spare)
{
    uint64_t targets[FRACTAL], sources[FRACTAL];
    for (int64_t i = 0; i < FRACTAL; i++) {
        targets[i] = uint64_t(i < target.rows ? target.at(i) : spare.at(i));
        sources[i] = uint64_t(i < source.rows ? source.at(i) : spare.at(FRACTAL));
    }
    TransDataTo5HD<T>(targets, sources, {});
    if (target.rows < FRACTAL) {
        barrier();
    }
}

// `grouped` is NDC1HWC0, or FRACTAL_Z_3D if `batch_is_inside`.
template <class T>
void regroup(T *plain, T *grouped, const sizes::volume &shape, bool batch_is_inside, bool to_plain,
             const matrix<T> &spare)
{
    int64_t whole_area = round_up(shape.area, FRACTAL), groups = parts_of(shape.channels, FRACTAL);
    int64_t planes = shape.depth * groups,
            place_stride = FRACTAL * (batch_is_inside ? round_up(shape.batch, FRACTAL) : 1);
    int64_t sample_stride = FRACTAL * (batch_is_inside ? 1 : planes * shape.area);
    for (int64_t sample = 0; sample < shape.batch; sample++) {
        for (int64_t plane = 0; plane < planes; plane++) {
            int64_t depth = plane / groups, channel = plane % groups * FRACTAL;
            T *channels = plain + ((sample * shape.channels + channel) * shape.depth + depth) * whole_area;
            T *places = grouped + sample * sample_stride + plane * shape.area * place_stride;
            for (int64_t place = 0; place < shape.area; place += FRACTAL) {
                matrix<T> by_channel{channels + place, shape.channels - channel, FRACTAL, shape.depth * whole_area};
                matrix<T> by_place{places + place * place_stride, shape.area - place, FRACTAL, place_stride};
                transpose_tile(to_plain ? by_channel : by_place, to_plain ? by_place : by_channel, spare);
            }
        }
    }
    barrier();
}

template <class Layout> sizes::volume volume_of(const Layout &layout)
{
    using Std::get;
    const auto &shape = layout.GetShape();
    return {uint32_t(get<0>(shape)), uint32_t(get<1>(shape)), uint32_t(get<2>(shape)),
            uint32_t(get<3>(shape) * get<4>(shape))};
}

} // namespace AscendC::aicsim_rowwise

namespace AscendC
{

template <const TransDataConfig &config, class T, class U, class S>
void TransData(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor,
               const LocalTensor<uint8_t> &sharedTmpBuffer, const TransDataParams<U, S> &params)
{
    using namespace aicsim_rowwise;
    static_assert(sizeof(T) == 2, "TransData takes a type of 16 bits");
    static_assert(sizes::is_known(config), "TransData goes only between NCDHW and NDC1HWC0 or FRACTAL_Z_3D");
    if (!on_vector_core()) {
        return;
    }
    constexpr bool to_plain = config.dstFormat == DataFormat::NCDHW;
    constexpr bool batch_is_inside = (to_plain ? config.srcFormat : config.dstFormat) == DataFormat::FRACTAL_Z_3D;
    sizes::volume shape = to_plain ? volume_of(params.dstLayout) : volume_of(params.srcLayout);
    uint32_t plain_count = shape.batch * shape.channels * shape.depth * round_up(shape.area, FRACTAL);
    uint32_t grouped_count = round_up(shape.batch, batch_is_inside ? FRACTAL : 1) * round_up(shape.channels, FRACTAL) *
                             shape.depth * shape.area;
    extent operands[] = {{"dstTensor", dstTensor, to_plain ? plain_count : grouped_count},
                         {"srcTensor", srcTensor, to_plain ? grouped_count : plain_count}};
    forbid_overlap("TransData", operands[0], operands[1]);
    temporary space("TransData", sharedTmpBuffer, sizes::trans_data(config, shape));
    matrix<word_of<T>> spare = take_matrix<word_of<T>>(space, FRACTAL + 1, FRACTAL);
    keep_apart(space, operands);
    fill(spare.some_rows(FRACTAL, 1), word_of<T>(0));
    auto *plain = pointer_as<word_of<T>>(to_plain ? dstTensor : srcTensor);
    auto *grouped = pointer_as<word_of<T>>(to_plain ? srcTensor : dstTensor);
    if (batch_is_inside && !to_plain && shape.batch % FRACTAL != 0) {
        fill({grouped, 1, grouped_count}, word_of<T>(0));
    }
    regroup(plain, grouped, shape, batch_is_inside, to_plain, spare);
}

template <const TransDataConfig &config, class T, class U, class S>
void TransData(const LocalTensor<T> &dstTensor, const LocalTensor<T> &srcTensor, const TransDataParams<U, S> &params)
{
    TransData<config, T, U, S>(dstTensor, srcTensor, aicsim::advanced::stack_space(), params);
}

} // namespace AscendC
