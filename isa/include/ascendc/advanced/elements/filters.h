// Select and DropOut, which keep an element or put a scalar in its place, as a mask says.
#pragma once

#include "ascendc/advanced/elements/matrices.h"

namespace AscendC
{

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

struct DropOutShapeInfo {
    uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

// A mask has a byte or a bit for each element, and its rows may be padded.
constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3, DROPOUT_MODE_BIT_MISALIGN = 4;

} // namespace AscendC

namespace aicsim::advanced::elements
{

using AscendC::CMPMODE;

template <class T> void keep_by_bits(run<T> dst, T *src, uint8_t *bits, T otherwise)
{
    asc_set_mask_count();
    asc_set_vector_mask(0, dst.count);
    aicsim_select_scalar(dst.at, src, bits, otherwise, 1, 1, 1, 1, 8, 8, 8);
    asc_set_mask_norm();
    barrier();
}

// A mask becomes numbers of type T, which a compare with 0 turns into bits. Some types get there by way of another.
template <class T, class U, class Shape>
void keep_by_elements(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &mask, T otherwise,
                      CMPMODE keeps, const Shape &shape, temporary space)
{
    using AscendC::Std::conditional_t;
    using Mask = conditional_t<sizeof(U) == 1, uint8_t, conditional_t<sizeof(U) == 2, int16_t, int32_t>>;
    using Between = conditional_t<sizeof(U) == 4, float, half>;
    constexpr bool is_direct = is_same<Between, T>;
    constexpr uint32_t lanes = vector::per_repeat<T>;
    constexpr uint32_t bytes_each = is_direct ? sizeof(T) : sizeof(T) + sizeof(Between);

    bool is_packed = shape.srcLastAxis == shape.maskLastAxis;
    uint32_t count = shape.firstAxis * shape.srcLastAxis;
    uint32_t rows = is_packed ? 1 : shape.firstAxis, width = is_packed ? count : shape.srcLastAxis;
    uint32_t repeats = AscendC::Std::max(1u, space.free_bytes() / (lanes * bytes_each + AscendC::ONE_BLK_SIZE));
    tile size = largest_tile(rows, width, repeats * lanes, 0);
    uint32_t capacity = AscendC::AlignUp(size.rows * AscendC::AlignUp(size.columns, 16), lanes);
    T *numbers = pointer(space.take<T>(capacity));
    Between *between = pointer(space.take<Between>(is_direct ? 0 : capacity));
    uint8_t *bits = pointer(space.take<uint8_t>(capacity / 8));
    space.keep_apart_from({"dst", dst, count});
    space.keep_apart_from({"the source", src, count});

    for_each_tile(rows, width, size, [&](tile place) {
        matrix<Mask> choices = place.of(matrix<Mask>{pointer_as<Mask>(mask), rows, width, shape.maskLastAxis});
        matrix<T> flags{numbers, place.rows, place.columns};
        if constexpr (is_direct) {
            convert(flags, choices);
        } else {
            matrix<Between> halfway{between, place.rows, place.columns, AscendC::AlignUp(place.columns, 16)};
            convert(halfway, choices);
            convert(flags, halfway);
        }
        uint32_t first = place.row * width + place.column, length = flags.all().count;
        AscendC::ResetMask();
        vector::compare::whole_repeats(bits, numbers, T(0), keeps, AscendC::AlignUp(length, lanes));
        barrier();
        keep_by_bits(run<T>{pointer(dst) + first, length}, pointer(src) + first, bits, otherwise);
    });
}

template <class T, class U>
void select_by_elements(const LocalTensor<T> &dst, const LocalTensor<T> &src, T scalar, const LocalTensor<U> &mask,
                        CMPMODE keeps, const LocalTensor<uint8_t> &shared,
                        const AscendC::SelectWithBytesMaskShapeInfo &shape)
{
    static_assert(vector::is_real<T> && is_one_of<U, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t>,
                  "Select takes half or float, and a mask of bool or of integers of up to 32 bits");
    if (!on_vector_core()) {
        return;
    }
    uint32_t count = shape.firstAxis * shape.srcLastAxis;
    require_multiple("Select", "srcLastAxis", shape.srcLastAxis, vector::per_block<T>);
    require_multiple("Select", "maskLastAxis", shape.maskLastAxis, sizeof(U) == 1 ? 32 : 16);
    require_within("Select", "srcLastAxis", shape.srcLastAxis, 1, shape.maskLastAxis);
    forbid_partial_overlap("Select", {"dst", dst, count}, {"the source", src, count});
    keep_by_elements(dst, src, mask, scalar, keeps, shape,
                     {"Select", shared, space::select_bytes(min(count, space::SELECT_LEAST_COUNT))});
}

inline uint32_t infer_drop_mode(const AscendC::DropOutShapeInfo &shape)
{
    if (shape.srcLastAxis <= shape.maskLastAxis) {
        return shape.srcLastAxis == shape.maskLastAxis ? AscendC::DROPOUT_MODE_BYTE_ALIGN
                                                       : AscendC::DROPOUT_MODE_BYTE_MISALIGN;
    }
    return shape.srcLastAxis == 8 * shape.maskLastAxis ? AscendC::DROPOUT_MODE_BIT_ALIGN
                                                       : AscendC::DROPOUT_MODE_BIT_MISALIGN;
}

} // namespace aicsim::advanced::elements

namespace AscendC
{

// The mask is never changed, so isReuseMask makes no difference.
template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0, T src1, const LocalTensor<U> &mask,
            const LocalTensor<uint8_t> &sharedTmpBuffer, const SelectWithBytesMaskShapeInfo &info)
{
    aicsim_elements::select_by_elements(dst, src0, src1, mask, CMPMODE::EQ, sharedTmpBuffer, info);
}

template <class T, class U, bool isReuseMask = true>
void Select(const LocalTensor<T> &dst, T src0, const LocalTensor<T> &src1, const LocalTensor<U> &mask,
            const LocalTensor<uint8_t> &sharedTmpBuffer, const SelectWithBytesMaskShapeInfo &info)
{
    aicsim_elements::select_by_elements(dst, src1, src0, mask, CMPMODE::NE, sharedTmpBuffer, info);
}

// The old name.
template <class T, class U, bool isReuseMask = true, class First, class Second>
void SelectWithBytesMask(const LocalTensor<T> &dst, const First &src0, const Second &src1, const LocalTensor<U> &mask,
                         const LocalTensor<uint8_t> &sharedTmpBuffer, const SelectWithBytesMaskShapeInfo &info)
{
    Select<T, U, isReuseMask>(dst, src0, src1, mask, sharedTmpBuffer, info);
}

// Every element of dst is written, so isInitBitMode makes no difference.
template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &mask,
             const LocalTensor<uint8_t> &sharedTmpBuffer, float keepProb, const DropOutShapeInfo &info)
{
    static_assert(aicsim::vector::is_real<T>, "DropOut takes half or float");
    static_assert(dropOutMode <= DROPOUT_MODE_BIT_MISALIGN, "dropOutMode is 0 to 4");
    uint32_t count = info.firstAxis * info.srcLastAxis,
             mode = dropOutMode ? dropOutMode : aicsim_elements::infer_drop_mode(info);
    if (!aicsim::advanced::on_vector_core() || count == 0) {
        return;
    }
    if (!(keepProb > 0 && keepProb <= 1)) {
        aicsim_error("range", "keep-probability", nullptr, "DropOut: keepProb is %g, outside 0 to 1", (double)keepProb);
    }
    aicsim::advanced::forbid_partial_overlap("DropOut", {"dst", dst, count}, {"the source", src, count});
    aicsim_elements::run<T> result{aicsim::pointer(dst), count};
    if (mode == DROPOUT_MODE_BIT_ALIGN) {
        aicsim_elements::keep_by_bits(result, aicsim::pointer(src), aicsim::pointer(mask), T(0));
    } else if (mode == DROPOUT_MODE_BIT_MISALIGN) {
        for (uint32_t row = 0; row < info.firstAxis; row++) {
            uint32_t first = row * info.srcLastAxis;
            aicsim_elements::keep_by_bits(aicsim_elements::run<T>{result.at + first, info.srcLastAxis},
                                          aicsim::pointer(src) + first, aicsim::pointer(mask) + row * info.maskLastAxis,
                                          T(0));
        }
    } else {
        DropOutShapeInfo shape{info.firstAxis, info.srcLastAxis,
                               mode == DROPOUT_MODE_BYTE_ALIGN ? info.srcLastAxis : info.maskLastAxis};
        aicsim_elements::keep_by_elements(
            dst, src, mask, T(0), CMPMODE::NE, shape,
            {"DropOut", sharedTmpBuffer, aicsim_elements::space::DropOut.choose(sizeof(T), false).least_bytes});
    }
    result.times(1 / keepProb);
    ResetMask();
}

template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>
void DropOut(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &mask, float keepProb,
             const DropOutShapeInfo &info)
{
    DropOut<T, isInitBitMode, dropOutMode>(dst, src, mask, aicsim::advanced::stack_space(), keepProb, info);
}

} // namespace AscendC
