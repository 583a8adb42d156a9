// The mask, which picks the lanes of a repeat, or in counter mode holds a count of elements.
#pragma once

#include "ascendc/constants.h"

namespace aicsim
{

// The `mask` argument of a vector call, in either of its spellings.
struct lane_mask {
    uint64_t low, high;

    // A bit for each lane, in an array of two words.
    AICSIM_CALL lane_mask(const uint64_t *bits) : low(bits[0]), high(bits[1])
    {
    }

    // The first `lanes` lanes. More than a repeat has means all of them.
    template <class Number, class = decltype(int64_t(Number() * 1))>
    AICSIM_CALL lane_mask(Number lanes) : low(first_bits(lanes)), high(first_bits(int64_t(lanes) - 64))
    {
    }

    AICSIM_CALL lane_mask(uint64_t low_bits, uint64_t high_bits) : low(low_bits), high(high_bits)
    {
    }

    AICSIM_CALL bool has(unsigned lane) const
    {
        return (lane < 64 ? low : high) >> lane % 64 & 1;
    }

    AICSIM_CALL void set() const
    {
        asc_set_vector_mask(high, low);
    }

  private:
    AICSIM_CALL static uint64_t first_bits(int64_t count)
    {
        if (count >= 64) {
            return AscendC::FULL_MASK;
        }
        return count > 0 ? (uint64_t{1} << count) - 1 : 0;
    }
};

} // namespace aicsim

namespace AscendC
{

constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

AICSIM_CALL void SetMaskCount()
{
    asc_set_mask_count();
}

AICSIM_CALL void SetMaskNorm()
{
    asc_set_mask_norm();
}

AICSIM_CALL void ResetMask()
{
    asc_set_vector_mask(FULL_MASK, FULL_MASK);
}

template <class T, MaskMode mode = MaskMode::NORMAL> AICSIM_CALL void SetVectorMask(uint64_t maskHigh, uint64_t maskLow)
{
    asc_set_vector_mask(maskHigh, maskLow);
}

template <class T, MaskMode mode = MaskMode::NORMAL> AICSIM_CALL void SetVectorMask(int32_t len)
{
    if constexpr (mode == MaskMode::COUNTER) {
        asc_set_vector_mask(0, len);
    } else {
        aicsim::lane_mask(len).set();
    }
}

} // namespace AscendC
