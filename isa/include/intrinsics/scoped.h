// For the intrinsics, which take an enumerator of an `enum class` as its number.
#ifndef AICSIM_SCOPED_H
#define AICSIM_SCOPED_H

#if defined(__cplusplus) && defined(__clang__)
namespace aicsim
{
template <class T> constexpr bool is_scoped = __is_enum(T) && !__is_convertible(T, int);

template <bool Holds> struct only_if {
};
template <> struct only_if<true> {
    using type = int;
};
template <class... Arguments> using if_any_scoped = typename only_if<(is_scoped<Arguments> || ...)>::type;

template <class T> __attribute__((always_inline)) constexpr auto unscoped(T argument)
{
    if constexpr (is_scoped<T>) {
        return static_cast<__underlying_type(T)>(argument);
    } else {
        return argument;
    }
}
} // namespace aicsim
#endif

#endif
