// Layout: a shape and its strides, as nested tuples. TensorTrait puts one into a tensor's type.
#pragma once

#include "ascendc/positions.h"
#include "ascendc/std/tuple.h"

namespace aicsim
{

using AscendC::Std::get;
using AscendC::Std::is_tuple_v;
using AscendC::Std::tuple_size_v;

template <size_t from = 0, class Shape> constexpr size_t element_count(const Shape &shape)
{
    if constexpr (!is_tuple_v<Shape>) {
        return shape;
    } else if constexpr (from < tuple_size_v<Shape>) {
        return element_count(get<from>(shape)) * element_count<from + 1>(shape);
    } else {
        return 1;
    }
}

// A single number for several dimensions counts through the first one fastest.
template <size_t from = 0, class Coord, class Shape, class Stride>
constexpr size_t index_of(const Coord &coord, const Shape &shape, const Stride &stride)
{
    if constexpr (!is_tuple_v<Shape>) {
        return coord * stride;
    } else if constexpr (from == tuple_size_v<Shape>) {
        return 0;
    } else if constexpr (is_tuple_v<Coord>) {
        return index_of(get<from>(coord), get<from>(shape), get<from>(stride)) +
               index_of<from + 1>(coord, shape, stride);
    } else if constexpr (from + 1 == tuple_size_v<Shape>) {
        return index_of(coord, get<from>(shape), get<from>(stride));
    } else {
        size_t count = element_count(get<from>(shape));
        return index_of(coord % count, get<from>(shape), get<from>(stride)) +
               index_of<from + 1>(coord / count, shape, stride);
    }
}

} // namespace aicsim

namespace AscendC
{

template <class... T> using Shape = Std::tuple<T...>;
template <class... T> using Stride = Std::tuple<T...>;
template <class... T> using Coord = Std::tuple<T...>;

template <class... T> constexpr Shape<T...> MakeShape(const T &...values)
{
    return {values...};
}

template <class... T> constexpr Stride<T...> MakeStride(const T &...values)
{
    return {values...};
}

template <class... T> constexpr Coord<T...> MakeCoord(const T &...values)
{
    return {values...};
}

template <class ShapeType, class StrideType> class Layout
{
  public:
    constexpr Layout(const ShapeType &shape = {}, const StrideType &stride = {}) : shape_(shape), stride_(stride)
    {
    }

    constexpr Layout &layout()
    {
        return *this;
    }
    constexpr const Layout &layout() const
    {
        return *this;
    }
    constexpr ShapeType &GetShape()
    {
        return shape_;
    }
    constexpr const ShapeType &GetShape() const
    {
        return shape_;
    }
    constexpr StrideType &GetStride()
    {
        return stride_;
    }
    constexpr const StrideType &GetStride() const
    {
        return stride_;
    }

    template <class CoordType> constexpr auto operator()(const CoordType &coord) const
    {
        return aicsim::index_of(coord, shape_, stride_);
    }

  private:
    ShapeType shape_;
    StrideType stride_;
};

template <class ShapeType, class StrideType> constexpr auto MakeLayout(const ShapeType &shape, const StrideType &stride)
{
    return Layout<ShapeType, StrideType>(shape, stride);
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType &coord, const Layout<ShapeType, StrideType> &layout)
{
    return layout(coord);
}

template <class CoordType, class ShapeType, class StrideType>
constexpr auto Crd2Idx(const CoordType &coord, const ShapeType &shape, const StrideType &stride)
{
    return aicsim::index_of(coord, shape, stride);
}

template <class T> struct is_layout : Std::false_type {
};
template <class ShapeType, class StrideType> struct is_layout<Layout<ShapeType, StrideType>> : Std::true_type {
};
template <class T> constexpr bool is_layout_v = is_layout<T>::value;

template <class T, TPosition pos = TPosition::GM, class LayoutType = Layout<Shape<>, Stride<>>> class TensorTrait
{
  public:
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = pos;

    constexpr TensorTrait(const LayoutType &layout = {}) : layout_(layout)
    {
    }

    LayoutType &GetLayout()
    {
        return layout_;
    }
    const LayoutType &GetLayout() const
    {
        return layout_;
    }
    void SetLayout(const LayoutType &layout)
    {
        layout_ = layout;
    }

  private:
    LayoutType layout_;
};

template <class T, TPosition pos, class LayoutType> constexpr auto MakeTensorTrait(const LayoutType &layout)
{
    return TensorTrait<T, pos, LayoutType>(layout);
}

template <class T> struct is_tensorTrait : Std::false_type {
};
template <class T, TPosition pos, class LayoutType>
struct is_tensorTrait<TensorTrait<T, pos, LayoutType>> : Std::true_type {
};
template <class T> constexpr bool is_tensorTrait_v = is_tensorTrait<T>::value;

} // namespace AscendC
