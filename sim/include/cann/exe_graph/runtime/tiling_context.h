// The context of a tiling function: what it sees, and what it decides.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/tiling_data.h"
#include "platform/platform_infos_def.h"

namespace gert
{

class TilingContext : public ExtendedKernelContext
{
  public:
    // It borrows all that it is given.
    TilingContext(const aicsim_operator_call &call, fe::PlatFormInfos *platform, const void *compileInfo,
                  TilingData *data, ContinuousVector *workspaces)
        : ExtendedKernelContext(call), platform_(platform), compile_info_(compileInfo), data_(data),
          workspaces_(workspaces)
    {
    }

    const StorageShape *GetInputShape(size_t index) const
    {
        return ShapeOf(GetInputTensor(index));
    }
    const StorageShape *GetRequiredInputShape(size_t irIndex) const
    {
        return ShapeOf(GetRequiredInputTensor(irIndex));
    }
    const StorageShape *GetOptionalInputShape(size_t irIndex) const
    {
        return ShapeOf(GetOptionalInputTensor(irIndex));
    }
    const StorageShape *GetDynamicInputShape(size_t irIndex, size_t relativeIndex) const
    {
        return ShapeOf(GetDynamicInputTensor(irIndex, relativeIndex));
    }
    const StorageShape *GetOutputShape(size_t index) const
    {
        return ShapeOf(node_.GetOutputTdInfo(index));
    }

    fe::PlatFormInfos *GetPlatformInfo() const
    {
        return platform_;
    }
    const void *GetCompileInfo() const
    {
        return compile_info_;
    }
    template <class T> const T *GetCompileInfo() const
    {
        return static_cast<const T *>(compile_info_);
    }
    int32_t GetDeterministic() const
    {
        return 0;
    }

    uint32_t GetBlockDim() const
    {
        return blocks_;
    }
    ge::graphStatus SetBlockDim(uint32_t blocks)
    {
        return Set(blocks_, blocks);
    }
    uint32_t GetSimdNumBlocks() const
    {
        return blocks_;
    }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks)
    {
        return Set(blocks_, blocks);
    }
    uint64_t GetTilingKey() const
    {
        return key_;
    }
    ge::graphStatus SetTilingKey(uint64_t key)
    {
        return Set(key_, key);
    }
    bool NeedAtomic() const
    {
        return needs_atomic_;
    }
    ge::graphStatus SetNeedAtomic(bool atomic)
    {
        return Set(needs_atomic_, atomic);
    }

    // These concern other tasks on the card, the AI CPU, or arch 3510. A test can read them back.
    uint32_t GetScheduleMode() const
    {
        return schedule_mode_;
    }
    ge::graphStatus SetScheduleMode(uint32_t mode)
    {
        return Set(schedule_mode_, mode);
    }
    uint32_t GetAicpuBlockDim() const
    {
        return aicpu_blocks_;
    }
    ge::graphStatus SetAicpuBlockDim(uint32_t blocks)
    {
        return Set(aicpu_blocks_, blocks);
    }
    uint32_t GetLocalMemorySize() const
    {
        return local_memory_bytes_;
    }
    ge::graphStatus SetLocalMemorySize(uint32_t size)
    {
        return Set(local_memory_bytes_, size);
    }
    int32_t GetTilingCond() const
    {
        return condition_;
    }
    ge::graphStatus SetTilingCond(int32_t condition)
    {
        return Set(condition_, condition);
    }

    TilingData *GetRawTilingData()
    {
        return data_;
    }

    // Null if the buffer is too small.
    template <class T> T *GetTilingData()
    {
        if (data_->GetCapacity() < sizeof(T)) {
            aicsim::tiling_writes.refused_bytes = sizeof(T);
            return nullptr;
        }
        data_->SetDataSize(sizeof(T));
        T *data = static_cast<T *>(data_->GetData());
        if constexpr (std::is_class_v<T>) {
            aicsim::note_tiling_write(data, sizeof(T), *data);
        }
        return data;
    }

    size_t GetWorkspaceNum() const
    {
        return workspaces_->GetSize();
    }

    // Null if the list cannot hold that many.
    size_t *GetWorkspaceSizes(size_t count)
    {
        return workspaces_->SetSize(count) == ge::GRAPH_SUCCESS ? static_cast<size_t *>(workspaces_->MutableData())
                                                                : nullptr;
    }

  private:
    static const StorageShape *ShapeOf(const Tensor *tensor)
    {
        return tensor ? &tensor->GetShape() : nullptr;
    }

    template <class T> static ge::graphStatus Set(T &member, T value)
    {
        member = value;
        return ge::GRAPH_SUCCESS;
    }

    fe::PlatFormInfos *platform_;
    const void *compile_info_;
    TilingData *data_;
    ContinuousVector *workspaces_;
    uint64_t key_ = 0;
    uint32_t blocks_ = 0, aicpu_blocks_ = 0, schedule_mode_ = 0, local_memory_bytes_ = 0;
    int32_t condition_ = 0;
    bool needs_atomic_ = false;
};

} // namespace gert

namespace aicsim
{
enum { MOST_WORKSPACES = 16, DEFAULT_TILING_BYTES = 1 << 20 };
}
