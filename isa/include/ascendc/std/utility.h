// AscendC::Std's sequences, forwarding, min and max.
#pragma once

#include "ascendc/std/type_traits.h"

#include <utility>

namespace AscendC::Std
{

using std::declval, std::forward, std::move;
using std::index_sequence, std::integer_sequence, std::make_index_sequence, std::make_integer_sequence;
template <class T, T... values> using IntegerSequence = integer_sequence<T, values...>;

template <class T, class U> AICSIM_CALL constexpr auto min(const T &src0, const U &src1)
{
    return src0 < src1 ? src0 : src1;
}

template <class T, class U> AICSIM_CALL constexpr auto max(const T &src0, const U &src1)
{
    return src0 > src1 ? src0 : src1;
}

} // namespace AscendC::Std
