// What the generated calls are made of. Each finds its form from the types of its operands while it compiles, turns
// every argument into a 64-bit word, and hands them to `aicsim_call`.
#ifndef AICSIM_DISPATCH_H
#define AICSIM_DISPATCH_H

#include "intrinsics/builtins.h"

AICSIM_BEGIN_C
// The bits of a number converted to `type`.
__attribute__((const)) uint64_t aicsim_from_signed(int type, int64_t value);
__attribute__((const)) uint64_t aicsim_from_unsigned(int type, uint64_t value);
__attribute__((const)) uint64_t aicsim_from_half(int type, half value);
__attribute__((const)) uint64_t aicsim_from_bfloat16(int type, bfloat16_t value);
__attribute__((const)) uint64_t aicsim_from_float(int type, float value);
__attribute__((const)) uint64_t aicsim_from_double(int type, double value);
AICSIM_END_C

#define AICSIM_WRONG_ARGUMENTS "wrong arguments: expected "

#define AICSIM_INLINE __attribute__((always_inline)) static inline

#ifdef __cplusplus

template <class T> constexpr int aicsim_type_code = 0;
#define AICSIM_TYPE_CODE(type, code) template <> inline constexpr int aicsim_type_code<const volatile type> = code;
AICSIM_TYPES(AICSIM_TYPE_CODE)
template <class T> constexpr int aicsim_pointee_code = 0;
template <class T> constexpr int aicsim_pointee_code<T *> = aicsim_type_code<const volatile T>;

// Enumerations and the narrow integers promote to the first of these.
template <class T> AICSIM_INLINE uint64_t aicsim_from(int type, T value)
{
    return aicsim_from_signed(type, value);
}
#define AICSIM_FROM(source, name)                                                                                      \
    AICSIM_INLINE uint64_t aicsim_from(int type, source value)                                                         \
    {                                                                                                                  \
        return aicsim_from_##name(type, value);                                                                        \
    }
AICSIM_FROM(uint64_t, unsigned)
AICSIM_FROM(half, half)
AICSIM_FROM(bfloat16_t, bfloat16)
AICSIM_FROM(float, float)
AICSIM_FROM(double, double)

#define AICSIM_POINTEE(pointer) aicsim_pointee_code<__typeof__(+(pointer))>
#define AICSIM_TYPE(value) aicsim_type_code<const volatile __typeof__(value)>
#define AICSIM_BITS(type, value) aicsim_from(type, value)
#define AICSIM_REQUIRE static_assert

#else

#define AICSIM_POINTER_ARM(type, code) const volatile type * : code,
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
#define AICSIM_VALUE_ARM(type, code)                                                                                   \
    type:                                                                                                              \
    code,
// NOLINTEND(bugprone-macro-parentheses)
#define AICSIM_POINTEE(pointer)                                                                                        \
    _Generic((const volatile __typeof__(*(pointer)) *)0, AICSIM_TYPES(AICSIM_POINTER_ARM) default: 0)
#define AICSIM_TYPE(value) _Generic((value), AICSIM_TYPES(AICSIM_VALUE_ARM) default: 0)
#define AICSIM_BITS(type, value)                                                                                       \
    _Generic((value),                                                                                                  \
        uint64_t: aicsim_from_unsigned,                                                                                \
        half: aicsim_from_half,                                                                                        \
        bfloat16_t: aicsim_from_bfloat16,                                                                              \
        float: aicsim_from_float,                                                                                      \
        double: aicsim_from_double,                                                                                    \
        default: aicsim_from_signed)(type, value)
#define AICSIM_REQUIRE _Static_assert

#define AICSIM_JOIN(first, second) AICSIM_JOIN_EXPANDED(first, second)
#define AICSIM_JOIN_EXPANDED(first, second) first##second
#define AICSIM_COUNT(...)                                                                                              \
    AICSIM_26TH(~__VA_OPT__(, ) __VA_ARGS__, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6,   \
                5, 4, 3, 2, 1, 0, ~)
#define AICSIM_26TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, ...) z
#define AICSIM_SECOND(...) AICSIM_SECOND_EXPANDED(__VA_ARGS__)
#define AICSIM_SECOND_EXPANDED(first, second, ...) second

// For each count of arguments that a call takes, `aicsim_has_NAME_COUNT` is a comma and the macro that makes the call.
#define AICSIM_BY_COUNT(prefix, usage, ...)                                                                            \
    AICSIM_SECOND(AICSIM_JOIN(prefix, AICSIM_COUNT(__VA_ARGS__)), AICSIM_WRONG_COUNT, ~)                               \
    (usage __VA_OPT__(, ) __VA_ARGS__)
#define AICSIM_WRONG_COUNT(usage, ...)                                                                                 \
    __extension__({                                                                                                    \
        _Static_assert(0, AICSIM_WRONG_ARGUMENTS usage);                                                               \
        0;                                                                                                             \
    })

#endif

#endif
