// What the copies and the cube calls share: the findings for a path or an option that arch 2201 lacks, and the bits and
// types that their instructions take.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/tensor.h"

namespace aicsim
{

using AscendC::Hardware;
using AscendC::TPosition;

// `paths` lists those that the call has.
[[noreturn]] inline void refuse_path(TPosition from, TPosition to, const char *paths)
{
    aicsim_stop("range", "no-path", paths, "on arch 2201 this call has no path from %s to %s", name_of(from),
                name_of(to));
}

AICSIM_CALL void warn_if_set(bool is_set, const char *option)
{
    if (is_set) {
        aicsim_warn("range", "option-without-effect", "leave it at its default",
                    "%s has no effect in this call on arch 2201", option);
    }
}

// Judged when the call runs, since kernels often choose by type with a plain `if`.
template <class T> AICSIM_CALL void require_width(uint32_t least_bits, uint32_t most_bits, const char *what)
{
    constexpr uint32_t bits = bits_of<AscendC::PrimT<T>>;
    if (bits < least_bits || bits > most_bits) {
        aicsim_stop("range", "element-width", NULL, "on arch 2201 %s does not take %u-bit elements", what, bits);
    }
}

template <class T> AICSIM_CALL uint64_t raw_bits(T value)
{
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

// An instruction that only moves elements is declared for a few types. One of the same width stands in for the others.
template <class T> auto stand_in_for()
{
    if constexpr (is_one_of<T, int8_t, bfloat16_t, int32_t, float>) {
        return T{};
    } else if constexpr (sizeof(T) == 1) {
        return uint8_t{};
    } else if constexpr (sizeof(T) == 2) {
        return half{};
    } else {
        return uint32_t{};
    }
}
template <class T> using stand_in = decltype(stand_in_for<AscendC::PrimT<T>>());

} // namespace aicsim
