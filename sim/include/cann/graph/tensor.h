// The shape that the tiling functions of the high-level calls take.
#pragma once

#include "graph/types.h"

namespace ge
{

class Shape
{
  public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t> &dims) : dims_(dims)
    {
    }

    size_t GetDimNum() const
    {
        return dims_ == UNKNOWN_RANK ? 0 : dims_.size();
    }
    int64_t GetDim(size_t idx) const
    {
        return idx < dims_.size() ? dims_[idx] : 0;
    }
    std::vector<int64_t> GetDims() const
    {
        return dims_;
    }
    int64_t GetShapeSize() const
    {
        return aicsim_get_shape_size(dims_.data(), dims_.size());
    }

    graphStatus SetDim(size_t idx, int64_t value)
    {
        if (idx >= dims_.size()) {
            return GRAPH_FAILED;
        }
        dims_[idx] = value;
        return GRAPH_SUCCESS;
    }

  private:
    std::vector<int64_t> dims_;
};

} // namespace ge
