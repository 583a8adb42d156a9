// LocalTensor and GlobalTensor, and how the other headers look into them.
#pragma once

#include "aicsim/queue.h"
#include "ascendc/constants.h"
#include "ascendc/layout.h"
#include "ascendc/shape_info.h"

extern "C" void aicsim_set_l2_bypass(const void *gm_pointer, bool bypasses);

namespace aicsim
{

using AscendC::TPosition;

// What both kinds of tensor know besides their place: a shape, or else the TensorTrait that is their T.
template <class T> class tensor_description
{
  public:
    using PrimType = T;

    AICSIM_CALL AscendC::ShapeInfo GetShapeInfo() const
    {
        return shape_;
    }

    AICSIM_CALL void SetShapeInfo(const AscendC::ShapeInfo &shapeInfo)
    {
        shape_ = shapeInfo;
    }

  private:
    AscendC::ShapeInfo shape_;
};

template <class T, TPosition position, class Layout> class tensor_description<AscendC::TensorTrait<T, position, Layout>>
{
    using Trait = AscendC::TensorTrait<T, position, Layout>;
    Trait trait_;

  public:
    using PrimType = T;

    AICSIM_CALL const Trait &GetTensorTrait() const
    {
        return trait_;
    }

    AICSIM_CALL void SetTensorTrait(const Trait &trait)
    {
        trait_ = trait;
    }
};

// An element of an array, which may be half a byte.
template <class T> AICSIM_CALL T load(const T *elements, uint64_t index)
{
    if constexpr (is_same<T, int4b_t>) {
        return {(uint8_t)(elements[index / 2].storage >> index % 2 * 4 & 15)};
    } else {
        return elements[index];
    }
}

template <class T> AICSIM_CALL void store(T *elements, uint64_t index, T value)
{
    if constexpr (is_same<T, int4b_t>) {
        uint8_t shift = index % 2 * 4, &pair = elements[index / 2].storage;
        pair = (pair & ~(15 << shift)) | (value.storage & 15) << shift;
    } else {
        elements[index] = value;
    }
}

// A pointer to a buffer with these bounds, which the engine names after the variable in the user's line.
AICSIM_CALL uint64_t name_buffer(TPosition position, uint32_t address, uint32_t size_bytes)
{
    // Libraries declare more of the fixpipe buffer than the part that can be addressed, so only its uses are checked.
    if (position == TPosition::C2PIPE2GM) {
        return address;
    }
    // Kernels that come from older chips often keep such a queue and never use it. Any use of this pointer is an error.
    if (position == TPosition::CO2) {
        aicsim_warn("unsupported", "position", "remove it, and let Fixpipe write from CO1 to a GlobalTensor",
                    "CO2 is no on-chip memory on arch 2201, so this buffer cannot be used");
        return UINT64_C(1) << 63;
    }
    if (AscendC::GetPhyType(position) == AscendC::Hardware::GM) {
        aicsim_stop("unsupported", "position", "let Fixpipe write from CO1 to a GlobalTensor",
                    "%s is no on-chip memory on arch 2201", name_of(position));
    }
    return (uint64_t)aicsim_buffer(memory_at(position), nullptr, address, size_bytes);
}

// The address on the chip. The bits above it say which buffer the pointer belongs to.
AICSIM_CALL constexpr uint32_t chip_address(uint64_t pointer)
{
    return pointer % (16 << 20);
}

} // namespace aicsim

namespace AscendC
{

template <class T> using PrimT = typename aicsim::tensor_description<T>::PrimType;
using TBufHandle = uint8_t *;
using TTagType = int32_t;

struct TBuffAddr {
    uint64_t bufferAddr = uint64_t{1} << 62; // a pointer for the asc_* calls; at first, one into no memory
    uint32_t dataLen = 0;                    // bytes
    uint8_t logicPos = (uint8_t)TPosition::MAX;
    TBufHandle bufferHandle = nullptr; // the aicsim_slot of a queue or a TBuf
};

template <class T> class LocalTensor : public aicsim::tensor_description<T>
{
  public:
    using PrimType = PrimT<T>;

    TBuffAddr address_;

    LocalTensor() = default;

    AICSIM_CALL explicit LocalTensor(const TBuffAddr &address) : address_(address)
    {
    }

    AICSIM_CALL LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
    {
        uint32_t size_bytes = aicsim::bytes_of<PrimType>(tileSize);
        address_ = {aicsim::name_buffer(pos, aicsim::chip_address(addr), size_bytes), size_bytes, (uint8_t)pos};
    }

    // The position and the size are those of a TensorTrait with a constant layout.
    template <class Trait = T, TPosition pos = Trait::tPos> AICSIM_CALL LocalTensor(uint32_t addr)
    {
        typename Trait::LiteLayoutType layout;
        uint32_t last_index = layout(aicsim::element_count(layout.GetShape()) - 1);
        address_ = LocalTensor<PrimType>(pos, addr, last_index + 1).address_;
    }

    // As in `dst = a + b`, which is a vector call.
    template <class E, class = typename E::aicsim_expression> AICSIM_CALL void operator=(const E &expression)
    {
        expression.assign_to(*this);
    }

    AICSIM_CALL PrimType GetValue(uint32_t index) const
    {
        return aicsim::load((PrimType *)address_.bufferAddr, index);
    }

    template <class U> AICSIM_CALL void SetValue(uint32_t index, U value) const
    {
        aicsim::store((PrimType *)address_.bufferAddr, index, static_cast<PrimType>(value));
    }

    AICSIM_CALL PrimType &operator()(uint32_t offset) const
    {
        return ((PrimType *)address_.bufferAddr)[offset];
    }

    // Addresses have 32 bits on the card, so an offset may be negative.
    AICSIM_CALL LocalTensor operator[](uint32_t offset) const
    {
        int32_t offset_bytes = aicsim::bytes_of<PrimType>(offset);
        LocalTensor rest = *this;
        rest.address_.bufferAddr += offset_bytes;
        rest.address_.dataLen -= offset_bytes;
        return rest;
    }

    template <class U> AICSIM_CALL LocalTensor<U> ReinterpretCast() const
    {
        return LocalTensor<U>(address_);
    }

    AICSIM_CALL uint64_t GetPhyAddr(uint32_t offset = 0) const
    {
        return aicsim::chip_address(address_.bufferAddr) + aicsim::bytes_of<PrimType>(offset);
    }

    AICSIM_CALL int32_t GetPosition() const
    {
        return address_.logicPos;
    }

    AICSIM_CALL uint32_t GetSize() const
    {
        return aicsim::count_of<PrimType>(address_.dataLen);
    }

    AICSIM_CALL uint32_t GetLength() const
    {
        return address_.dataLen;
    }

    // Neither of these two moves the tensor's bounds.
    AICSIM_CALL void SetSize(uint32_t size)
    {
        address_.dataLen = aicsim::bytes_of<PrimType>(size);
    }

    // In bytes, as a card takes it.
    AICSIM_CALL void SetBufferLen(uint32_t dataLen)
    {
        address_.dataLen = dataLen;
    }

    AICSIM_CALL void SetAddr(const TBuffAddr &address)
    {
        address_ = address;
    }

    template <class U> AICSIM_CALL void SetAddrWithOffset(const LocalTensor<U> &src, uint32_t offset)
    {
        address_ = src[offset].address_;
    }

    // It keeps the position, which such kernels set in `address_`.
    AICSIM_CALL void InitBuffer(uint32_t bufferOffset, uint32_t bufferSize)
    {
        address_.bufferAddr = bufferOffset;
        SetSize(bufferSize);
    }

    AICSIM_CALL TBufHandle GetBufferHandle() const
    {
        return address_.bufferHandle;
    }

    // The tag belongs to the slot, so it passes through a queue.
    AICSIM_CALL void SetUserTag(TTagType tag)
    {
        tagged_slot()->tag = tag;
    }

    AICSIM_CALL TTagType GetUserTag() const
    {
        return tagged_slot()->tag;
    }

  private:
    AICSIM_CALL aicsim_slot *tagged_slot() const
    {
        if (!address_.bufferHandle) {
            aicsim_stop("queue", "tag", NULL, "only a tensor from a queue or a TBuf has a user tag");
        }
        return (aicsim_slot *)address_.bufferHandle;
    }
};

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };

template <class T> class GlobalTensor : public aicsim::tensor_description<T>
{
  public:
    using PrimType = PrimT<T>;

    PrimType *address_ = nullptr;

    // The bounds are those of the whole tensor in GM, whatever the size says.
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
        return aicsim::load(address_, offset);
    }

    AICSIM_CALL void SetValue(uint64_t offset, PrimType value) const
    {
        aicsim::store(address_, offset, value);
    }

    AICSIM_CALL PrimType &operator()(uint64_t offset) const
    {
        return address_[offset];
    }

    // As on a card, GetSize stays the same.
    AICSIM_CALL GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor rest = *this;
        rest.address_ = GetPhyAddr(offset);
        return rest;
    }

    template <class U> AICSIM_CALL GlobalTensor<U> ReinterpretCast() const
    {
        GlobalTensor<U> same;
        same.SetGlobalBuffer((PrimT<U> *)address_, aicsim::count_of<PrimT<U>>(aicsim::bytes_of<PrimType>(size_)));
        return same;
    }

    AICSIM_CALL uint64_t GetSize() const
    {
        return size_;
    }

    // Here the hint holds for the whole tensor in GM, on every core.
    template <CacheRwMode rwMode = CacheRwMode::RW> AICSIM_CALL void SetL2CacheHint(CacheMode mode)
    {
        aicsim_set_l2_bypass(address_, mode == CacheMode::CACHE_MODE_DISABLE);
    }

  private:
    uint64_t size_ = 0;
};

} // namespace AscendC

namespace aicsim
{

// What to give an asc_* call or an intrinsic. Unlike GetPhyAddr, it carries the buffer's name and bounds.
template <class T> AICSIM_CALL AscendC::PrimT<T> *pointer(const AscendC::LocalTensor<T> &tensor)
{
    return (AscendC::PrimT<T> *)tensor.address_.bufferAddr;
}

template <class T> AICSIM_CALL AscendC::PrimT<T> *pointer(const AscendC::GlobalTensor<T> &tensor)
{
    return tensor.address_;
}

// The same with another element type, as in pointer_as<uint16_t>(tensor).
template <class U, class Tensor> AICSIM_CALL U *pointer_as(const Tensor &tensor)
{
    return (U *)pointer(tensor);
}

template <class T> AICSIM_CALL TPosition position(const AscendC::LocalTensor<T> &tensor)
{
    return (TPosition)tensor.GetPosition();
}

template <class T> AICSIM_CALL AscendC::Hardware memory(const AscendC::LocalTensor<T> &tensor)
{
    return AscendC::GetPhyType(position(tensor));
}

template <class T> AICSIM_CALL aicsim_slot *slot_of(const AscendC::LocalTensor<T> &tensor)
{
    return (aicsim_slot *)tensor.GetBufferHandle();
}

} // namespace aicsim
