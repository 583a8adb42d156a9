// The contexts in which an operator infers the shapes and types of its outputs.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert
{

class InferShapeContext : public ExtendedKernelContext
{
  public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape *GetInputShape(size_t index) const
    {
        return ShapeOf(GetInputTensor(index));
    }
    const Shape *GetRequiredInputShape(size_t irIndex) const
    {
        return ShapeOf(GetRequiredInputTensor(irIndex));
    }
    const Shape *GetOptionalInputShape(size_t irIndex) const
    {
        return ShapeOf(GetOptionalInputTensor(irIndex));
    }
    const Shape *GetDynamicInputShape(size_t irIndex, size_t relativeIndex) const
    {
        return ShapeOf(GetDynamicInputTensor(irIndex, relativeIndex));
    }

    Shape *GetOutputShape(size_t index)
    {
        Tensor *output = node_.MutableOutputTdInfo(index);
        return output ? &output->MutableOriginShape() : nullptr;
    }

  private:
    static const Shape *ShapeOf(const Tensor *tensor)
    {
        return tensor ? &tensor->GetOriginShape() : nullptr;
    }
};

class InferDataTypeContext : public ExtendedKernelContext
{
  public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const
    {
        return TypeOf(GetInputDesc(index));
    }
    ge::DataType GetRequiredInputDataType(size_t irIndex) const
    {
        return TypeOf(GetRequiredInputDesc(irIndex));
    }
    ge::DataType GetOptionalInputDataType(size_t irIndex) const
    {
        return TypeOf(GetOptionalInputDesc(irIndex));
    }
    ge::DataType GetDynamicInputDataType(size_t irIndex, size_t relativeIndex) const
    {
        return TypeOf(GetDynamicInputDesc(irIndex, relativeIndex));
    }
    ge::DataType GetOutputDataType(size_t index) const
    {
        return TypeOf(GetOutputDesc(index));
    }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type)
    {
        Tensor *output = node_.MutableOutputTdInfo(index);
        if (!output) {
            return ge::GRAPH_FAILED;
        }
        output->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

  private:
    static ge::DataType TypeOf(const CompileTimeTensorDesc *tensor)
    {
        return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED;
    }
};

template <class T> class Range
{
  public:
    const T *GetMin() const
    {
        return min_;
    }
    const T *GetMax() const
    {
        return max_;
    }
    T *GetMin()
    {
        return min_;
    }
    T *GetMax()
    {
        return max_;
    }
    void SetMin(T *min)
    {
        min_ = min;
    }
    void SetMax(T *max)
    {
        max_ = max;
    }

  private:
    T *min_ = nullptr, *max_ = nullptr;
};

// Only the graph engine infers ranges, for shapes that it does not know yet. A run knows them all, so such a function
// is compiled and never called.
class InferShapeRangeContext : public ExtendedKernelContext
{
  public:
    InferShapeRangeContext() = delete;
    virtual ~InferShapeRangeContext() = default;

    virtual const Range<Shape> *GetInputShapeRange(size_t index) const = 0;
    virtual const Range<Shape> *GetRequiredInputShapeRange(size_t irIndex) const = 0;
    virtual const Range<Shape> *GetOptionalInputShapeRange(size_t irIndex) const = 0;
    virtual const Range<Shape> *GetDynamicInputShapeRange(size_t irIndex, size_t relativeIndex) const = 0;
    virtual Range<Shape> *GetOutputShapeRange(size_t index) = 0;
};

} // namespace gert
