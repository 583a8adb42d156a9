// What every header of the tensor API stands on. Namespace `aicsim` holds what is ours and not the vendor's.
#pragma once

#ifndef __cplusplus
#error "the tensor API is C++: a kernel in C includes c_api/asc_simd.h"
#endif

#include "aicsim/kernel.h"
#include "aicsim/report.h"

// For members and free functions alike. Inlined, a call's arguments fold, and its tensors stay out of memory.
#define AICSIM_CALL __attribute__((always_inline)) inline

#ifndef likely
#define likely(x) __builtin_expect(!!(x), 1)
#endif
#ifndef unlikely
#define unlikely(x) __builtin_expect(!!(x), 0)
#endif

namespace aicsim
{

template <class T, class U> constexpr bool is_same = false;
template <class T> inline constexpr bool is_same<T, T> = true;
template <class T, class... Choices> constexpr bool is_one_of = (is_same<T, Choices> || ...);

// For a static_assert that fails only when its template is used.
template <class...> constexpr bool never = false;

template <class T> constexpr uint32_t bits_of = 8 * sizeof(T);
template <> inline constexpr uint32_t bits_of<int4b_t> = 4;

template <class T> AICSIM_CALL constexpr uint64_t bytes_of(uint64_t count)
{
    return bits_of<T> < 8 ? count / 2 : count * sizeof(T);
}

template <class T> AICSIM_CALL constexpr uint64_t count_of(uint64_t size_bytes)
{
    return size_bytes * 8 / bits_of<T>;
}

} // namespace aicsim

namespace AscendC
{
using ::bfloat16_t;
using ::half;
using ::int4b_t;
} // namespace AscendC
