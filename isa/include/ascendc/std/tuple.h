// AscendC::Std::tuple. The C++ library's would double the time that a small kernel takes to compile.
#pragma once

#include "ascendc/std/utility.h"

namespace aicsim
{

template <size_t index, class T> struct tuple_item {
    T value{};
};

// A reference has no default.
template <size_t index, class T> struct tuple_item<index, T &> {
    T &value;
};

template <class Indices, class... T> struct tuple_items;
template <size_t... index, class... T>
struct tuple_items<std::index_sequence<index...>, T...> : tuple_item<index, T>... {
    constexpr tuple_items() = default;
    template <class... U> constexpr tuple_items(int, U &&...values) : tuple_item<index, T>{static_cast<T>(values)}...
    {
    }
};

} // namespace aicsim

namespace AscendC::Std
{

template <class... T> class tuple : public aicsim::tuple_items<std::index_sequence_for<T...>, T...>
{
  public:
    constexpr tuple() = default;
    constexpr tuple(const T &...values) : tuple::tuple_items(0, values...)
    {
    }
};

template <> class tuple<>
{
};

template <class T> struct tuple_size;
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {
};
template <class T> struct tuple_size<const T> : tuple_size<T> {
};
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t index, class T> struct tuple_element;
template <size_t index, class... T> struct tuple_element<index, tuple<T...>> {
    using type = __type_pack_element<index, T...>;
};
template <size_t index, class T>
struct tuple_element<index, const T> : add_const<typename tuple_element<index, T>::type> {
};

template <class T> struct is_tuple : false_type {
};
template <class... T> struct is_tuple<tuple<T...>> : true_type {
};
template <class T> constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <size_t index, class T> AICSIM_CALL constexpr T &get(aicsim::tuple_item<index, T> &item)
{
    return item.value;
}

template <size_t index, class T> AICSIM_CALL constexpr const T &get(const aicsim::tuple_item<index, T> &item)
{
    return item.value;
}

template <class... T> AICSIM_CALL constexpr tuple<decay_t<T>...> make_tuple(T &&...values)
{
    return {values...};
}

template <class... T> AICSIM_CALL constexpr tuple<T &...> tie(T &...values)
{
    return {values...};
}

} // namespace AscendC::Std
