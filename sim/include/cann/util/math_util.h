// Whole-number helpers of the vendor's operator repositories. A divisor of 0 gives no fault.
#pragma once

namespace Ops::Base
{

template <class T> constexpr T FloorDiv(T x, T y)
{
    return y == 0 ? x : x / y;
}

template <class T> constexpr T CeilDiv(T x, T y)
{
    if (y == 0) {
        return x;
    }
    bool was_rounded_down = x % y != 0 && (x > 0) == (y > 0);
    return was_rounded_down ? x / y + 1 : x / y;
}

template <class T> constexpr T FloorAlign(T x, T align)
{
    return FloorDiv(x, align) * align;
}
template <class T> constexpr T CeilAlign(T x, T align)
{
    return CeilDiv(x, align) * align;
}

} // namespace Ops::Base
