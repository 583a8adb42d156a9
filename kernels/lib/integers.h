// Integer helpers for kernels and host steps alike.
#ifndef AICSIM_LIB_INTEGERS_H
#define AICSIM_LIB_INTEGERS_H

#include <stdbool.h>
#include <stdint.h>

// Marks a function that both sides use. A kernel includes the vendor's header first. Here a plain function serves
// both, also within one program.
#if defined __aicore__ && !defined __AICSIM__
#define LIB_SHARED static __aicore__ inline
#else
#define LIB_SHARED static inline
#endif

LIB_SHARED int64_t min_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

LIB_SHARED int64_t max_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

LIB_SHARED int64_t ceil_div(int64_t value, int64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

LIB_SHARED int64_t round_up(int64_t value, int64_t unit)
{
    return ceil_div(value, unit) * unit;
}

#endif
