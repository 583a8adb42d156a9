// LocalTensor and GlobalTensor, and how the other headers look into them.
#pragma once

#include "ascendc/positions.h"
#include "ascendc/shape_info.h"

namespace aicsim
{

// The elements of a tensor of T, which may be a TensorTrait.
template <class T, class = void> struct element_of {
    using type = T;
};
template <class T> struct element_of<T, decltype(void(sizeof(typename T::LiteType)))> {
    using type = typename T::LiteType;
};

} // namespace aicsim

namespace AscendC
{

template <class T> using PrimT = typename aicsim::element_of<T>::type;

struct TBuffAddr {
    uint64_t pointer = 0; // as the asc_* calls take it: it also names the buffer
    uint32_t dataLen = 0; // bytes
    uint8_t logicPos = (uint8_t)TPosition::MAX;
};

template <class T> class LocalTensor
{
  public:
    using PrimType = PrimT<T>;

    TBuffAddr address_;

    LocalTensor() = default;

    AICSIM_CALL LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
    {
        uint32_t size_bytes = aicsim::bytes_of<PrimType>(tileSize);
        address_ = {(uint64_t)aicsim_buffer(aicsim::memory_at(pos), "tensor", addr, size_bytes), size_bytes,
                    (uint8_t)pos};
    }

    // As in `dst = a + b`, which is a vector call.
    template <class E, class = typename E::aicsim_expression> AICSIM_CALL void operator=(const E &expression)
    {
        expression.assign_to(*this);
    }

    AICSIM_CALL PrimType GetValue(uint32_t index) const
    {
        return (*this)(index);
    }

    template <class U> AICSIM_CALL void SetValue(uint32_t index, U value) const
    {
        (*this)(index) = static_cast<PrimType>(value);
    }

    AICSIM_CALL PrimType &operator()(uint32_t offset) const
    {
        return ((PrimType *)address_.pointer)[offset];
    }

    AICSIM_CALL LocalTensor operator[](uint32_t offset) const
    {
        uint32_t offset_bytes = aicsim::bytes_of<PrimType>(offset);
        LocalTensor rest = *this;
        rest.address_.pointer += offset_bytes;
        rest.address_.dataLen -= offset_bytes;
        return rest;
    }

    template <class U> AICSIM_CALL LocalTensor<U> ReinterpretCast() const
    {
        LocalTensor<U> same;
        same.address_ = address_;
        return same;
    }

    AICSIM_CALL int32_t GetPosition() const
    {
        return address_.logicPos;
    }

    AICSIM_CALL uint32_t GetSize() const
    {
        return aicsim::count_of<PrimType>(address_.dataLen);
    }

    AICSIM_CALL void SetSize(uint32_t size)
    {
        address_.dataLen = aicsim::bytes_of<PrimType>(size);
    }

    AICSIM_CALL ShapeInfo GetShapeInfo() const
    {
        return shape_;
    }

    AICSIM_CALL void SetShapeInfo(const ShapeInfo &shapeInfo)
    {
        shape_ = shapeInfo;
    }

  private:
    ShapeInfo shape_;
};

template <class T> class GlobalTensor
{
  public:
    using PrimType = PrimT<T>;

    AICSIM_CALL void SetGlobalBuffer(PrimType *buffer, uint64_t bufferSize = 0)
    {
        address_ = buffer;
        size_ = bufferSize;
    }

    AICSIM_CALL const PrimType *GetPhyAddr() const
    {
        return address_;
    }

    AICSIM_CALL PrimType *GetPhyAddr(uint64_t offset) const
    {
        return (PrimType *)((uint64_t)address_ + aicsim::bytes_of<PrimType>(offset));
    }

    AICSIM_CALL PrimType GetValue(uint64_t offset) const
    {
        return address_[offset];
    }

    AICSIM_CALL void SetValue(uint64_t offset, PrimType value)
    {
        address_[offset] = value;
    }

    AICSIM_CALL PrimType &operator()(uint64_t offset) const
    {
        return address_[offset];
    }

    AICSIM_CALL GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor rest = *this;
        rest.SetGlobalBuffer(GetPhyAddr(offset), size_ > offset ? size_ - offset : 0);
        return rest;
    }

    AICSIM_CALL uint64_t GetSize() const
    {
        return size_;
    }

    AICSIM_CALL ShapeInfo GetShapeInfo() const
    {
        return shape_;
    }

    AICSIM_CALL void SetShapeInfo(const ShapeInfo &shapeInfo)
    {
        shape_ = shapeInfo;
    }

  private:
    PrimType *address_ = nullptr;
    uint64_t size_ = 0;
    ShapeInfo shape_;
};

} // namespace AscendC

namespace aicsim
{

// What to give an asc_* call or an intrinsic. Unlike GetPhyAddr, it carries the buffer's name and bounds.
template <class T> AICSIM_CALL AscendC::PrimT<T> *pointer(const AscendC::LocalTensor<T> &tensor)
{
    return (AscendC::PrimT<T> *)tensor.address_.pointer;
}

template <class T> AICSIM_CALL AscendC::PrimT<T> *pointer(const AscendC::GlobalTensor<T> &tensor)
{
    return tensor.GetPhyAddr(0);
}

// The same with another element type, as in pointer_as<uint16_t>(tensor).
template <class U, class Tensor> AICSIM_CALL U *pointer_as(const Tensor &tensor)
{
    return (U *)pointer(tensor);
}

template <class T> AICSIM_CALL AscendC::TPosition position(const AscendC::LocalTensor<T> &tensor)
{
    return (AscendC::TPosition)tensor.GetPosition();
}

template <class T> AICSIM_CALL AscendC::Hardware memory(const AscendC::LocalTensor<T> &tensor)
{
    return AscendC::GetPhyType(position(tensor));
}

} // namespace aicsim
