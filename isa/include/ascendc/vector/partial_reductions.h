// The reductions that are one instruction: over each pair, each block or each repeat.
#pragma once

#include "ascendc/vector/forms.h"

namespace AscendC
{
enum class ReduceType { NONE = -1, SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
} // namespace AscendC

namespace aicsim::vector
{

using AscendC::ReduceOrder;
using AscendC::ReduceType;

template <ReduceType type> struct reduce_pairs : forms<reduce_pairs<type>> {
    template <class T, class U, class... Fields> AICSIM_CALL static void issue(T *dst, U *src, Fields... fields)
    {
        static_assert(is_real<T> && is_same<T, U>,
                      "ReducePairElem (PairReduceSum) takes half to half, or float to float");
        static_assert(type == ReduceType::SUM, "ReducePairElem takes only ReduceType::SUM");
        asc_pair_reduce_sum(dst, src, fields...);
    }
};

template <ReduceType type> struct reduce_blocks : forms<reduce_blocks<type>> {
    template <class T, class U, class... Fields> AICSIM_CALL static void issue(T *dst, U *src, Fields... fields)
    {
        static_assert(is_real<T> && is_same<T, U>,
                      "ReduceDataBlock (BlockReduceSum, Max or Min) takes half to half, or float to float");
        static_assert(type != ReduceType::NONE, "ReduceDataBlock takes ReduceType::SUM, MAX or MIN");
        if constexpr (type == ReduceType::SUM) {
            asc_datablock_reduce_sum(dst, src, fields...);
        } else if constexpr (type == ReduceType::MAX) {
            asc_datablock_reduce_max(dst, src, fields...);
        } else {
            asc_datablock_reduce_min(dst, src, fields...);
        }
    }
};

template <ReduceType type> struct reduce_repeats : forms<reduce_repeats<type>> {
    template <class T, class U, class... Fields>
    AICSIM_CALL static void issue(ReduceOrder order, T *dst, U *src, Fields... fields)
    {
        static_assert(
            is_real<T> && is_same<T, U>,
            "ReduceRepeat (WholeReduceSum, Max or Min, RepeatReduceSum) takes half to half, or float to float");
        static_assert(type != ReduceType::NONE, "ReduceRepeat takes ReduceType::SUM, MAX or MIN");
        if constexpr (type == ReduceType::SUM) {
            asc_repeat_reduce_sum(dst, src, fields...);
        } else if constexpr (type == ReduceType::MAX) {
            issue_maximum(order, dst, src, fields...);
        } else {
            issue_minimum(order, dst, src, fields...);
        }
    }

    template <class... Arguments> AICSIM_CALL static void issue_maximum(ReduceOrder order, Arguments... arguments)
    {
        switch (order) {
        case ReduceOrder::ORDER_VALUE_INDEX:
            return asc_repeat_reduce_max_value_index(arguments...);
        case ReduceOrder::ORDER_INDEX_VALUE:
            return asc_repeat_reduce_max_index_value(arguments...);
        case ReduceOrder::ORDER_ONLY_VALUE:
            return asc_repeat_reduce_max_only_value(arguments...);
        case ReduceOrder::ORDER_ONLY_INDEX:
            return asc_repeat_reduce_max_only_index(arguments...);
        }
    }

    template <class... Arguments> AICSIM_CALL static void issue_minimum(ReduceOrder order, Arguments... arguments)
    {
        switch (order) {
        case ReduceOrder::ORDER_VALUE_INDEX:
            return asc_repeat_reduce_min_value_index(arguments...);
        case ReduceOrder::ORDER_INDEX_VALUE:
            return asc_repeat_reduce_min_index_value(arguments...);
        case ReduceOrder::ORDER_ONLY_VALUE:
            return asc_repeat_reduce_min_only_value(arguments...);
        case ReduceOrder::ORDER_ONLY_INDEX:
            return asc_repeat_reduce_min_only_index(arguments...);
        }
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <ReduceType reduceType, class T, class U, bool isSetMask = true>
AICSIM_CALL void ReducePairElem(const LocalTensor<T> &dst, const LocalTensor<U> &src, aicsim::lane_mask mask,
                                int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    aicsim::vector::reduce_pairs<reduceType>::template masked<isSetMask>(mask, dst, src, repeatTime, dstRepStride,
                                                                         srcBlkStride, srcRepStride);
}

template <ReduceType reduceType, class T, class U, bool isSetMask = true>
AICSIM_CALL void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<U> &src, aicsim::lane_mask mask,
                                 int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    aicsim::vector::reduce_blocks<reduceType>::template masked<isSetMask>(mask, dst, src, repeatTime, dstRepStride,
                                                                          srcBlkStride, srcRepStride);
}

template <ReduceType reduceType, class T, class U, bool isSetMask = true>
AICSIM_CALL void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src, aicsim::lane_mask mask,
                              int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    aicsim::vector::reduce_repeats<reduceType>::template masked<isSetMask>(mask, order, dst, src, repeatTime,
                                                                           dstRepStride, srcBlkStride, srcRepStride);
}

// The old names. Most take repeatTime before mask.

template <class T, bool isSetMask = true>
AICSIM_CALL void PairReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeatTime,
                               aicsim::lane_mask mask, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    ReducePairElem<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                     srcRepStride);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void BlockReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeatTime,
                                aicsim::lane_mask mask, int32_t dstRepStride, int32_t srcBlkStride,
                                int32_t srcRepStride)
{
    ReduceDataBlock<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void BlockReduceMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeatTime,
                                aicsim::lane_mask mask, int32_t dstRepStride, int32_t srcBlkStride,
                                int32_t srcRepStride)
{
    ReduceDataBlock<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void BlockReduceMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeatTime,
                                aicsim::lane_mask mask, int32_t dstRepStride, int32_t srcBlkStride,
                                int32_t srcRepStride)
{
    ReduceDataBlock<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                      srcRepStride);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void WholeReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask,
                                int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride)
{
    ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                   srcRepStride);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void WholeReduceMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask,
                                int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                                ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    ReduceRepeat<ReduceType::MAX, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   order);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void WholeReduceMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, aicsim::lane_mask mask,
                                int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                                ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    ReduceRepeat<ReduceType::MIN, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                                                   order);
}

template <class T, bool isSetMask = true>
AICSIM_CALL void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeatTime,
                                 aicsim::lane_mask mask, [[maybe_unused]] int32_t dstBlkStride, int32_t srcBlkStride,
                                 int32_t dstRepStride, int32_t srcRepStride)
{
    ReduceRepeat<ReduceType::SUM, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride,
                                                   srcRepStride);
}

} // namespace AscendC
