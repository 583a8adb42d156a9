// The context of plain pointers, and the one of a TilingParse function that is made of it.
#pragma once

#include "aicsim/context_builder.h"
#include "graph/types.h"
#include "platform/platform_infos_def.h"

namespace gert
{

class KernelContext
{
  public:
    KernelContext(const std::vector<void *> &inputs, const std::vector<void *> &outputs)
        : context_(aicsim_kernel_context_create(inputs.data(), inputs.size(), outputs.data(), outputs.size()),
                   aicsim_kernel_context_destroy)
    {
    }

    size_t GetInputNum() const
    {
        return aicsim_kernel_input_count(context_.get());
    }
    size_t GetOutputNum() const
    {
        return aicsim_kernel_output_count(context_.get());
    }
    template <class T> const T *GetInputPointer(size_t index) const
    {
        return GetInputValue<const T *>(index);
    }
    template <class T> T *GetOutputPointer(size_t index)
    {
        return static_cast<T *>(aicsim_kernel_output(context_.get(), index));
    }
    template <class T> T GetInputValue(size_t index) const
    {
        return (T)(uintptr_t)aicsim_kernel_input(context_.get(), index);
    }
    const char *GetInputStrPointer(size_t index) const
    {
        return GetInputValue<const char *>(index);
    }

  private:
    std::shared_ptr<aicsim_kernel_context> context_;
};

// Its inputs are the compiler's JSON, the platform and the operator's type. Its output is the compile info.
class TilingParseContext : public KernelContext
{
  public:
    using KernelContext::KernelContext;

    const char *GetCompiledJson() const
    {
        return GetInputStrPointer(0);
    }
    fe::PlatFormInfos *GetPlatformInfo() const
    {
        return GetInputValue<fe::PlatFormInfos *>(1);
    }
    const char *GetNodeType() const
    {
        return GetInputStrPointer(2) ? GetInputStrPointer(2) : "";
    }
    const char *GetNodeName() const
    {
        return GetNodeType();
    }
    template <class T> T *GetCompiledInfo()
    {
        return GetOutputPointer<T>(0);
    }
};

} // namespace gert
