// Conversions that scale by what SetDeqScale set.
#pragma once

#include "ascendc/vector/steps.h"

namespace aicsim::vector
{

template <bool uses_table, bool fills_high_half> struct dequantise : forms<dequantise<uses_table, fills_high_half>> {
    template <class T, class U, class... Fields> AICSIM_CALL static void issue(T *dst, U *src, Fields... fields)
    {
        static_assert(
            is_one_of<from_to<U, T>, from_to<int32_t, half>, from_to<int16_t, int8_t>, from_to<int16_t, uint8_t>>,
            "CastDequant (CastDeq) takes int32_t to half, or int16_t to int8_t or uint8_t");
        if constexpr (is_same<T, half>) {
            asc_deq_int322half(dst, src, fields...);
        } else if constexpr (uses_table && fills_high_half) {
            asc_vdeq_int162b8_h(dst, src, fields...);
        } else if constexpr (uses_table) {
            asc_vdeq_int162b8_l(dst, src, fields...);
        } else if constexpr (fills_high_half) {
            asc_deq_int162b8_h(dst, src, fields...);
        } else {
            asc_deq_int162b8_l(dst, src, fields...);
        }
    }
};

// The sums wait in the reserved end of UB, so a long call goes in pieces.
struct add_dequantise_relu : forms<add_dequantise_relu> {
    static constexpr int64_t PIECE = AscendC::TMP_UB_SIZE / sizeof(int32_t);

    template <class T, class U, class... Fields>
    AICSIM_CALL static void issue(T *dst, U *src0, U *src1, Fields... fields)
    {
        static_assert(is_same<from_to<U, T>, from_to<int32_t, half>>, "AddDeqRelu takes int32_t to half");
        in_pieces(dst, src0, src1, fields...);
    }

    static void in_pieces(half *dst, int32_t *src0, int32_t *src1, int64_t count)
    {
        int32_t *sums = scratch<int32_t>();
        for (int64_t first = 0; first < count; first += PIECE) {
            int64_t piece = min(PIECE, count - first);
            asc_add(sums, src0 + first, src1 + first, piece);
            barrier();
            asc_deq_int322half(dst + first, sums, piece);
            barrier();
            asc_relu(dst + first, dst + first, piece);
        }
    }

    static void in_pieces(half *dst, int32_t *src0, int32_t *src1, int64_t repeats, int dst_block, int src0_block,
                          int src1_block, int dst_repeat, int src0_repeat, int src1_repeat)
    {
        constexpr int64_t PIECE_REPEATS = PIECE / per_repeat<int32_t>;
        int32_t *sums = scratch<int32_t>();
        for (int64_t first = 0; first < repeats; first += PIECE_REPEATS) {
            int64_t piece = min(PIECE_REPEATS, repeats - first);
            half *target = dst + first * dst_repeat * per_block<half>;
            asc_add(sums, src0 + first * src0_repeat * per_block<int32_t>,
                    src1 + first * src1_repeat * per_block<int32_t>, piece, 1, src0_block, src1_block, 8, src0_repeat,
                    src1_repeat);
            barrier();
            asc_deq_int322half(target, sums, piece, dst_block, 1, dst_repeat, 8);
            barrier();
            asc_relu(target, target, piece, dst_block, dst_block, dst_repeat, dst_repeat);
        }
    }
};

} // namespace aicsim::vector

namespace AscendC
{

struct VdeqInfo {
    float vdeqScale[ASC_VDEQ_SIZE] = {};
    int16_t vdeqOffset[ASC_VDEQ_SIZE] = {};
    bool vdeqSignMode[ASC_VDEQ_SIZE] = {};

    VdeqInfo() = default;
    VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[])
    {
        for (int i = 0; i < ASC_VDEQ_SIZE; i++) {
            vdeqScale[i] = scales[i];
            vdeqOffset[i] = offsets[i];
            vdeqSignMode[i] = signModes[i];
        }
    }
};

AICSIM_CALL void SetDeqScale(half scale)
{
    asc_set_deq_scale(scale);
}

AICSIM_CALL void SetDeqScale(float scale, int16_t offset, bool signMode)
{
    asc_set_deq_scale(scale, offset, signMode);
}

template <class T> AICSIM_CALL void SetDeqScale(const LocalTensor<T> &vdeq, const VdeqInfo &vdeqInfo)
{
    static_assert(aicsim::is_same<PrimT<T>, uint64_t>, "SetDeqScale takes a tensor of uint64_t");
    if (aicsim::vector::on_vector_core()) {
        asc_set_deq_scale(aicsim::pointer(vdeq), vdeqInfo.vdeqScale, vdeqInfo.vdeqOffset, vdeqInfo.vdeqSignMode);
        aicsim::order<HardEvent::S_V>();
    }
}

template <class T, class U, bool isVecDeq = true, bool halfBlock = true>
AICSIM_CALL void CastDequant(const LocalTensor<T> &dst, const LocalTensor<U> &src, int64_t count)
{
    aicsim::vector::dequantise<isVecDeq, halfBlock>::by_count(count, dst, src);
}

template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>
AICSIM_CALL void CastDequant(const LocalTensor<T> &dst, const LocalTensor<U> &src, aicsim::lane_mask mask,
                             int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::dequantise<isVecDeq, halfBlock>::template by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst,
                                                                                   src);
}

// The old name of CastDequant.
template <class T, class U, bool isVecDeq = true, bool halfBlock = true>
AICSIM_CALL void CastDeq(const LocalTensor<T> &dst, const LocalTensor<U> &src, int64_t count)
{
    aicsim::vector::dequantise<isVecDeq, halfBlock>::by_count(count, dst, src);
}

template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>
AICSIM_CALL void CastDeq(const LocalTensor<T> &dst, const LocalTensor<U> &src, aicsim::lane_mask mask,
                         int64_t repeatTime, const UnaryRepeatParams &repeatParams)
{
    aicsim::vector::dequantise<isVecDeq, halfBlock>::template by_repeat<isSetMask>(mask, repeatTime, repeatParams, dst,
                                                                                   src);
}

template <class T, class U>
AICSIM_CALL void AddDeqRelu(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                            int64_t count)
{
    aicsim::vector::add_dequantise_relu::by_count(count, dst, src0, src1);
}

template <class T, class U, bool isSetMask = true>
AICSIM_CALL void AddDeqRelu(const LocalTensor<T> &dst, const LocalTensor<U> &src0, const LocalTensor<U> &src1,
                            aicsim::lane_mask mask, int64_t repeatTime, const BinaryRepeatParams &repeatParams)
{
    // A repeat has 64 lanes, even in the step that works on half alone.
    aicsim::vector::add_dequantise_relu::by_repeat<isSetMask>({mask.low, 0}, repeatTime, repeatParams, dst, src0, src1);
}

template <bool isSetMask = true>
AICSIM_CALL void AddDeqRelu(const LocalTensor<half> &dst, const LocalTensor<int32_t> &src0,
                            const LocalTensor<int32_t> &src1, aicsim::lane_mask mask, int64_t repeatTime,
                            const BinaryRepeatParams &repeatParams)
{
    AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams);
}

} // namespace AscendC
