// Reductions of a whole tensor to one value, and the registers that keep their results.
#pragma once

#include "ascendc/vector/partial_reductions.h"
#include "ascendc/vector/steps.h"

namespace aicsim::vector
{

template <class T> AICSIM_CALL T from_bits(uint64_t bits)
{
    return __builtin_bit_cast(T, word_of<T>(bits));
}

// A sum for each repeat, or an extreme and its lane, for any number of repeats.
template <ReduceType type, class T>
void reduce_each_repeat(T *dst, T *src, lane_mask mask, int64_t repeats, int64_t repeat_stride)
{
    constexpr int64_t result_elements = type == ReduceType::SUM ? 1 : 2;
    for (int64_t first = 0; first < repeats; first += BATCH_REPEATS) {
        if (first > 0) {
            barrier(); // the results may lie over sources that the batch before is still reading
        }
        reduce_repeats<type>::template masked<true>(mask, ReduceOrder::ORDER_VALUE_INDEX, dst + first * result_elements,
                                                    src + first * repeat_stride * per_block<T>,
                                                    min(BATCH_REPEATS, repeats - first), 1, 1, repeat_stride);
    }
}

// Adds the repeats' sums as a tree.
template <class T> void sum_by_repeat(T *dst, T *src, T *work, lane_mask mask, int64_t repeats, int64_t repeat_stride)
{
    static_assert(is_real<T>, "ReduceSum takes half or float");
    if (!on_vector_core() || repeats <= 0) {
        return;
    }
    reduce_each_repeat<ReduceType::SUM>(work, src, mask, repeats, repeat_stride);
    barrier();
    int64_t sums = repeats;
    do {
        asc_repeat_reduce_sum(work, work, sums);
        barrier();
        sums = groups_of(per_repeat<T>, sums);
    } while (sums > per_repeat<T>);
    if (sums > 1) {
        asc_repeat_reduce_sum(dst, work, sums);
        return;
    }
    wait_for_vector_pipe();
    *dst = *work;
    publish_scalar_stores();
}

// Adds the repeats' sums in order, in the accumulator.
template <bool sets_mask, class T> AICSIM_CALL void sum_by_count(T *dst, T *src, int32_t count)
{
    static_assert(is_real<T>, "ReduceSum takes half or float");
    if (!on_vector_core() || (sets_mask && count == 0)) {
        return;
    }
    if constexpr (sets_mask) {
        asc_set_mask_count();
        asc_set_vector_mask(0, count);
    }
    vcadd(dst, src, 1, 1, 1, 8, true);
    wait_for_vector_pipe();
    *dst = from_bits<T>(asc_get_acc_val());
    publish_scalar_stores();
    if constexpr (sets_mask) {
        asc_set_mask_norm();
        AscendC::ResetMask();
    }
}

// A tournament for the largest or smallest element. Each round leaves an entry of a value and its lane for each repeat
// of the round before, until one entry is left. Following the lanes back gives the winner's index.
template <ReduceType type, class T> struct tournament {
    static_assert(is_real<T>, "ReduceMax and ReduceMin take half or float");
    static constexpr int64_t REPEAT_LANES = per_repeat<T>, ENTRIES_PER_REPEAT = REPEAT_LANES / 2;

    T *dst, *work;
    bool wants_index;

    void by_count(T *src, int64_t count) const
    {
        if (on_vector_core() && count != 0) {
            reduce_repeats<type>::issue(ReduceOrder::ORDER_VALUE_INDEX, work, src, count);
            finish(groups_of(REPEAT_LANES, count));
            AscendC::ResetMask();
        }
    }

    void by_repeat(T *src, lane_mask mask, int64_t repeats, int64_t repeat_stride) const
    {
        if (on_vector_core() && repeats > 0) {
            reduce_each_repeat<type>(work, src, mask, repeats, repeat_stride);
            finish(repeats);
        }
    }

  private:
    static void play_round(T *winners, T *entries, int64_t count)
    {
        constexpr uint64_t EVEN_LANES = 0x5555555555555555;
        int64_t repeats = count / ENTRIES_PER_REPEAT;
        barrier();
        reduce_each_repeat<type>(winners, entries, {EVEN_LANES, EVEN_LANES}, repeats, 8);
        if (lane_mask rest = count % ENTRIES_PER_REPEAT * 2; rest.low) {
            if (repeats > 0) {
                barrier();
            }
            reduce_each_repeat<type>(winners + 2 * repeats, entries + repeats * REPEAT_LANES,
                                     {rest.low & EVEN_LANES, rest.high & EVEN_LANES}, 1, 8);
        }
    }

    void finish(int64_t entries) const
    {
        constexpr int MOST_ROUNDS = 8; // enough for 2^31 repeats
        T *rounds[MOST_ROUNDS] = {work};
        int last = 0;
        for (; entries > 1; last++) {
            // With no index to trace, a round can overwrite the one before.
            rounds[last + 1] = wants_index ? rounds[last] + groups_of(per_block<T>, 2 * entries) * per_block<T> : work;
            play_round(rounds[last + 1], rounds[last], entries);
            entries = groups_of(ENTRIES_PER_REPEAT, entries);
        }
        wait_for_vector_pipe();
        T value = *rounds[last];
        if (wants_index) {
            int64_t index = 0;
            for (int round = last; round >= 0; round--) {
                int64_t entry = index / 2;
                index = entry * REPEAT_LANES + __builtin_bit_cast(word_of<T>, rounds[round][2 * entry + 1]);
            }
            dst[1] = from_bits<T>(index);
        }
        dst[0] = value;
        publish_scalar_stores();
    }
};

} // namespace aicsim::vector

namespace AscendC
{

template <class T, bool isSetMask = true>
AICSIM_CALL void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                           [[maybe_unused]] const LocalTensor<T> &sharedTmpBuffer, int32_t count)
{
    aicsim::vector::sum_by_count<isSetMask>(aicsim::pointer(dst), aicsim::pointer(src), count);
}

template <class T>
AICSIM_CALL void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
                           aicsim::lane_mask mask, int32_t repeatTime, int32_t srcRepStride)
{
    aicsim::vector::sum_by_repeat(aicsim::pointer(dst), aicsim::pointer(src), aicsim::pointer(sharedTmpBuffer), mask,
                                  repeatTime, srcRepStride);
}

template <class T>
AICSIM_CALL void ReduceMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
                           int32_t count, bool calIndex = false)
{
    aicsim::vector::tournament<ReduceType::MAX, PrimT<T>>{aicsim::pointer(dst), aicsim::pointer(sharedTmpBuffer),
                                                          calIndex}
        .by_count(aicsim::pointer(src), count);
}

template <class T>
AICSIM_CALL void ReduceMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
                           aicsim::lane_mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false)
{
    aicsim::vector::tournament<ReduceType::MAX, PrimT<T>>{aicsim::pointer(dst), aicsim::pointer(sharedTmpBuffer),
                                                          calIndex}
        .by_repeat(aicsim::pointer(src), mask, repeatTime, srcRepStride);
}

template <class T>
AICSIM_CALL void ReduceMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
                           int32_t count, bool calIndex = false)
{
    aicsim::vector::tournament<ReduceType::MIN, PrimT<T>>{aicsim::pointer(dst), aicsim::pointer(sharedTmpBuffer),
                                                          calIndex}
        .by_count(aicsim::pointer(src), count);
}

template <class T>
AICSIM_CALL void ReduceMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,
                           aicsim::lane_mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false)
{
    aicsim::vector::tournament<ReduceType::MIN, PrimT<T>>{aicsim::pointer(dst), aicsim::pointer(sharedTmpBuffer),
                                                          calIndex}
        .by_repeat(aicsim::pointer(src), mask, repeatTime, srcRepStride);
}

template <class T> AICSIM_CALL T GetReduceRepeatSumSpr()
{
    static_assert(aicsim::vector::is_real<T>, "GetReduceRepeatSumSpr (GetAccVal) takes half or float");
    return aicsim::vector::from_bits<T>(asc_get_acc_val());
}

// The index is an integer in the bits of a T.
template <class T> AICSIM_CALL void GetReduceRepeatMaxMinSpr(T &maxMinValue, T &maxMinIndex)
{
    static_assert(aicsim::vector::is_real<T>, "GetReduceRepeatMaxMinSpr (GetReduceMaxMinCount) takes half or float");
    uint32_t index = 0;
    asc_get_reduce_max_cnt(maxMinValue, index);
    maxMinIndex = aicsim::vector::from_bits<T>(index);
}

template <class T> AICSIM_CALL void GetReduceRepeatMaxMinSpr(T &maxMinValue)
{
    T index;
    GetReduceRepeatMaxMinSpr(maxMinValue, index);
}

// The old names.

template <class T> AICSIM_CALL T GetAccVal()
{
    return GetReduceRepeatSumSpr<T>();
}

template <class T> AICSIM_CALL void GetReduceMaxMinCount(T &maxMinValue, T &maxMinIndex)
{
    GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex);
}

template <class T> AICSIM_CALL void GetReduceMaxMinCount(T &maxMinValue)
{
    GetReduceRepeatMaxMinSpr(maxMinValue);
}

} // namespace AscendC
