// The four functions that need no header. The pack of no arguments makes any other overload the better match. They have
// no lines of their own, so that their work counts as the caller's. In C the token pass supplies them as macros.
#ifndef AICSIM_SCALAR_MATH_H
#define AICSIM_SCALAR_MATH_H

#ifdef __cplusplus

#define AICSIM_MATH __attribute__((always_inline, nodebug)) constexpr

template <class A, class B, class... None> AICSIM_MATH auto min(A first, B second, None...)
{
    static_assert(sizeof...(None) == 0, "min takes two numbers");
    return second < first ? second : first;
}

template <class A, class B, class... None> AICSIM_MATH auto max(A first, B second, None...)
{
    static_assert(sizeof...(None) == 0, "max takes two numbers");
    return first < second ? second : first;
}

template <class T, class... None> AICSIM_MATH T abs(T value, None...)
{
    static_assert(sizeof...(None) == 0, "abs takes one number");
    return value <= T(0) ? T(T(0) - value) : value;
}

// The root of an integer is an integer.
template <class T, class... None> AICSIM_MATH T sqrt(T value, None...)
{
    static_assert(sizeof...(None) == 0, "sqrt takes one number");
    if constexpr (__is_integral(T) || sizeof(T) > sizeof(float)) {
        return T(__builtin_sqrt(value));
    } else {
        return T(__builtin_sqrtf(value));
    }
}

#endif

#endif
