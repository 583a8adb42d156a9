// The macros that define a tiling struct. Its bytes are what the kernel gets: each field at a multiple of its size,
// and each struct at a multiple of 8.
#pragma once

#include "securec.h"

namespace aicsim
{

template <class Fields> class TilingDef
{
  public:
    size_t GetDataSize() const
    {
        return sizeof(Fields);
    }

    void SaveToBuffer(void *buffer, size_t capacity) const
    {
        const auto &fields = static_cast<const Fields &>(*this);
        note_tiling_write(buffer, capacity, fields);
        if (sizeof fields <= capacity) {
            memcpy(buffer, &fields, sizeof fields);
        }
    }
};

inline std::vector<aicsim_tiling_layout> &registered_layouts()
{
    static std::vector<aicsim_tiling_layout> layouts;
    return layouts;
}

template <class Fields> bool register_layout(const char *name)
{
    registered_layouts().push_back(layout_of(Fields()));
    registered_layouts().back().registered_as = name;
    return true;
}

} // namespace aicsim

// NOLINTBEGIN(bugprone-macro-parentheses): types and names cannot stand in parentheses
// The constructor clears the padding too, so that equal tilings have equal bytes.
#define BEGIN_TILING_DATA_DEF(name)                                                                                    \
    class alignas(8) name : public ::aicsim::TilingDef<name>                                                           \
    {                                                                                                                  \
      public:                                                                                                          \
        name()                                                                                                         \
        {                                                                                                              \
            memset(static_cast<void *>(this), 0, sizeof *this);                                                        \
        }

#define TILING_DATA_FIELD_DEF(type, field)                                                                             \
    type field##_;                                                                                                     \
    void set_##field(type value)                                                                                       \
    {                                                                                                                  \
        field##_ = value;                                                                                              \
    }                                                                                                                  \
    type get_##field() const                                                                                           \
    {                                                                                                                  \
        return field##_;                                                                                               \
    }

#define TILING_DATA_FIELD_DEF_ARR(type, length, field)                                                                 \
    type field##_[length];                                                                                             \
    void set_##field(const type *values)                                                                               \
    {                                                                                                                  \
        memcpy(field##_, values, sizeof field##_);                                                                     \
    }                                                                                                                  \
    type *get_##field()                                                                                                \
    {                                                                                                                  \
        return field##_;                                                                                               \
    }                                                                                                                  \
    const type *get_##field() const                                                                                    \
    {                                                                                                                  \
        return field##_;                                                                                               \
    }

#define TILING_DATA_FIELD_DEF_STRUCT(type, field) type field;

#define END_TILING_DATA_DEF                                                                                            \
    }                                                                                                                  \
    ;

#define REGISTER_TILING_DATA_CLASS(op_type, name)                                                                      \
    inline const bool aicsim_registered_##op_type##_##name = ::aicsim::register_layout<name>(#op_type);
// NOLINTEND(bugprone-macro-parentheses)

namespace optiling
{
}
