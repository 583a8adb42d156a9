// Shapes and formats, as an operator's functions see them.
#pragma once

#include "graph/types.h"

#include <initializer_list>
#include <limits>

namespace gert
{

class Shape
{
  public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = std::numeric_limits<int64_t>::min();

    Shape() = default;

    Shape(const std::initializer_list<int64_t> &dims)
    {
        for (int64_t dim : dims) {
            AppendDim(dim);
        }
    }

    bool operator==(const Shape &other) const
    {
        return std::equal(dims_, dims_ + count_, other.dims_, other.dims_ + other.count_);
    }

    bool operator!=(const Shape &other) const
    {
        return !(*this == other);
    }
    const int64_t &operator[](size_t idx) const
    {
        return dims_[idx];
    }
    int64_t &operator[](size_t idx)
    {
        return dims_[idx];
    }

    // The plain product, so 1 for a scalar. kInvalidDimValue if it overflows.
    int64_t GetShapeSize() const
    {
        int64_t size = 1;
        for (size_t i = 0; i < count_; i++) {
            if (__builtin_mul_overflow(size, dims_[i], &size)) {
                return kInvalidDimValue;
            }
        }
        return size;
    }

    bool IsScalar() const
    {
        return count_ == 0;
    }
    void SetScalar()
    {
        count_ = 0;
    }
    size_t GetDimNum() const
    {
        return count_;
    }
    void SetDimNum(size_t count)
    {
        count_ = std::min(count, kMaxDimNum);
    }
    int64_t GetDim(size_t idx) const
    {
        return idx < kMaxDimNum ? dims_[idx] : kInvalidDimValue;
    }

    void SetDim(size_t idx, int64_t value)
    {
        if (idx < kMaxDimNum) {
            dims_[idx] = value;
            count_ = std::max(count_, idx + 1);
        }
    }

    Shape &AppendDim(int64_t value)
    {
        SetDim(count_, value);
        return *this;
    }

  private:
    size_t count_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

class StorageShape
{
  public:
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t> &origin, const std::initializer_list<int64_t> &storage)
        : origin_(origin), storage_(storage)
    {
    }

    const Shape &GetOriginShape() const
    {
        return origin_;
    }
    const Shape &GetShape() const
    {
        return origin_;
    }
    const Shape &GetStorageShape() const
    {
        return storage_;
    }
    Shape &MutableOriginShape()
    {
        return origin_;
    }
    Shape &MutableShape()
    {
        return origin_;
    }
    Shape &MutableStorageShape()
    {
        return storage_;
    }
    bool operator==(const StorageShape &other) const
    {
        return origin_ == other.origin_ && storage_ == other.storage_;
    }
    bool operator!=(const StorageShape &other) const
    {
        return !(*this == other);
    }

  private:
    Shape origin_, storage_;
};

class StorageFormat
{
  public:
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage) : origin_(origin), storage_(storage)
    {
    }

    ge::Format GetOriginFormat() const
    {
        return origin_;
    }
    ge::Format GetStorageFormat() const
    {
        return storage_;
    }

  private:
    ge::Format origin_ = ge::FORMAT_ND, storage_ = ge::FORMAT_ND;
};

} // namespace gert

namespace aicsim
{

inline gert::Shape to_gert(const aicsim_shape &shape)
{
    gert::Shape converted;
    for (size_t i = 0; i < shape.rank && i < AICSIM_MAX_RANK; i++) {
        converted.AppendDim(shape.dims[i]);
    }
    return converted;
}

// The rank stays as it is, so that the library refuses one that is too high.
inline aicsim_shape from_gert(const gert::Shape &shape)
{
    aicsim_shape converted{shape.GetDimNum(), {}};
    for (size_t i = 0; i < shape.GetDimNum() && i < AICSIM_MAX_RANK; i++) {
        converted.dims[i] = shape[i];
    }
    return converted;
}

} // namespace aicsim
