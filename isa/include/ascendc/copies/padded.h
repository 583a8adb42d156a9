// DataCopyPad: copies between GM and UB whose lengths are in bytes, and need not be whole blocks.
#pragma once

#include "ascendc/copies/blocks.h"

namespace AscendC
{

struct DataCopyExtParams {
    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    uint32_t srcStride = 0;
    uint32_t dstStride = 0;
    uint32_t rsv = 0;

    DataCopyExtParams() = default;
    AICSIM_CALL DataCopyExtParams(uint16_t count, uint32_t length_bytes, uint32_t source_gap, uint32_t target_gap,
                                  uint32_t reserved)
        : blockCount(count), blockLen(length_bytes), srcStride(source_gap), dstStride(target_gap), rsv(reserved)
    {
    }
};

template <class T> struct DataCopyPadExtParams {
    bool isPad = false;
    uint8_t leftPadding = 0;
    uint8_t rightPadding = 0;
    T paddingValue{};

    DataCopyPadExtParams() = default;
    AICSIM_CALL DataCopyPadExtParams(bool sets_value, uint8_t left, uint8_t right, T value)
        : isPad(sets_value), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }
};

// Its value is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

} // namespace AscendC

namespace aicsim
{

AICSIM_CALL bursts bursts_of(const AscendC::DataCopyExtParams &params)
{
    return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

template <class T> AICSIM_CALL void set_pad_bits(uint64_t bits)
{
    if (sizeof(T) == sizeof(uint64_t) && bits != 0) {
        aicsim_warn("range", "pad-of-64-bits", "pad with 0, and write the value afterwards",
                    "the padding of 64-bit elements can only be 0: a card repeats the low 32 bits of the value");
    }
    asc_set_copy_pad_val((uint32_t)bits);
}

// The length and the source's gap are in bytes, the target's gap is in blocks, and the paddings are in elements.
template <class T, class Value>
AICSIM_CALL void load_padded(const AscendC::LocalTensor<T> &dst, const AscendC::GlobalTensor<T> &src, bursts moved,
                             const AscendC::DataCopyPadExtParams<Value> &pad)
{
    using word = stand_in<T>;
    constexpr uint32_t words = sizeof(AscendC::PrimT<T>) / sizeof(word);
    if (memory(dst) != Hardware::UB) {
        refuse_path(TPosition::GM, position(dst), "this form loads only UB");
    }
    if ASCEND_IS_AIV {
        if (pad.isPad) {
            set_pad_bits<AscendC::PrimT<T>>(raw_bits(pad.paddingValue));
        }
        asc_copy_gm2ub_align(pointer_as<word>(dst), pointer_as<word>(src), moved.count, moved.length,
                             pad.leftPadding * words, pad.rightPadding * words, moved.source_gap, moved.target_gap);
    }
}

// The length and the target's gap are in bytes, and the source's gap is in blocks.
template <class T>
AICSIM_CALL void store_unaligned(const AscendC::GlobalTensor<T> &dst, const AscendC::LocalTensor<T> &src, bursts moved)
{
    if (memory(src) != Hardware::UB) {
        refuse_path(position(src), TPosition::GM, "this form stores only from UB");
    }
    if ASCEND_IS_AIV {
        asc_copy_ub2gm_align(pointer_as<stand_in<T>>(dst), pointer_as<stand_in<T>>(src), moved.count, moved.length, 0,
                             0, moved.source_gap, moved.target_gap);
    }
}

} // namespace aicsim

namespace AscendC
{

template <class T, TPosition pos = TPosition::MAX> AICSIM_CALL void SetPadValue(T paddingValue)
{
    static_assert(GetPhyType(pos) == Hardware::UB, "on arch 2201 SetPadValue takes the positions VECIN and VECOUT");
    if ASCEND_IS_AIV {
        aicsim::set_pad_bits<T>(aicsim::raw_bits(paddingValue));
    }
}

template <class T>
AICSIM_CALL void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &params,
                             const DataCopyPadExtParams<PrimT<T>> &pad)
{
    aicsim::load_padded(dst, src, aicsim::bursts_of(params), pad);
}

template <class T>
AICSIM_CALL void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &params,
                             const DataCopyPadParams &pad)
{
    aicsim::load_padded(dst, src, aicsim::bursts_of(params), pad);
}

template <class T>
AICSIM_CALL void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &params)
{
    aicsim::store_unaligned(dst, src, aicsim::bursts_of(params));
}

template <class T>
AICSIM_CALL void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params)
{
    aicsim::store_unaligned(dst, src, aicsim::bursts_of(params));
}

} // namespace AscendC
