// An operand, as an operator's functions see it.
#pragma once

#include "exe_graph/runtime/shape.h"

namespace gert
{

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

class TensorPlacementUtils
{
  public:
    static bool IsOnHost(TensorPlacement placement)
    {
        return placement == kOnHost || placement == kFollowing;
    }
    static bool IsOnDevice(TensorPlacement placement)
    {
        return placement == kOnDeviceHbm || placement == kOnDeviceP2p;
    }
};

class CompileTimeTensorDesc
{
  public:
    explicit CompileTimeTensorDesc(const aicsim_cann_tensor &described)
        : type_(ge::DataType(described.type)),
          format_(ge::Format(described.format), ge::Format(described.storage_format))
    {
    }

    ge::DataType GetDataType() const
    {
        return type_;
    }
    void SetDataType(ge::DataType type)
    {
        type_ = type;
    }
    const StorageFormat &GetFormat() const
    {
        return format_;
    }
    ge::Format GetOriginFormat() const
    {
        return format_.GetOriginFormat();
    }
    ge::Format GetStorageFormat() const
    {
        return format_.GetStorageFormat();
    }

  private:
    ge::DataType type_;
    StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc
{
  public:
    // Without `values`, the tensor is on the device, where the host cannot read it.
    explicit Tensor(const aicsim_cann_tensor &described, aicsim_context *context = nullptr,
                    const aicsim_tensor *values = nullptr)
        : CompileTimeTensorDesc(described), context_(context), values_(values)
    {
        shape_.MutableOriginShape() = aicsim::to_gert(described.shape);
        shape_.MutableStorageShape() = aicsim::to_gert(described.storage_shape);
    }

    const StorageShape &GetShape() const
    {
        return shape_;
    }
    const Shape &GetOriginShape() const
    {
        return shape_.GetOriginShape();
    }
    const Shape &GetStorageShape() const
    {
        return shape_.GetStorageShape();
    }
    Shape &MutableOriginShape()
    {
        return shape_.MutableOriginShape();
    }
    int64_t GetShapeSize() const
    {
        return GetStorageShape().GetShapeSize();
    }
    size_t GetSize() const
    {
        return std::max<int64_t>(ge::GetSizeInBytes(GetShapeSize(), GetDataType()), 0);
    }
    TensorPlacement GetPlacement() const
    {
        return values_ ? kOnHost : kOnDeviceHbm;
    }
    const void *GetAddr() const
    {
        return values_ ? aicsim_tensor_data(context_, values_) : nullptr;
    }
    template <class T> const T *GetData() const
    {
        return static_cast<const T *>(GetAddr());
    }

  private:
    StorageShape shape_;
    aicsim_context *context_;
    const aicsim_tensor *values_;
};

} // namespace gert
