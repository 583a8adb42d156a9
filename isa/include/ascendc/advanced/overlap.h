// The operands of a high-level call that may not share bytes.
#pragma once

#include "ascendc/tensor.h"

namespace aicsim::advanced
{

// The bytes of UB that a call uses of one operand, under the name of its parameter.
struct extent {
    const char *name;
    uint32_t start_byte, end_byte;

    template <class T>
    AICSIM_CALL extent(const char *parameter, const AscendC::LocalTensor<T> &tensor, uint64_t count)
        : name(parameter), start_byte(tensor.GetPhyAddr()), end_byte(start_byte + bytes_of<AscendC::PrimT<T>>(count))
    {
    }
};

inline void forbid_overlap(const char *call, const extent &one, const extent &other)
{
    bool either_is_empty = one.start_byte == one.end_byte || other.start_byte == other.end_byte;
    if (!either_is_empty && one.start_byte < other.end_byte && other.start_byte < one.end_byte) {
        aicsim_error("range", "operands-overlap", "give each of the two its own bytes",
                     "%s: %s (UB bytes %u to %u) overlaps %s (%u to %u), which this call does not allow", call,
                     one.name, one.start_byte, one.end_byte - 1, other.name, other.start_byte, other.end_byte - 1);
    }
}

// For a call that may work in place.
inline void forbid_partial_overlap(const char *call, const extent &one, const extent &other)
{
    if (one.start_byte != other.start_byte) {
        forbid_overlap(call, one, other);
    }
}

} // namespace aicsim::advanced
