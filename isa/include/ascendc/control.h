// The control register: whether results saturate.
#pragma once

#include "ascendc/base.h"

namespace AscendC
{

enum class SaturationMode : uint8_t { FLOAT, CAST };

} // namespace AscendC

namespace aicsim
{

// Each is set where results do not saturate.
constexpr int CTRL_KEEP_INF_NAN = 48, CTRL_WRAP_CONVERSIONS = 59;

template <AscendC::SaturationMode mode>
constexpr int unsaturated_bit = mode == AscendC::SaturationMode::FLOAT ? CTRL_KEEP_INF_NAN : CTRL_WRAP_CONVERSIONS;

AICSIM_CALL bool control_bit(int bit)
{
    return asc_get_ctrl() >> bit & 1;
}

AICSIM_CALL void set_control_bit(int bit, bool value)
{
    asc_set_ctrl((asc_get_ctrl() & ~(uint64_t{1} << bit)) | uint64_t{value} << bit);
}

} // namespace aicsim

namespace AscendC
{

template <SaturationMode mode> AICSIM_CALL void SetSaturationFlag(bool enableSat)
{
    aicsim::set_control_bit(aicsim::unsaturated_bit<mode>, !enableSat);
}

template <SaturationMode mode> AICSIM_CALL bool GetSaturationFlag()
{
    return !aicsim::control_bit(aicsim::unsaturated_bit<mode>);
}

template <int8_t startBit, int8_t endBit> AICSIM_CALL void SetCtrlSpr(int64_t value)
{
    static_assert(startBit == aicsim::CTRL_KEEP_INF_NAN && endBit == startBit,
                  "SetCtrlSpr has only bit 48 on arch 2201");
    if (value != 0 && value != 1) {
        aicsim_stop("range", "control", NULL, "SetCtrlSpr is given %ld for a single bit", value);
    }
    aicsim::set_control_bit(startBit, value);
}

template <int8_t startBit, int8_t endBit> AICSIM_CALL int64_t GetCtrlSpr()
{
    static_assert(startBit == aicsim::CTRL_KEEP_INF_NAN && endBit == startBit,
                  "GetCtrlSpr has only bit 48 on arch 2201");
    return aicsim::control_bit(startBit);
}

} // namespace AscendC
