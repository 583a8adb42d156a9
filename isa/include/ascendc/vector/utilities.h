// AscendCUtils has no page, but kernels use these members.
#pragma once

#include "ascendc/control.h"
#include "ascendc/vector/masks.h"

namespace AscendC
{

struct AscendCUtils {
    template <class T, bool isSetMask = true> AICSIM_CALL static void SetMask(uint64_t maskHigh, uint64_t maskLow)
    {
        if constexpr (isSetMask) {
            SetVectorMask<T>(maskHigh, maskLow);
        }
    }

    template <class T, bool isSetMask = true> AICSIM_CALL static void SetMask(int32_t len)
    {
        if constexpr (isSetMask) {
            SetVectorMask<T>(len);
        }
    }

    AICSIM_CALL static void ResetMask()
    {
        AscendC::ResetMask();
    }

    // 1 keeps infinities and NaNs, and 0 saturates.
    AICSIM_CALL static void SetOverflow(uint64_t ctrlValue)
    {
        SetSaturationFlag<SaturationMode::FLOAT>(ctrlValue != 1);
    }
};

} // namespace AscendC
