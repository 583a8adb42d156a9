// Static allocation: tensors side by side from address 0, with no TPipe.
#pragma once

#include "ascendc/tensor.h"

namespace aicsim
{

constexpr TPosition usual_position(AscendC::Hardware memory)
{
    constexpr TPosition positions[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                       TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    return positions[(int)memory];
}

} // namespace aicsim

namespace AscendC
{

template <Hardware hard = Hardware::UB> class LocalMemAllocator
{
    static_assert(hard != Hardware::GM && hard != Hardware::MAX, "a LocalMemAllocator gives out an on-chip memory");

  public:
    AICSIM_CALL uint32_t GetCurAddr() const
    {
        return next_byte_;
    }

    template <TPosition pos, class T> AICSIM_CALL LocalTensor<T> Alloc(uint32_t tileSize)
    {
        static_assert(GetPhyType(pos) == hard, "the position must lie in the allocator's memory");
        return taken(LocalTensor<T>(pos, next_byte_, tileSize));
    }

    template <TPosition pos, class T, uint32_t tileSize> AICSIM_CALL LocalTensor<T> Alloc()
    {
        return Alloc<pos, T>(tileSize);
    }

    template <class T> AICSIM_CALL LocalTensor<T> Alloc(uint32_t tileSize)
    {
        return Alloc<aicsim::usual_position(hard), T>(tileSize);
    }

    template <class T, uint32_t tileSize> AICSIM_CALL LocalTensor<T> Alloc()
    {
        return Alloc<T>(tileSize);
    }

    template <class Trait> AICSIM_CALL LocalTensor<Trait> Alloc()
    {
        static_assert(GetPhyType(Trait::tPos) == hard, "the TensorTrait's position must lie in the allocator's memory");
        return taken(LocalTensor<Trait>(next_byte_));
    }

  private:
    uint32_t next_byte_ = 0;

    template <class T> AICSIM_CALL LocalTensor<T> taken(const LocalTensor<T> &tensor)
    {
        next_byte_ += tensor.GetLength(); // a card does not align it either
        return tensor;
    }
};

} // namespace AscendC
