// What the contexts of inference and tiling share: the operator's name, operands and attributes.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"

namespace gert
{

class AnchorInstanceInfo
{
  public:
    AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count)
    {
    }

    size_t GetInstanceStart() const
    {
        return start_;
    }
    size_t GetInstanceNum() const
    {
        return count_;
    }

  private:
    size_t start_, count_;
};

// An "IR" index counts the operands of the OpDef. A plain index counts the tensors that are there, so an absent
// optional input has none, and a dynamic one has several.
class ComputeNodeInfo
{
  public:
    explicit ComputeNodeInfo(const aicsim_operator_call &call) : context_(call.context), attributes_(call.context)
    {
        for (size_t i = 0; i < aicsim_input_count(context_); i++) {
            inputs_.emplace_back(call.inputs[i], context_,
                                 call.has_host_values[i] ? aicsim_input(context_, i) : nullptr);
        }
        for (size_t i = 0; i < call.output_count; i++) {
            outputs_.emplace_back(call.outputs[i]);
        }
        for (size_t i = 0; i < call.defined_input_count; i++) {
            AddInstances(input_instances_, aicsim_instance_count(context_, i));
        }
        for (size_t i = 0; i < call.defined_output_count; i++) {
            AddInstances(output_instances_, call.output_instance_counts[i]);
        }
    }

    const char *GetNodeName() const
    {
        return aicsim_op_name(context_);
    }
    const char *GetNodeType() const
    {
        return aicsim_op_type(context_);
    }
    const RuntimeAttrs *GetAttrs() const
    {
        return &attributes_;
    }
    size_t GetInputsNum() const
    {
        return inputs_.size();
    }
    size_t GetOutputsNum() const
    {
        return outputs_.size();
    }
    size_t GetIrInputsNum() const
    {
        return input_instances_.size();
    }
    size_t GetIrOutputsNum() const
    {
        return output_instances_.size();
    }
    const AnchorInstanceInfo *GetInputInstanceInfo(size_t irIndex) const
    {
        return At(input_instances_, irIndex);
    }
    const AnchorInstanceInfo *GetOutputInstanceInfo(size_t irIndex) const
    {
        return At(output_instances_, irIndex);
    }
    const Tensor *GetInputTdInfo(size_t index) const
    {
        return At(inputs_, index);
    }
    const Tensor *GetOutputTdInfo(size_t index) const
    {
        return At(outputs_, index);
    }
    Tensor *MutableOutputTdInfo(size_t index)
    {
        return index < outputs_.size() ? &outputs_[index] : nullptr;
    }

  private:
    template <class T> static const T *At(const std::vector<T> &items, size_t index)
    {
        return index < items.size() ? &items[index] : nullptr;
    }

    static void AddInstances(std::vector<AnchorInstanceInfo> &all, size_t count)
    {
        all.emplace_back(all.empty() ? 0 : all.back().GetInstanceStart() + all.back().GetInstanceNum(), count);
    }

    aicsim_context *context_;
    RuntimeAttrs attributes_;
    std::vector<Tensor> inputs_, outputs_;
    std::vector<AnchorInstanceInfo> input_instances_, output_instances_;
};

// Each getter gives null for an operand that is not there.
class ExtendedKernelContext
{
  public:
    explicit ExtendedKernelContext(const aicsim_operator_call &call) : node_(call)
    {
    }

    const ComputeNodeInfo *GetComputeNodeInfo() const
    {
        return &node_;
    }
    const char *GetNodeName() const
    {
        return node_.GetNodeName();
    }
    const char *GetNodeType() const
    {
        return node_.GetNodeType();
    }
    const RuntimeAttrs *GetAttrs() const
    {
        return node_.GetAttrs();
    }
    size_t GetComputeNodeInputNum() const
    {
        return node_.GetInputsNum();
    }
    size_t GetComputeNodeOutputNum() const
    {
        return node_.GetOutputsNum();
    }
    const AnchorInstanceInfo *GetIrInputInstanceInfo(size_t irIndex) const
    {
        return node_.GetInputInstanceInfo(irIndex);
    }
    const AnchorInstanceInfo *GetIrOutputInstanceInfo(size_t irIndex) const
    {
        return node_.GetOutputInstanceInfo(irIndex);
    }

    const Tensor *GetInputTensor(size_t index) const
    {
        return node_.GetInputTdInfo(index);
    }
    const Tensor *GetRequiredInputTensor(size_t irIndex) const
    {
        return GetDynamicInputTensor(irIndex, 0);
    }
    const Tensor *GetOptionalInputTensor(size_t irIndex) const
    {
        return GetDynamicInputTensor(irIndex, 0);
    }

    const Tensor *GetDynamicInputTensor(size_t irIndex, size_t relativeIndex) const
    {
        const AnchorInstanceInfo *instances = GetIrInputInstanceInfo(irIndex);
        if (!instances || relativeIndex >= instances->GetInstanceNum()) {
            return nullptr;
        }
        return GetInputTensor(instances->GetInstanceStart() + relativeIndex);
    }

    const CompileTimeTensorDesc *GetInputDesc(size_t index) const
    {
        return GetInputTensor(index);
    }
    const CompileTimeTensorDesc *GetRequiredInputDesc(size_t irIndex) const
    {
        return GetRequiredInputTensor(irIndex);
    }
    const CompileTimeTensorDesc *GetOptionalInputDesc(size_t irIndex) const
    {
        return GetOptionalInputTensor(irIndex);
    }
    const CompileTimeTensorDesc *GetDynamicInputDesc(size_t irIndex, size_t relativeIndex) const
    {
        return GetDynamicInputTensor(irIndex, relativeIndex);
    }
    const CompileTimeTensorDesc *GetOutputDesc(size_t index) const
    {
        return node_.GetOutputTdInfo(index);
    }

  protected:
    ComputeNodeInfo node_;
};

} // namespace gert
