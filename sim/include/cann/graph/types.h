// The statuses, element types and formats of the vendor's host interface.
#pragma once

#include "aicsim/cann_codes.h"
#include "aicsim/operator.h"
#include "graph/kernel_macros_off.h"

// The vendor's headers bring these along, and projects rely on that.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace ge
{

using char_t = char;
using float32_t = float;
using float64_t = double;
using graphStatus = uint32_t;
using Status = uint32_t;

constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649;
constexpr Status SUCCESS = 0, FAILED = 0xFFFFFFFF;

constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM}, UNKNOWN_RANK{UNKNOWN_DIM_NUM};

#define AICSIM_TYPE_ENUMERATOR(name, number, bits) DT_##name = (number),
#define AICSIM_FORMAT_ENUMERATOR(name, number) FORMAT_##name = (number),
enum DataType : int32_t { AICSIM_CANN_TYPES(AICSIM_TYPE_ENUMERATOR) };
enum Format : int32_t { AICSIM_CANN_FORMATS(AICSIM_FORMAT_ENUMERATOR) FORMAT_MAX = 0xff };
#undef AICSIM_TYPE_ENUMERATOR
#undef AICSIM_FORMAT_ENUMERATOR

constexpr int32_t kDataTypeSizeBitOffset = 1000;

// Bytes. For a type narrower than a byte it is kDataTypeSizeBitOffset plus the bits, and -1 for one of no fixed size.
inline int GetSizeByDataType(DataType type)
{
    int bits = aicsim_cann_type_bits(type);
    if (bits == 0) {
        return -1;
    }
    return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

inline int64_t GetSizeInBytes(int64_t elementCount, DataType type)
{
    int bits = aicsim_cann_type_bits(type);
    return elementCount < 0 || bits == 0 ? -1 : (elementCount * bits + 7) / 8;
}

// The upper bytes of a format hold its sub-format.
inline int32_t GetPrimaryFormat(int32_t format)
{
    return format & 0xff;
}

inline int32_t GetSubFormat(int32_t format)
{
    return (format >> 8) & 0xffff;
}

class AscendString
{
  public:
    AscendString(const char *text = "") : text_(text ? text : "")
    {
    }
    const char *GetString() const
    {
        return text_.c_str();
    }
    size_t GetLength() const
    {
        return text_.size();
    }
    bool operator==(const AscendString &other) const
    {
        return text_ == other.text_;
    }
    bool operator!=(const AscendString &other) const
    {
        return text_ != other.text_;
    }
    bool operator<(const AscendString &other) const
    {
        return text_ < other.text_;
    }

  private:
    std::string text_;
};

class TypeUtils
{
  public:
    static std::string DataTypeToSerialString(DataType type)
    {
        return aicsim_cann_type_name(type);
    }
    static AscendString DataTypeToAscendString(DataType type)
    {
        return aicsim_cann_type_name(type);
    }
    static std::string FormatToSerialString(Format format)
    {
        return FormatToAscendString(format).GetString();
    }
    static AscendString FormatToAscendString(Format format)
    {
        return aicsim_cann_format_name(GetPrimaryFormat(format));
    }

    // Whole bytes, rounded up.
    static bool GetDataTypeLength(DataType type, uint32_t &length)
    {
        length = (aicsim_cann_type_bits(type) + 7) / 8;
        return length > 0;
    }
};

} // namespace ge
