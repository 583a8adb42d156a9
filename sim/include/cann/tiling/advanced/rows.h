// What the host functions of the calls on rows share. Each fills the plain form of its tiling, and then hands that
// over in the form that its caller has.
#pragma once

#include "ascendc/advanced/sizes/rows.h"
#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling
{
#define AICSIM_TILING_BEGIN BEGIN_TILING_DATA_DEF
#define AICSIM_FIELD TILING_DATA_FIELD_DEF
#define AICSIM_TILING_END(name) END_TILING_DATA_DEF
#include "kernel_tiling/row_tilings.def"
} // namespace optiling

namespace AscendC::aicsim_sizes
{

template <class Plain, class Tiling> void hand_over(const Plain &plain, Tiling &tiling)
{
    static_assert(sizeof plain == sizeof tiling, "this function fills another kind of tiling");
    memcpy(static_cast<void *>(&tiling), &plain, sizeof plain);
}

inline void hand_over(const size_range &range, uint32_t &most_bytes, uint32_t &least_bytes)
{
    most_bytes = range.most_bytes;
    least_bytes = range.least_bytes;
}

inline uint32_t dimension(const ge::Shape &shape, size_t axis)
{
    return static_cast<uint32_t>(shape.GetDim(axis));
}

inline uint32_t last_dimension(const ge::Shape &shape)
{
    return dimension(shape, shape.GetDimNum() - 1);
}

// The product of all dimensions but the last.
inline uint32_t leading_dimensions(const ge::Shape &shape)
{
    return last_dimension(shape) ? static_cast<uint32_t>(shape.GetShapeSize()) / last_dimension(shape) : 0;
}

// The first two dimensions of [B, S, H] as one.
inline uint32_t rows_of(const ge::Shape &shape)
{
    return dimension(shape, 0) * dimension(shape, 1);
}

} // namespace AscendC::aicsim_sizes
