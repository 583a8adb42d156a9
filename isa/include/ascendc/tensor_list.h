// ListTensorDesc reads a list of tensors in GM. In 64-bit words, a list holds the offset of its pointers in bytes, a
// record for each tensor, and the pointers. A record is a word with the dimension count, and then the dimensions. The
// high half of that word is the tensor's index, or in the first record it may be the count of tensors.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC
{

template <class T> class TensorDesc
{
  public:
    void SetShapeAddr(uint64_t *shapePtr)
    {
        shape_ = shapePtr;
    }
    uint64_t GetDim() const
    {
        return dimension_count_;
    }
    uint64_t GetIndex() const
    {
        return index_;
    }
    uint64_t GetShape(uint32_t offset) const
    {
        return shape_[offset];
    }
    T *GetDataPtr() const
    {
        return data_;
    }

    GlobalTensor<T> GetDataObj() const
    {
        uint64_t count = 1;
        for (uint32_t i = 0; i < dimension_count_; i++) {
            count *= shape_[i];
        }
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, count);
        return tensor;
    }

  private:
    friend class ListTensorDesc;
    T *data_ = nullptr;
    uint64_t *shape_ = nullptr;
    uint32_t dimension_count_ = 0, index_ = 0;
};

class ListTensorDesc
{
  public:
    ListTensorDesc() = default;

    ListTensorDesc(void *data, uint32_t length = UNCHECKED, uint32_t shapeSize = UNCHECKED)
    {
        Init(data, length, shapeSize);
    }

    void Init(void *data, uint32_t length = UNCHECKED, uint32_t shapeSize = UNCHECKED)
    {
        const uint64_t *words = (const uint64_t *)data;
        uint64_t pointers_offset_bytes = words[0], first_word = words[1];
        records_ = words + 1;
        pointers_ = words + pointers_offset_bytes / sizeof *words;
        dimension_count_ = (uint32_t)first_word;
        count_ = first_word >> 32;
        if (count_ == 0) {
            count_ = (*(pointers_ - record_words()) >> 32) + 1;
        }
        uint64_t size_bytes = pointers_offset_bytes + count_ * sizeof *words;
        if (length != UNCHECKED && shapeSize != UNCHECKED && (length != size_bytes || shapeSize != count_)) {
            aicsim_warn("range", "list", NULL, "the list has %u tensors in %lu bytes, and not %u in %u", count_,
                        size_bytes, shapeSize, length);
        }
    }

    uint32_t GetSize() const
    {
        return count_;
    }

    template <class T> T *GetDataPtr(uint32_t index) const
    {
        if (index >= count_) {
            aicsim_stop("bounds", "list", "keep the index below GetSize()", "this asks for tensor %u of a list of %u",
                        index, count_);
        }
        return (T *)pointers_[index];
    }

    template <class T> void GetDesc(TensorDesc<T> &desc, uint32_t index) const
    {
        desc.data_ = GetDataPtr<T>(index);
        desc.index_ = index;
        desc.dimension_count_ = dimension_count_;
        if (!desc.shape_ && dimension_count_ > 0) {
            aicsim_stop("bounds", "list-shape", "call SetShapeAddr first", "GetDesc has nowhere to put the shape");
        }
        for (uint32_t i = 0; i < dimension_count_; i++) {
            desc.shape_[i] = records_[index * record_words() + 1 + i];
        }
    }

  private:
    static constexpr uint32_t UNCHECKED = 0xffffffff;

    const uint64_t *records_ = nullptr, *pointers_ = nullptr;
    uint32_t dimension_count_ = 0, count_ = 0;

    // A list without shapes has one record, with one unused dimension.
    uint32_t record_words() const
    {
        return 1 + Std::max(dimension_count_, 1U);
    }
};

} // namespace AscendC
