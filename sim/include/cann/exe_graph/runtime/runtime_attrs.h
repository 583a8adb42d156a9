// An operator's attributes by position. As on a card they are untyped bytes, which the caller names a type for.
#pragma once

#include "exe_graph/runtime/continuous_vector.h"

namespace gert
{

class RuntimeAttrs
{
  public:
    explicit RuntimeAttrs(const aicsim_context *context)
    {
        for (size_t i = 0; i < aicsim_attr_count(context); i++) {
            attributes_.push_back(Store(*aicsim_attr(context, i)));
        }
    }

    size_t GetAttrNum() const
    {
        return attributes_.size();
    }

    template <class T> const T *GetAttrPointer(size_t index) const
    {
        return index < attributes_.size() ? static_cast<const T *>(attributes_[index]) : nullptr;
    }

    const int64_t *GetInt(size_t index) const
    {
        return GetAttrPointer<int64_t>(index);
    }
    const float *GetFloat(size_t index) const
    {
        return GetAttrPointer<float>(index);
    }
    const bool *GetBool(size_t index) const
    {
        return GetAttrPointer<bool>(index);
    }
    const char *GetStr(size_t index) const
    {
        return GetAttrPointer<char>(index);
    }
    const TypedContinuousVector<int64_t> *GetListInt(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float> *GetListFloat(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector *GetListListInt(size_t index) const
    {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }
    const ContinuousVectorVector *GetListListFloat(size_t index) const
    {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }

  private:
    const void *Store(const aicsim_value &value)
    {
        if (value.kind == AICSIM_VALUE_NULL) {
            return nullptr;
        }
        std::string bytes;
        if (value.kind != AICSIM_VALUE_LIST) {
            AppendElement(bytes, value);
            // Callers read a bool as an int64_t too.
            auto stored = std::make_unique<uint8_t[]>(bytes.size() + sizeof(int64_t));
            memcpy(stored.get(), bytes.data(), bytes.size());
            return storage_.emplace_back(std::move(stored)).get();
        }
        for (size_t i = 0; i < value.count; i++) {
            AppendElement(bytes, value.items[i]);
        }
        uint8_t *stored = storage_.emplace_back(ContinuousVector::Create<char>(bytes.size())).get();
        auto *list = reinterpret_cast<ContinuousVector *>(stored);
        list->SetSize(value.count);
        memcpy(list->MutableData(), bytes.data(), bytes.size());
        return list;
    }

    template <class T> static void AppendBytes(std::string &bytes, T value)
    {
        bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    }

    void AppendElement(std::string &bytes, const aicsim_value &value)
    {
        switch (value.kind) {
        case AICSIM_VALUE_BOOL:
            return AppendBytes(bytes, value.boolean);
        case AICSIM_VALUE_INT:
            return AppendBytes(bytes, value.integer);
        case AICSIM_VALUE_FLOAT:
            return AppendBytes(bytes, static_cast<float>(value.number));
        case AICSIM_VALUE_STRING:
            bytes.append(value.string, strlen(value.string) + 1);
            return;
        default:
            return AppendBytes(bytes, Store(value));
        }
    }

    std::vector<const void *> attributes_;
    std::vector<std::unique_ptr<uint8_t[]>> storage_;
};

} // namespace gert
