// How a cube call starts: only a cube core runs it, and each operand lies in the memory that the call reads or writes.
#pragma once

#include "ascendc/copies/paths.h"

namespace aicsim
{

// It also tells the compiler that the entry needs a cube core.
AICSIM_CALL bool on_cube_core()
{
    aicsim_needs_cube_core();
    return ASCEND_IS_AIC;
}

template <class T>
AICSIM_CALL void require_memory(const AscendC::LocalTensor<T> &tensor, TPosition expected, const char *operand)
{
    if (memory(tensor) != GetPhyType(expected)) {
        aicsim_stop("range", "wrong-position", NULL, "%s is a tensor in %s, but it must be in %s", operand,
                    name_of(position(tensor)), name_of(expected));
    }
}

// True for a load from L1 to L0A, and false for one to L0B.
template <class T> AICSIM_CALL bool loads_left(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &src)
{
    if (memory(src) != Hardware::L1 || (memory(dst) != Hardware::L0A && memory(dst) != Hardware::L0B)) {
        refuse_path(position(src), position(dst), "load from A1 or B1 to A2 or B2");
    }
    return memory(dst) == Hardware::L0A;
}

// The loads into L0A and L0B tell int4 from bytes.
template <class T> struct fractal_element_of {
    using type = stand_in<T>;
};
template <> struct fractal_element_of<int4b_t> {
    using type = int4b_t;
};

template <class Tensor> AICSIM_CALL auto *fractals(const Tensor &tensor)
{
    static_assert(sizeof(typename Tensor::PrimType) <= 4, "the cube's loads take elements of at most 32 bits");
    return pointer_as<typename fractal_element_of<typename Tensor::PrimType>::type>(tensor);
}

} // namespace aicsim
