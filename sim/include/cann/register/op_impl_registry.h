// An operator's functions by its type, as IMPL_OP and the OpDef register them.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/kernel_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/tensor.h"
#include "securec.h"

namespace gert
{

enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

struct OpImplFunctions {
    ge::graphStatus (*infer_shape)(InferShapeContext *) = nullptr;
    ge::graphStatus (*infer_shape_range)(InferShapeRangeContext *) = nullptr;
    ge::graphStatus (*infer_datatype)(InferDataTypeContext *) = nullptr;
    ge::graphStatus (*tiling)(TilingContext *) = nullptr;
    ge::graphStatus (*tiling_parse)(KernelContext *) = nullptr;
    void *(*compile_info_creator)() = nullptr;
    void (*compile_info_deleter)(void *) = nullptr;
    size_t max_tiling_data_size = 0;
    std::vector<int32_t> inputs_on_host;
};

class OpImplRegistry
{
  public:
    static OpImplRegistry &GetInstance()
    {
        static OpImplRegistry instance;
        return instance;
    }

    OpImplFunctions &CreateOrGetOpImpl(const char *opType)
    {
        return functions_[opType];
    }

    const OpImplFunctions *GetOpImpl(const char *opType) const
    {
        auto found = functions_.find(opType);
        return found == functions_.end() ? nullptr : &found->second;
    }

  private:
    std::map<std::string, OpImplFunctions> functions_;
};

class OpImplRegisterV2
{
  public:
    using InferShapeKernelFunc = decltype(OpImplFunctions::infer_shape);
    using InferShapeRangeKernelFunc = decltype(OpImplFunctions::infer_shape_range);
    using InferDataTypeKernelFunc = decltype(OpImplFunctions::infer_datatype);
    using TilingKernelFunc = decltype(OpImplFunctions::tiling);
    using KernelFunc = decltype(OpImplFunctions::tiling_parse);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext *);

    explicit OpImplRegisterV2(const char *opType) : functions_(&OpImplRegistry::GetInstance().CreateOrGetOpImpl(opType))
    {
    }

    OpImplRegisterV2 &InferShape(InferShapeKernelFunc function)
    {
        return Set(functions_->infer_shape, function);
    }
    OpImplRegisterV2 &InferShapeRange(InferShapeRangeKernelFunc function)
    {
        return Set(functions_->infer_shape_range, function);
    }
    OpImplRegisterV2 &InferDataType(InferDataTypeKernelFunc function)
    {
        return Set(functions_->infer_datatype, function);
    }

    OpImplRegisterV2 &Tiling(TilingKernelFunc function, size_t maxTilingDataSize = 0)
    {
        functions_->max_tiling_data_size = maxTilingDataSize;
        return Set(functions_->tiling, function);
    }

    template <class CompileInfo> OpImplRegisterV2 &TilingParse(KernelFunc function)
    {
        functions_->compile_info_creator = []() -> void * { return new CompileInfo(); };
        functions_->compile_info_deleter = [](void *info) { delete static_cast<CompileInfo *>(info); };
        return Set(functions_->tiling_parse, function);
    }

    // Every KernelContext that a parse function gets is a TilingParseContext, at the same address.
    template <class CompileInfo> OpImplRegisterV2 &TilingParse(TilingParseFunc function)
    {
        return TilingParse<CompileInfo>(reinterpret_cast<KernelFunc>(function));
    }

    OpImplRegisterV2 &InputsDataDependency(std::initializer_list<int32_t> inputs)
    {
        functions_->inputs_on_host.insert(functions_->inputs_on_host.end(), inputs);
        return *this;
    }

    // The function computes the same tiling wherever it is placed.
    OpImplRegisterV2 &TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                                 std::initializer_list<TilingPlacement> = {})
    {
        return InputsDataDependency(inputs);
    }

  private:
    template <class T> OpImplRegisterV2 &Set(T &member, T value)
    {
        member = value;
        return *this;
    }

    OpImplFunctions *functions_;
};

} // namespace gert

// How OpTilingRegistry reaches the functions of a library that it has loaded.
extern "C" __attribute__((used, visibility("default"))) inline const gert::OpImplFunctions *
aicsim_operator_functions(const char *type)
{
    return gert::OpImplRegistry::GetInstance().GetOpImpl(type);
}

#define AICSIM_NUMBERED(name, number) AICSIM_NUMBERED_EXPANDED(name, number)
#define AICSIM_NUMBERED_EXPANDED(name, number) name##number

#define IMPL_OP(type)                                                                                                  \
    [[maybe_unused]] static gert::OpImplRegisterV2 AICSIM_NUMBERED(aicsim_implementation_, __COUNTER__) =              \
        gert::OpImplRegisterV2(#type)
#define IMPL_OP_OPTILING IMPL_OP
#define IMPL_OP_INFERSHAPE IMPL_OP
#define DEVICE_IMPL_OP_OPTILING IMPL_OP
