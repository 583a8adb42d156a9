// AscendC::Std's type traits, which are the C++ library's, and the older ones beside them.
#pragma once

#include "ascendc/base.h"

#include <type_traits>

namespace AscendC::Std
{

using std::add_const, std::add_const_t;
using std::add_cv, std::add_cv_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_pointer, std::add_pointer_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_volatile, std::add_volatile_t;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t;
using std::decay, std::decay_t;
using std::enable_if, std::enable_if_t;
using std::is_array, std::is_array_v;
using std::is_base_of, std::is_base_of_v;
using std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v;
using std::is_integral, std::is_integral_v;
using std::is_pointer, std::is_pointer_v;
using std::is_reference, std::is_reference_v;
using std::is_same, std::is_same_v;
using std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t;
using std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t;
using std::remove_volatile, std::remove_volatile_t;

template <size_t value> using Int = integral_constant<size_t, value>;

template <class T> using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <class T>
constexpr bool is_floating_point_v = aicsim::is_one_of<remove_cv_t<T>, half, bfloat16_t, float, double, long double>;
template <class T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {
};

} // namespace AscendC::Std

namespace AscendC
{

using TrueType = Std::true_type;
using FalseType = Std::false_type;
template <class T, T value> using IntegralConstant = Std::integral_constant<T, value>;
template <class T, class U> struct IsSameType : Std::is_same<T, U> {
};
template <bool condition, class T, class U> struct Conditional : Std::conditional<condition, T, U> {
};

template <class T> struct SizeOfBits {
    static constexpr uint32_t value = aicsim::bits_of<T>;
};

template <class T, class... Choices> AICSIM_CALL constexpr bool SupportType()
{
    return aicsim::is_one_of<T, Choices...>;
}

} // namespace AscendC
