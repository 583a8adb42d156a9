// AscendAntiQuant: scale * (src + offset), for weights of 8 or 4 bits.
#pragma once

#include "ascendc/advanced/elements/rescale.h"

namespace AscendC
{

// Where a field is 0, the tensor's own ShapeInfo gives it.
struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

} // namespace AscendC

namespace aicsim::advanced::elements
{

// The weights wait in dst as half. A result of half is made there, and one of bfloat16_t in tiles of float.
template <class T, class Offset, class Scale>
void shift_and_scale(matrix<T> dst, const Offset &offset, const Scale &scale, temporary space)
{
    if constexpr (is_same<T, half>) {
        working_tile<half>{{0, 0, dst.rows, dst.columns}, dst, nullptr}.plus(offset).times(scale);
    } else {
        rescale<float, Scale>(dst, matrix<half>{(half *)dst.at, dst.rows, dst.columns}, space,
                              [&](const auto &values) { values.plus(offset).times(scale); });
    }
}

// A block for each of `count` parameters from `first` on, in the type of the arithmetic.
template <class T> auto spread(const LocalTensor<T> &parameters, uint32_t first, uint32_t count, temporary &space)
{
    uint32_t repeats = AscendC::DivCeil(count, 8);
    LocalTensor<T> blocks = space.take<T>(repeats * vector::per_repeat<T>);
    AscendC::Brcb(blocks, parameters[first], repeats, {1, 8});
    barrier();
    if constexpr (is_same<T, half>) {
        return row_blocks<half>{pointer(blocks)};
    } else {
        run<uint32_t>{pointer_as<uint32_t>(blocks), count * 8}.shift_left(16); // a bfloat16_t is the top of a float
        return row_blocks<float>{pointer_as<float>(blocks)};
    }
}

inline absent spread(absent, uint32_t, uint32_t, temporary &)
{
    return {};
}

template <class T> LocalTensor<T> from_element(const LocalTensor<T> &parameters, uint32_t first)
{
    return parameters[first];
}

inline absent from_element(absent, uint32_t)
{
    return {};
}

// src is [N, K], so each group of a row is a row of its own, with one scale.
template <class T, class Offset>
void antiquantise_rows(matrix<T> dst, const Offset &offset, const LocalTensor<T> &scale, temporary space)
{
    constexpr uint32_t batch = AscendC::TMP_UB_SIZE / 2 / AscendC::ONE_BLK_SIZE;
    if constexpr (is_same<T, half>) { // the caller owes no space for half, so this uses the reserved part of UB
        space = {"AscendAntiQuant",
                 LocalTensor<uint8_t>(TPosition::VECCALC, AscendC::TMP_UB_OFFSET, AscendC::TMP_UB_SIZE)};
    }
    for (uint32_t row = 0; row < dst.rows; row += batch) {
        temporary rest = space;
        uint32_t rows = min(batch, dst.rows - row);
        auto offsets = spread(offset, row, rows, rest);
        auto scales = spread(scale, row, rows, rest);
        shift_and_scale(matrix<T>{dst.row(row).at, rows, dst.columns}, offsets, scales, rest);
    }
}

// The height (axis 0) or width (axis 1) of the scales: as given, or else as the tensor has it, or else `otherwise`.
template <class T>
uint32_t scale_extent(const LocalTensor<T> &scale, const AscendC::AntiQuantShapeInfo &given, int axis,
                      uint32_t otherwise)
{
    if (uint32_t size = axis == 0 ? given.scaleHeight : given.scaleWidth) {
        return size;
    }
    AscendC::ShapeInfo own = scale.GetShapeInfo();
    return own.shapeDim == 2 ? own.shape[axis] : otherwise;
}

template <bool is_transposed, class T, class U, class Offset, class Scale>
void antiquantise(const LocalTensor<T> &dst, const LocalTensor<U> &src, const Offset &offset, const Scale &scale,
                  const LocalTensor<uint8_t> &shared, uint32_t k, const AscendC::AntiQuantShapeInfo &shape)
{
    static_assert(is_one_of<U, int8_t, int4b_t> && is_one_of<T, half, bfloat16_t>,
                  "AscendAntiQuant takes int8_t or int4b_t, and gives half or bfloat16_t");
    constexpr const char *call = "AscendAntiQuant";
    if (!on_vector_core()) {
        return;
    }
    uint32_t count = src.GetSize();
    forbid_overlap(call, {"dst", dst, count}, {"the source", src, count});
    run<half>{pointer_as<half>(dst), count}.convert(run<U>{pointer(src), count});
    if constexpr (is_same<Scale, float>) {
        request whole{call, is_same<T, half> ? space_rule{0} : space::ANTIQUANT_BY_SCALAR, shared, count};
        shift_and_scale(matrix<T>{pointer(dst), 1, count}, offset, scale, whole.open(count));
    } else {
        require_multiple(call, "k", k, 1);
        constexpr int group_axis = is_transposed ? 1 : 0;
        uint32_t groups = scale_extent(scale, shape, group_axis, 1);
        uint32_t n = scale_extent(scale, shape, 1 - group_axis, count / k);
        require_within(call, "N * k", n * k, 1, count);
        require_multiple(call, "k", k, groups);
        require_multiple(call, is_transposed ? "the size of a group" : "N", is_transposed ? k / groups : n, 16);
        temporary space(call, shared, is_same<T, half> ? 0 : space::antiquant_bytes(is_transposed, n * groups, k));
        if constexpr (is_transposed) {
            antiquantise_rows(matrix<T>{pointer(dst), n * groups, k / groups}, offset, scale, space);
        } else {
            for (uint32_t group = 0; group < groups; group++) {
                shift_and_scale(matrix<T>{pointer(dst) + k / groups * n * group, k / groups, n},
                                from_element(offset, group * n), scale[group * n], space);
            }
        }
    }
    AscendC::ResetMask();
}

} // namespace aicsim::advanced::elements

namespace AscendC
{

template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out> &dst, const LocalTensor<In> &src, const LocalTensor<Out> &offset,
                     const LocalTensor<Out> &scale, const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo &shapeInfo = {})
{
    aicsim_elements::antiquantise<isTranspose>(dst, src, offset, scale, sharedTmpBuffer, k, shapeInfo);
}

template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out> &dst, const LocalTensor<In> &src, const LocalTensor<Out> &scale,
                     const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t k, const AntiQuantShapeInfo &shapeInfo = {})
{
    aicsim_elements::antiquantise<isTranspose>(dst, src, aicsim_elements::absent(), scale, sharedTmpBuffer, k,
                                               shapeInfo);
}

template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out> &dst, const LocalTensor<In> &src, Out offset, Out scale,
                     const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t k, const AntiQuantShapeInfo &shapeInfo = {})
{
    aicsim_elements::antiquantise<isTranspose>(dst, src, (float)offset, (float)scale, sharedTmpBuffer, k, shapeInfo);
}

template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out> &dst, const LocalTensor<In> &src, Out scale,
                     const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t k, const AntiQuantShapeInfo &shapeInfo = {})
{
    aicsim_elements::antiquantise<isTranspose>(dst, src, aicsim_elements::absent(), (float)scale, sharedTmpBuffer, k,
                                               shapeInfo);
}

template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out> &dst, const LocalTensor<In> &src, const LocalTensor<Out> &offset,
                     const LocalTensor<Out> &scale, uint32_t k, const AntiQuantShapeInfo &shapeInfo = {})
{
    AscendAntiQuant<In, Out, isTranspose>(dst, src, offset, scale, aicsim::advanced::stack_space(), k, shapeInfo);
}

template <class In, class Out, bool isTranspose>
void AscendAntiQuant(const LocalTensor<Out> &dst, const LocalTensor<In> &src, Out offset, Out scale, uint32_t k,
                     const AntiQuantShapeInfo &shapeInfo = {})
{
    AscendAntiQuant<In, Out, isTranspose>(dst, src, offset, scale, aicsim::advanced::stack_space(), k, shapeInfo);
}

} // namespace AscendC
