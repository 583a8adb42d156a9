// Sorting, from the largest score down. A sorted record has 8 bytes: a score, and in its upper half an index.
#pragma once

#include "ascendc/vector/steps.h"

namespace AscendC
{

struct MrgSort4Info {
    uint16_t elementLengths[ASC_C_API_MRGSORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;

    MrgSort4Info() = default;
    MrgSort4Info(const uint16_t lengths[], bool stopsWhenExhausted, uint16_t validBits, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(stopsWhenExhausted),
          validBit(validBits), repeatTimes(repeats)
    {
    }
};

template <class T> struct MrgSortSrcList {
    LocalTensor<T> src1, src2, src3, src4;

    MrgSortSrcList() = default;
    MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second, const LocalTensor<T> &third,
                   const LocalTensor<T> &fourth)
        : src1(first), src2(second), src3(third), src4(fourth)
    {
    }
};

template <class T> AICSIM_CALL uint32_t GetSortLen(uint32_t elemCount)
{
    static_assert(aicsim::vector::is_real<PrimT<T>>, "GetSortLen and GetSortOffset take half or float");
    return elemCount * (8 / sizeof(PrimT<T>));
}

template <class T> AICSIM_CALL uint32_t GetSortOffset(uint32_t elemOffset)
{
    return GetSortLen<T>(elemOffset);
}

template <class T>
AICSIM_CALL void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<uint32_t> &src1,
                        int32_t repeatTime)
{
    static_assert(aicsim::vector::is_real<PrimT<T>>, "Sort32 and Sort take half or float");
    if (aicsim::vector::on_vector_core()) {
        asc_bitsort(aicsim::pointer(dst), aicsim::pointer(src0), aicsim::pointer(src1), repeatTime);
    }
}

template <class T>
AICSIM_CALL void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src, const MrgSort4Info &params)
{
    static_assert(aicsim::vector::is_real<PrimT<T>>, "MrgSort takes half or float");
    if (aicsim::vector::on_vector_core()) {
        PrimT<T> *lists[] = {aicsim::pointer(src.src1), aicsim::pointer(src.src2), aicsim::pointer(src.src3),
                             aicsim::pointer(src.src4)};
        const uint16_t *lengths = params.elementLengths;
        asc_mrgsort4(aicsim::pointer(dst), lists, params.repeatTimes, lengths[0], lengths[1], lengths[2], lengths[3],
                     params.ifExhaustedSuspension, params.validBit);
    }
}

AICSIM_CALL void GetMrgSortResult(uint16_t &mrgSortList1, uint16_t &mrgSortList2, uint16_t &mrgSortList3,
                                  uint16_t &mrgSortList4)
{
    uint16_t counts[ASC_C_API_MRGSORT_ELEMENT_LEN] = {};
    asc_get_vms4_sr(counts);
    mrgSortList1 = counts[0];
    mrgSortList2 = counts[1];
    mrgSortList3 = counts[2];
    mrgSortList4 = counts[3];
}

template <class T, bool isExhaustedSuspension = false>
AICSIM_CALL void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &sortList,
                         const uint16_t elementCountList[4], uint32_t sortedNum[4], uint16_t validBit,
                         int32_t repeatTime)
{
    MrgSort(dst, sortList, MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime));
    if (isExhaustedSuspension && aicsim::vector::on_vector_core()) {
        aicsim::vector::wait_for_vector_pipe();
        uint16_t counts[ASC_C_API_MRGSORT_ELEMENT_LEN] = {};
        asc_get_vms4_sr(counts);
        for (int list = 0; list < ASC_C_API_MRGSORT_ELEMENT_LEN; list++) {
            sortedNum[list] = counts[list];
        }
    }
}

} // namespace AscendC

namespace aicsim::vector
{

constexpr int64_t SORTED_RUN = 32, MERGED_RUNS = ASC_C_API_MRGSORT_ELEMENT_LEN;

// Merges the `records` records from `first` on, which are up to four runs, `repeats` times over.
template <class T>
void merge_group(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t first, int64_t records, int64_t run,
                 int64_t repeats)
{
    LocalTensor<T> lists[MERGED_RUNS];
    uint16_t lengths[MERGED_RUNS] = {};
    uint16_t valid_bits = 0b11; // a lone run is merged with an empty one
    for (int64_t list = 0; list * run < records; list++) {
        lists[list] = src[AscendC::GetSortOffset<T>(first + list * run)];
        lengths[list] = min(run, records - list * run);
        valid_bits |= 1 << list;
    }
    AscendC::MrgSort(dst[AscendC::GetSortOffset<T>(first)], {lists[0], lists[1], lists[2], lists[3]},
                     AscendC::MrgSort4Info(lengths, false, valid_bits, repeats));
}

// Makes the sorted runs four times as long.
template <class T> void merge_runs(const LocalTensor<T> &dst, const LocalTensor<T> &src, int64_t records, int64_t run)
{
    int64_t group = MERGED_RUNS * run, rest = records % group;
    if (records >= group) {
        merge_group(dst, src, 0, group, run, records / group);
    }
    if (rest > 0) {
        merge_group(dst, src, records - rest, rest, run, 1);
    }
}

} // namespace aicsim::vector

namespace AscendC
{

// Scores need no preparing on arch 2201.
template <class T>
AICSIM_CALL void Concat(LocalTensor<T> &concat, const LocalTensor<T> &src, [[maybe_unused]] const LocalTensor<T> &tmp,
                        [[maybe_unused]] int32_t repeatTime)
{
    static_assert(aicsim::vector::is_real<PrimT<T>>, "Concat takes half or float");
    concat = src;
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &concat, const LocalTensor<uint32_t> &index,
          const LocalTensor<T> &tmp, int32_t repeatTime)
{
    using aicsim::vector::barrier, aicsim::vector::merge_runs, aicsim::vector::MERGED_RUNS,
        aicsim::vector::on_vector_core, aicsim::vector::SORTED_RUN;
    int64_t records = repeatTime * SORTED_RUN;
    Sort32(dst, concat, index, repeatTime);
    if (!isFullSort || !on_vector_core()) {
        return;
    }
    bool is_in_dst = true;
    for (int64_t run = SORTED_RUN; run < records; run *= MERGED_RUNS) {
        barrier();
        merge_runs(is_in_dst ? tmp : dst, is_in_dst ? dst : tmp, records, run);
        is_in_dst = !is_in_dst;
    }
    if (!is_in_dst) {
        barrier();
        asc_copy(aicsim::pointer_as<uint32_t>(dst), aicsim::pointer_as<uint32_t>(tmp), 2 * records);
        ResetMask();
    }
}

template <class T>
AICSIM_CALL void Extract(const LocalTensor<T> &dstValue, const LocalTensor<uint32_t> &dstIndex,
                         const LocalTensor<T> &sorted, int32_t repeatTime)
{
    static_assert(aicsim::vector::is_real<PrimT<T>>, "Extract takes half or float");
    enum { FIRST_OF_TWO = 1, SECOND_OF_TWO, FIRST_OF_FOUR };
    using word = aicsim::vector::word_of<PrimT<T>>;
    if (aicsim::vector::on_vector_core()) {
        SetMaskNorm();
        asc_reduce(aicsim::pointer_as<word>(dstValue), aicsim::pointer_as<word>(sorted), nullptr, repeatTime, 1,
                   sizeof(word) == 2 ? FIRST_OF_FOUR : FIRST_OF_TWO, 8, 0);
        aicsim::vector::barrier();
        asc_reduce(aicsim::pointer(dstIndex), aicsim::pointer_as<uint32_t>(sorted), nullptr, repeatTime, 1,
                   SECOND_OF_TWO, 8, 0);
    }
}

} // namespace AscendC
