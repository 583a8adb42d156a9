// Lists of attributes and of workspace sizes.
#pragma once

#include "graph/types.h"

namespace gert
{

// Its elements follow it in one allocation, which callers cast to this type.
class ContinuousVector
{
  public:
    template <class T> static std::unique_ptr<uint8_t[]> Create(size_t capacity)
    {
        auto bytes = std::make_unique<uint8_t[]>(sizeof(ContinuousVector) + capacity * sizeof(T));
        new (bytes.get()) ContinuousVector(capacity);
        return bytes;
    }

    size_t GetSize() const
    {
        return size_;
    }
    size_t GetCapacity() const
    {
        return capacity_;
    }
    const void *GetData() const
    {
        return this + 1;
    }
    void *MutableData()
    {
        return this + 1;
    }

    ge::graphStatus SetSize(size_t size)
    {
        if (size > capacity_) {
            return ge::GRAPH_FAILED;
        }
        size_ = size;
        return ge::GRAPH_SUCCESS;
    }

  private:
    explicit ContinuousVector(size_t capacity) : capacity_(capacity)
    {
    }

    size_t capacity_, size_ = 0;
};

template <class T> class TypedContinuousVector : public ContinuousVector
{
  public:
    const T *GetData() const
    {
        return static_cast<const T *>(ContinuousVector::GetData());
    }
    T *MutableData()
    {
        return static_cast<T *>(ContinuousVector::MutableData());
    }
};

class ContinuousVectorVector : private TypedContinuousVector<const ContinuousVector *>
{
  public:
    using ContinuousVector::GetSize;

    const ContinuousVector *Get(size_t index) const
    {
        return index < GetSize() ? GetData()[index] : nullptr;
    }
};

} // namespace gert
