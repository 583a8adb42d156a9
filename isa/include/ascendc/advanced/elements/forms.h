// The overloads that most calls share.
#pragma once

#include "ascendc/advanced/elements/rounds.h"

namespace aicsim::advanced::elements
{

// The space for a form that has no sharedTmpBuffer. A call that needs none works without a TPipe.
inline LocalTensor<uint8_t> stack_space_for(space_rule rule)
{
    return rule.tensors ? stack_space() : LocalTensor<uint8_t>();
}

// The size of the first of the two that is a tensor.
template <class First, class Second> uint32_t size_of_first(const First &first, const Second &second)
{
    if constexpr (is_one_of<First, half, float, int32_t>) {
        return second.GetSize();
    } else {
        return first.GetSize();
    }
}

} // namespace aicsim::advanced::elements

#define AICSIM_SPACE_RULE(Name) aicsim_elements::space::Name.choose(sizeof(T), isReuseSource)

// The forms of a call with one source that have a count: with a sharedTmpBuffer, and without.
#define AICSIM_COUNTED_FORMS(Name, formula)                                                                            \
    template <class T, bool isReuseSource = false>                                                                     \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,       \
              uint32_t calCount)                                                                                       \
    {                                                                                                                  \
        aicsim_elements::apply({#Name, AICSIM_SPACE_RULE(Name), sharedTmpBuffer, calCount}, aicsim_elements::formula,  \
                               dst, src);                                                                              \
    }                                                                                                                  \
    template <class T, bool isReuseSource = false>                                                                     \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint32_t calCount)                                 \
    {                                                                                                                  \
        Name<T, isReuseSource>(dst, src, aicsim_elements::stack_space_for(AICSIM_SPACE_RULE(Name)), calCount);         \
    }

// Those, and the two that take the whole source.
#define AICSIM_ALL_FORMS(Name, formula)                                                                                \
    AICSIM_COUNTED_FORMS(Name, formula)                                                                                \
    template <class T, bool isReuseSource = false>                                                                     \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer)       \
    {                                                                                                                  \
        Name<T, isReuseSource>(dst, src, sharedTmpBuffer, src.GetSize());                                              \
    }                                                                                                                  \
    template <class T, bool isReuseSource = false> void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src)     \
    {                                                                                                                  \
        Name<T, isReuseSource>(dst, src, src.GetSize());                                                               \
    }

// The four forms of a call with two sources, of which one may be a scalar.
#define AICSIM_BINARY_FORMS(Name, formula, First, Second, rule)                                                        \
    template <class T, bool isReuseSource = false>                                                                     \
    void Name(const LocalTensor<T> &dst, const First &src0, const Second &src1,                                        \
              const LocalTensor<uint8_t> &sharedTmpBuffer, uint32_t calCount)                                          \
    {                                                                                                                  \
        aicsim_elements::apply({#Name, rule, sharedTmpBuffer, calCount}, aicsim_elements::formula, dst, src0, src1);   \
    }                                                                                                                  \
    template <class T, bool isReuseSource = false>                                                                     \
    void Name(const LocalTensor<T> &dst, const First &src0, const Second &src1, uint32_t calCount)                     \
    {                                                                                                                  \
        Name<T, isReuseSource>(dst, src0, src1, aicsim_elements::stack_space_for(rule), calCount);                     \
    }                                                                                                                  \
    template <class T, bool isReuseSource = false>                                                                     \
    void Name(const LocalTensor<T> &dst, const First &src0, const Second &src1,                                        \
              const LocalTensor<uint8_t> &sharedTmpBuffer)                                                             \
    {                                                                                                                  \
        Name<T, isReuseSource>(dst, src0, src1, sharedTmpBuffer, aicsim_elements::size_of_first(src0, src1));          \
    }                                                                                                                  \
    template <class T, bool isReuseSource = false>                                                                     \
    void Name(const LocalTensor<T> &dst, const First &src0, const Second &src1)                                        \
    {                                                                                                                  \
        Name<T, isReuseSource>(dst, src0, src1, aicsim_elements::size_of_first(src0, src1));                           \
    }
