// Lists the fields of a tiling struct, for the report and for --set tiling.FIELD. Only clang can do it, and aicsim
// builds projects with clang. A unit test that another compiler builds has no use for the list.
#pragma once

#include "graph/types.h"

#include <deque>
#include <type_traits>

namespace aicsim
{

// The base of what BEGIN_TILING_DATA_DEF defines, whose members are named `FIELD_`.
template <class Fields> class TilingDef;

template <class T> constexpr aicsim_dtype storage_type()
{
    if constexpr (std::is_enum_v<T>) {
        return storage_type<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, float>) {
        return AICSIM_FP32;
    } else {
        constexpr aicsim_dtype signed_types[] = {AICSIM_INT8, AICSIM_INT16, AICSIM_INT32, AICSIM_INT64};
        constexpr aicsim_dtype unsigned_types[] = {AICSIM_UINT8, AICSIM_UINT16, AICSIM_UINT32, AICSIM_UINT64};
        return (std::is_signed_v<T> ? signed_types : unsigned_types)[__builtin_ctz(sizeof(T))];
    }
}

// Takes the calls that __builtin_dump_struct would make to printf.
class FieldLister
{
  public:
    template <class T>
    FieldLister(const T &object, bool hides_underscores)
        : start_(reinterpret_cast<const char *>(&object)), hides_underscores_(hides_underscores)
    {
        List(object);
        layout_ = {name_.c_str(), nullptr, sizeof(T), fields_.size(), fields_.data()};
    }

    const aicsim_tiling_layout &layout() const
    {
        return layout_;
    }

    // Braces, base classes and bit-fields.
    template <class... Arguments> void operator()(const char *, const Arguments &...)
    {
    }

    template <size_t N> void operator()(const char *format, const char (&type)[N])
    {
        if (name_.empty() && strcmp(format, "%s") == 0) {
            name_ = type;
        }
    }

    // A member that is a struct. Its members follow, indented further.
    template <size_t I, size_t T, size_t N>
    void operator()(const char *, const char (&indent)[I], const char (&type)[T], const char (&name)[N])
    {
        const char *path = PathOf(indent, name);
        fields_.push_back({path, type, 0, AICSIM_UINT8, 0});
        open_structs_.push_back({outer_indent_length_ + strlen(indent), path});
    }

    // An array, or a struct with a constructor, comes as its address.
    template <size_t I, size_t T, size_t N, class Value>
    void operator()(const char *, const char (&indent)[I], const char (&type)[T], const char (&name)[N],
                    const Value &value)
    {
        using Member = std::remove_pointer_t<Value>;
        if constexpr (!std::is_pointer_v<Value>) {
            AddNumbers<Value>(indent, name, &value, 0);
        } else if constexpr (std::is_array_v<Member>) {
            using Element = std::remove_cv_t<std::remove_all_extents_t<Member>>;
            AddNumbers<Element>(indent, name, value, sizeof(Member) / sizeof(Element));
        } else if constexpr (std::is_class_v<Member>) {
            (*this)("", indent, type, name);
            outer_indent_length_ += strlen(indent);
            List(*value);
            outer_indent_length_ -= strlen(indent);
        }
    }

  private:
    struct OpenStruct {
        size_t indent_length;
        const char *path;
    };

    template <class T> void List([[maybe_unused]] const T &object)
    {
#if __has_builtin(__builtin_dump_struct)
        __builtin_dump_struct(&object, *this);
#endif
    }

    template <class T> void AddNumbers(const char *indent, const char *name, const void *address, size_t array_length)
    {
        if constexpr (std::is_integral_v<T> || std::is_enum_v<T> || std::is_same_v<T, float>) {
            size_t offset_bytes = static_cast<const char *>(address) - start_;
            fields_.push_back({PathOf(indent, name), nullptr, offset_bytes, storage_type<T>(), array_length});
        }
    }

    const char *PathOf(const char *indent, std::string name)
    {
        while (!open_structs_.empty() && open_structs_.back().indent_length >= outer_indent_length_ + strlen(indent)) {
            open_structs_.pop_back();
        }
        if (hides_underscores_ && name.back() == '_') {
            name.pop_back();
        }
        return paths_.emplace_back(open_structs_.empty() ? name : open_structs_.back().path + ("." + name)).c_str();
    }

    const char *start_;
    bool hides_underscores_;
    size_t outer_indent_length_ = 0; // of the member that is being listed by a call of its own
    std::string name_;
    std::deque<std::string> paths_;
    std::vector<OpenStruct> open_structs_;
    std::vector<aicsim_tiling_field> fields_;
    aicsim_tiling_layout layout_{};
};

template <class T> const aicsim_tiling_layout &layout_of(const T &object)
{
    static const FieldLister lister(object, std::is_base_of_v<TilingDef<T>, T>);
    return lister.layout();
}

// The tiling buffer of the running tiling function, and what it has put there.
struct TilingWrites {
    const void *buffer = nullptr;
    const aicsim_tiling_layout *layout = nullptr;
    size_t refused_bytes = 0; // the size of data that did not fit
};

inline thread_local TilingWrites tiling_writes;

template <class T> void note_tiling_write(const void *target, size_t capacity_bytes, const T &object)
{
    if (target == tiling_writes.buffer) {
        tiling_writes.layout = &layout_of(object);
        tiling_writes.refused_bytes = sizeof(T) > capacity_bytes ? sizeof(T) : 0;
    }
}

} // namespace aicsim
