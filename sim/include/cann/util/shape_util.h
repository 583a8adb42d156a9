// Shape helpers of the vendor's operator repositories.
#pragma once

#include "exe_graph/runtime/shape.h"

namespace Ops::Base
{

inline bool IsUnknownRank(const gert::Shape &shape)
{
    return shape == gert::Shape{ge::UNKNOWN_DIM_NUM};
}
inline void SetUnknownRank(gert::Shape &shape)
{
    shape = {ge::UNKNOWN_DIM_NUM};
}

inline bool IsUnknownShape(const gert::Shape &shape)
{
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}

inline void SetUnknownShape(int64_t rank, gert::Shape &shape)
{
    shape.SetDimNum(rank);
    std::fill_n(&shape[0], shape.GetDimNum(), ge::UNKNOWN_DIM);
}

inline std::string ToString(ge::DataType type)
{
    return ge::TypeUtils::DataTypeToSerialString(type);
}
inline std::string ToString(ge::Format format)
{
    return ge::TypeUtils::FormatToSerialString(format);
}

inline std::string ToString(const gert::Shape &shape)
{
    std::string text = "[";
    for (size_t i = 0; i < shape.GetDimNum(); i++) {
        text += (i ? ", " : "") + std::to_string(shape[i]);
    }
    return text + "]";
}

} // namespace Ops::Base
