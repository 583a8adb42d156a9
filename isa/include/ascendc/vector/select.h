// Select, which takes each element from one of two sources.
#pragma once

#include "ascendc/vector/fills.h"

namespace AscendC
{
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
}

namespace aicsim::vector
{

using AscendC::SELMODE;

// By its mode, the instruction finds in the compare register the choices, the scalar, or the address of the choices.
// With a scalar, the choices take the place of `src1`.
struct select : forms<select> {
    template <class T, class... Fields>
    AICSIM_CALL static void issue(SELMODE mode, T *dst, T *src0, void *src1, void *choices, Fields... fields)
    {
        static_assert(is_real<T>, "Select takes half or float");
        if (mode == SELMODE::VSEL_CMPMASK_SPR) {
            asc_select(dst, src0, (T *)src1, fields...);
        } else if (choices) {
            // Unlike the address in the register, this pointer has its buffer's name and bounds.
            aicsim_select_tensors(dst, src0, (T *)src1, choices, fields...);
        } else {
            vsel(dst, src0, (T *)src1, fields..., (uint8_t)mode);
        }
    }
};

AICSIM_CALL void load_compare_register(void *bytes)
{
    if (on_vector_core()) {
        asc_set_cmp_mask(bytes);
        barrier();
    }
}

// The register loads only from UB, so a value goes by way of the reserved end. A mask form keeps the mask's mode.
template <bool is_count_form, class T> AICSIM_CALL void fill_compare_register(T value)
{
    if (!on_vector_core()) {
        return;
    }
    T *copies = scratch<T>();
    if constexpr (is_count_form) {
        duplicate::issue(copies, value, per_block<T>);
    } else {
        duplicate::masked<true>(8, copies, value, 1, 1, 8);
    }
    barrier();
    load_compare_register(copies);
}

template <bool is_count_form, class U> AICSIM_CALL void prepare_choices(const LocalTensor<U> &choices, SELMODE mode)
{
    if (mode == SELMODE::VSEL_CMPMASK_SPR) {
        load_compare_register(pointer(choices));
    } else if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE) {
        fill_compare_register<is_count_form>((uint32_t)(uint64_t)choices.GetPhyAddr());
    } else {
        aicsim_stop("range", "select-mode", "use VSEL_TENSOR_TENSOR_MODE",
                    "Select: src1 is a tensor, but selMode is VSEL_TENSOR_SCALAR_MODE");
    }
}

template <bool is_count_form, class T> AICSIM_CALL void prepare_scalar(T value, SELMODE mode)
{
    if (mode != SELMODE::VSEL_TENSOR_SCALAR_MODE) {
        aicsim_stop("range", "select-mode", "use VSEL_TENSOR_SCALAR_MODE",
                    "Select: src1 is a scalar, but selMode is a mode for two tensors");
    }
    fill_compare_register<is_count_form>(value);
}

} // namespace aicsim::vector

namespace AscendC
{

template <class T, class U>
AICSIM_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
                        const LocalTensor<T> &src1, SELMODE selMode, uint32_t count)
{
    aicsim::vector::prepare_choices<true>(selMask, selMode);
    aicsim::vector::select::in_counter_mode(count, selMode, dst, src0, src1, selMask, 1, 1, 1, 1, 8, 8, 8);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
                        const LocalTensor<T> &src1, SELMODE selMode, aicsim::lane_mask mask, int64_t repeatTime,
                        const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::prepare_choices<false>(selMask, selMode);
    aicsim::vector::select::by_repeat<true>(mask, repeatTime, repeatParams, selMode, dst, src0, src1, selMask);
}

template <class T, class U>
AICSIM_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, T src1,
                        SELMODE selMode, uint32_t count)
{
    aicsim::vector::prepare_scalar<true>(src1, selMode);
    aicsim::vector::select::in_counter_mode(count, selMode, dst, src0, selMask, nullptr, 1, 1, 1, 1, 8, 8, 8);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, T src1,
                        SELMODE selMode, aicsim::lane_mask mask, int64_t repeatTime,
                        const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::prepare_scalar<false>(src1, selMode);
    aicsim::vector::select::by_repeat<true>(mask, repeatTime, repeatParams, selMode, dst, src0, selMask, nullptr);
}

// For these two the caller sets both the mask and the compare register.
template <class T, SELMODE selMode>
AICSIM_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
                        int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    static_assert(selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE,
                  "Select between two tensors has no VSEL_TENSOR_SCALAR_MODE");
    aicsim::vector::select::by_repeat<false>(0, repeatTime, repeatParams, selMode, dst, src0, src1, nullptr);
}

template <class T, class U>
AICSIM_CALL void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
                        int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    aicsim::vector::select::by_repeat<false>(0, repeatTime, repeatParams, SELMODE::VSEL_TENSOR_SCALAR_MODE, dst, src0,
                                             selMask, nullptr);
}

} // namespace AscendC
