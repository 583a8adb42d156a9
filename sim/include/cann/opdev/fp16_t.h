// A half for host code. It computes as a float.
#pragma once

#include <cstdint>

namespace op
{
struct fp16_t {
    uint16_t val = 0;

    fp16_t() = default;
    // As in the vendor's type, a uint16_t gives the bits and any other number the value.
    constexpr fp16_t(uint16_t bits) : val(bits)
    {
    }
    template <class Number, class = decltype(static_cast<double>(Number()))>
    fp16_t(Number value) : val(__builtin_bit_cast(uint16_t, static_cast<_Float16>(static_cast<float>(value))))
    {
    }
    operator float() const
    {
        return __builtin_bit_cast(_Float16, val);
    }
    float toFloat() const
    {
        return *this;
    }
    fp16_t &operator+=(float other)
    {
        return *this = *this + other;
    }
    fp16_t &operator-=(float other)
    {
        return *this = *this - other;
    }
    fp16_t &operator*=(float other)
    {
        return *this = *this * other;
    }
    fp16_t &operator/=(float other)
    {
        return *this = *this / other;
    }
};
} // namespace op
