// The buffer that a tiling function writes for its kernel.
#pragma once

#include "exe_graph/runtime/tiling_layout.h"

namespace gert
{

// The bytes follow it in one allocation, which callers cast to this type.
class alignas(16) TilingData
{
  public:
    static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity)
    {
        auto bytes = std::make_unique<uint8_t[]>(sizeof(TilingData) + capacity);
        new (bytes.get()) TilingData(capacity);
        return bytes;
    }

    size_t GetCapacity() const
    {
        return capacity_bytes_;
    }
    size_t GetDataSize() const
    {
        return size_bytes_;
    }
    void SetDataSize(size_t size)
    {
        size_bytes_ = size;
    }
    void *GetData()
    {
        return this + 1;
    }
    const void *GetData() const
    {
        return this + 1;
    }

    // Null if that many more bytes do not fit.
    void *Expand(size_t size)
    {
        if (size_bytes_ + size > capacity_bytes_) {
            aicsim::tiling_writes.refused_bytes = size_bytes_ + size;
            return nullptr;
        }
        size_bytes_ += size;
        return static_cast<char *>(GetData()) + size_bytes_ - size;
    }

    template <class T> ge::graphStatus Append(const T *data, size_t count)
    {
        void *end = Expand(count * sizeof(T));
        if (!end) {
            return ge::GRAPH_FAILED;
        }
        memcpy(end, data, count * sizeof(T));
        return ge::GRAPH_SUCCESS;
    }

    template <class T> ge::graphStatus Append(const T &data)
    {
        if constexpr (std::is_class_v<T>) {
            aicsim::note_tiling_write(static_cast<char *>(GetData()) + size_bytes_, capacity_bytes_, data);
        }
        return Append(&data, 1);
    }

  private:
    explicit TilingData(size_t capacity_bytes) : capacity_bytes_(capacity_bytes)
    {
    }

    size_t capacity_bytes_, size_bytes_ = 0;
};

} // namespace gert
