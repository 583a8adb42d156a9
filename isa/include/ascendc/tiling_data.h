// How a kernel reads its tiling data and its tiling key. The key is a constant: each has a build of its own.
#pragma once

#include "ascendc/base.h"

#if defined AICSIM_TILING_KEY
#define TILING_KEY_VAR AICSIM_TILING_KEY
#elif defined TILING_KEY
#define TILING_KEY_VAR TILING_KEY
#elif defined __CCE_KT_TEST__
#define TILING_KEY_VAR aicsim_harness_tiling_key() // ICPU_SET_TILING_KEY chooses it as the program runs
#endif

// REGISTER_TILING_FOR_TILINGKEY hides this with `void`.
using aicsim_tilings_by_key = int;

namespace aicsim
{

__BLOCK_LOCAL__ inline bool tested_tiling_key, matched_tiling_key;

AICSIM_CALL constexpr bool note_key_test(bool matches)
{
    if (!__builtin_is_constant_evaluated()) {
        tested_tiling_key = true;
        matched_tiling_key |= matches;
    }
    return matches;
}

template <class T> AICSIM_CALL void copy_tiling(T &copy, const void *tiling)
{
    __builtin_memcpy((void *)&copy, tiling, sizeof copy);
}

// The vendor's build makes the tiling buffer as large as the registered struct.
template <class Tiling, class ByKey> AICSIM_CALL void check_tiling_size()
{
#if defined AICSIM_TILING_BYTES && !defined AICSIM_TILING_STRUCTS
    constexpr uint64_t buffer_bytes = (sizeof(Tiling) + 7) / 8 * 8;
    if constexpr (AICSIM_TILING_BYTES > buffer_bytes && !is_same<ByKey, void>) {
        aicsim_error("tiling", "too-large", "register the struct that the tiling function writes",
                     "the tiling data has %lu bytes, but the registered struct gives it a buffer of %lu",
                     (uint64_t)AICSIM_TILING_BYTES, buffer_bytes);
    }
#endif
}

} // namespace aicsim

#define TILING_KEY_IS(key) (aicsim::note_key_test(TILING_KEY_VAR == (key)))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#ifdef AICSIM_SELECTED_TILING
#define REGISTER_TILING_DEFAULT(...) using aicsim_default_tiling [[maybe_unused]] = AICSIM_SELECTED_TILING
#else
#define REGISTER_TILING_DEFAULT(...) using aicsim_default_tiling [[maybe_unused]] = __VA_ARGS__
#endif
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) using aicsim_tilings_by_key [[maybe_unused]] = void
#define REGISTER_NONE_TILING static_assert(true)

// NOLINTBEGIN(bugprone-macro-parentheses): types and names cannot stand in parentheses
#define __tiling_data_ptr__ __gm__

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling)                                                                \
    type name;                                                                                                         \
    aicsim::copy_tiling(name, tiling)

#define GET_TILING_DATA(name, tiling)                                                                                  \
    aicsim::check_tiling_size<aicsim_default_tiling, aicsim_tilings_by_key>();                                         \
    GET_TILING_DATA_WITH_STRUCT(aicsim_default_tiling, name, tiling)

#define GET_TILING_DATA_MEMBER(type, member, name, tiling)                                                             \
    GET_TILING_DATA_WITH_STRUCT(decltype(type::member), name, &((const type *)(tiling))->member)

#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) __gm__ type *name = (__gm__ type *)(tiling)

#define COPY_TILING_WITH_STRUCT(type, source, name)                                                                    \
    GET_TILING_DATA_WITH_STRUCT(type, aicsim_copy_of_##name, &(source));                                               \
    const type *name = &aicsim_copy_of_##name

#define COPY_TILING_WITH_ARRAY(type, length, source, name)                                                             \
    type aicsim_copy_of_##name[length];                                                                                \
    aicsim::copy_tiling(aicsim_copy_of_##name, source);                                                                \
    const type(*name)[length] = &aicsim_copy_of_##name
// NOLINTEND(bugprone-macro-parentheses)
