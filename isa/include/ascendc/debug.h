// Printing and assertions. Defining ASCENDC_DUMP as 0 turns the printing off.
#pragma once

#include "ascendc/tensor.h"
#include "c_api/dump.h"
#include "c_api/time_stamps.h"

// Every integer comes in 64 bits, whatever the format says.
extern "C" void aicsim_print_wide(const char *format, ...);

namespace aicsim
{

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
constexpr bool prints = false;
#else
constexpr bool prints = true;
#endif

template <class T> AICSIM_CALL auto widened(T value)
{
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return (long long)value;
    } else {
        return aicsim_printable(value);
    }
}

} // namespace aicsim

namespace AscendC
{

template <class... T> AICSIM_CALL void printf(const char *format, T... values)
{
#ifdef __NPU_HOST__ // after `using namespace AscendC`, host code finds this printf before the C library's
    __builtin_printf(format, values...);
#else
    if constexpr (aicsim::prints) {
        aicsim_print_wide(format, aicsim::widened(values)...);
    }
#endif
}

template <class... T> AICSIM_CALL void PRINTF(const char *format, T... values)
{
    AscendC::printf(format, values...);
}

template <template <class> class Tensor, class T>
AICSIM_CALL void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t dumpSize, const ShapeInfo &shapeInfo = {})
{
    if constexpr (aicsim::prints) {
        aicsim_dump_in_shape(aicsim_pointee_code<PrimT<T> *>, aicsim::pointer(tensor), desc, dumpSize, shapeInfo.shape,
                             shapeInfo.shapeDim);
    }
}

template <template <class> class Tensor, class T>
AICSIM_CALL void DumpAccChkPoint(const Tensor<T> &tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize)
{
    DumpTensor(tensor[countOff], index, dumpSize);
}

AICSIM_CALL void PrintTimeStamp(uint32_t descId)
{
    asc_time_stamp(descId);
}

__attribute__((noreturn)) AICSIM_CALL void Trap()
{
    __trap();
}

// Printing needs no room in GM here, the timeline holds the whole launch, and every access has its bounds checked.
AICSIM_CALL void InitDump(bool, uint32_t)
{
}

AICSIM_CALL void InitDump(bool, GM_ADDR, uint32_t)
{
}

AICSIM_CALL void MetricsProfStart()
{
}

AICSIM_CALL void MetricsProfStop()
{
}

template <class T> AICSIM_CALL void OOMCheckAddrRange(T *, uint64_t)
{
}

struct CheckLocalMemoryIAParam {
    uint8_t enableBit = 0;
    uint32_t startAddr = 0, endAddr = 0;
    bool isScalarRead = false, isScalarWrite = false;
    bool isVectorRead = false, isVectorWrite = false;
    bool isMteRead = false, isMteWrite = false;
    bool isEnable = false;
    uint32_t reserved = 0;
};

AICSIM_CALL void CheckLocalMemoryIA(const CheckLocalMemoryIAParam &checkParams)
{
    if (checkParams.isEnable) {
        aicsim_warn(
            "unsupported", "watch", NULL,
            "CheckLocalMemoryIA is not simulated: an access to blocks %u to %u of UB stops a card, and not this run",
            checkParams.startAddr, checkParams.endAddr);
    }
}

} // namespace AscendC

// As on a card, only a build with ASCENDC_DEBUG looks at these. `assert` and `ascendc_assert` are always checked.
#ifdef ASCENDC_DEBUG
#define ASSERT(condition) ascendc_assert(condition)
#define ASCENDC_ASSERT(condition, behaviour) ascendc_assert(condition)
#else
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#endif
#define ASSERT_MSG ascendc_assert
#define KERNEL_LOG(...)
