// printf and assert as a kernel has them: %f also prints half and bfloat16_t, and an assertion may carry a message.
#ifndef AICSIM_PRINT_H
#define AICSIM_PRINT_H

#include "c_api/dispatch.h"

#include <assert.h>
#include <stdio.h>

AICSIM_BEGIN_C
__attribute__((noreturn)) void aicsim_assertion_failed(const char *condition, const char *format, ...);
__attribute__((noreturn)) void __trap(void);
AICSIM_END_C

#ifdef __cplusplus

template <class T> constexpr bool aicsim_is_16_bit_float = false;
template <> inline constexpr bool aicsim_is_16_bit_float<half> = true;
template <> inline constexpr bool aicsim_is_16_bit_float<bfloat16_t> = true;
template <bool> struct aicsim_only_if;
template <> struct aicsim_only_if<true> {
    typedef int type;
};

template <class T> AICSIM_INLINE auto aicsim_printable(T value)
{
    if constexpr (aicsim_is_16_bit_float<T>) {
        return (double)value;
    } else {
        return value;
    }
}

template <class... T>
AICSIM_INLINE typename aicsim_only_if<(aicsim_is_16_bit_float<T> || ...)>::type printf(const char *format, T... values)
{
    return printf(format, aicsim_printable(values)...);
}

template <class... T>
__attribute__((noreturn)) AICSIM_INLINE void aicsim_fail(const char *condition, const char *format = "", T... values)
{
    aicsim_assertion_failed(condition, format, aicsim_printable(values)...);
}
#define AICSIM_FAIL(condition, ...) aicsim_fail(condition __VA_OPT__(, ) __VA_ARGS__)

#else

// Every arm of a _Generic has to compile for every argument, hence the inner ones.
#define AICSIM_PRINTABLE(value)                                                                                        \
    _Generic((value),                                                                                                  \
        half: (double)_Generic((value), half: (value), default: 0),                                                    \
        bfloat16_t: aicsim_bfloat16_value(_Generic((value), bfloat16_t: (value), default: (bfloat16_t){0}).bits),      \
        default: (value))
#define AICSIM_PRINTABLES(...) AICSIM_JOIN(AICSIM_PRINTABLES_, AICSIM_COUNT(__VA_ARGS__))(__VA_ARGS__)
#define printf(format, ...) (printf)(format __VA_OPT__(, AICSIM_PRINTABLES(__VA_ARGS__)))
#define AICSIM_FAIL(condition, ...) aicsim_assertion_failed(condition, __VA_OPT__(AICSIM_PRINTABLES(__VA_ARGS__), ) "")

#endif

#undef assert
#ifdef NDEBUG
#define ascendc_assert(condition, ...) ((void)0)
#else
#define ascendc_assert(condition, ...) ((condition) ? (void)0 : AICSIM_FAIL(#condition, __VA_ARGS__))
#endif
#define assert ascendc_assert

#endif
