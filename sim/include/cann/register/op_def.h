// An operator's prototype: its operands, attributes, functions and chips.
#pragma once

#include "register/op_impl_registry.h"
#include "register/op_param_def.h"

namespace ops
{

enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

// What differs on one chip.
class OpAICoreConfig
{
  public:
    OpAICoreConfig() = default;
    explicit OpAICoreConfig(const char *)
    {
    }

    OpParamDef &Input(const char *name)
    {
        return aicsim::find_or_add(inputs, name);
    }
    OpParamDef &Output(const char *name)
    {
        return aicsim::find_or_add(outputs, name);
    }

    OpAICoreConfig &ExtendCfgInfo(const char *key, const char *value)
    {
        extensions[key] = value;
        return *this;
    }

    // These tell the graph engine how it may compile and convert. A launch is the same without them.
    OpAICoreConfig &DynamicCompileStaticFlag(bool)
    {
        return *this;
    }
    OpAICoreConfig &DynamicFormatFlag(bool)
    {
        return *this;
    }
    OpAICoreConfig &DynamicRankSupportFlag(bool)
    {
        return *this;
    }
    OpAICoreConfig &DynamicShapeSupportFlag(bool)
    {
        return *this;
    }
    OpAICoreConfig &NeedCheckSupportFlag(bool)
    {
        return *this;
    }
    OpAICoreConfig &PrecisionReduceFlag(bool)
    {
        return *this;
    }

    std::deque<OpParamDef> inputs, outputs;
    std::map<std::string, std::string> extensions;
};

class OpAICoreDef
{
  public:
    explicit OpAICoreDef(const char *type) : functions_(type)
    {
    }

    OpAICoreDef &SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function)
    {
        functions_.Tiling(function);
        return *this;
    }

    OpAICoreDef &AddConfig(const char *soc, const OpAICoreConfig &config = {})
    {
        configs[soc] = config;
        return *this;
    }

    // aicsim launches whatever it is asked to.
    OpAICoreDef &LaunchWithZeroEleOutputTensors(bool)
    {
        return *this;
    }

    std::map<std::string, OpAICoreConfig> configs; // by chip family: "ascend910b"

  private:
    gert::OpImplRegisterV2 functions_;
};

class OpDef
{
  public:
    explicit OpDef(const char *type) : functions_(type), core_(type)
    {
    }
    virtual ~OpDef() = default;

    OpParamDef &Input(const char *name)
    {
        return common_.Input(name);
    }
    OpParamDef &Output(const char *name)
    {
        return common_.Output(name);
    }
    OpAttrDef &Attr(const char *name)
    {
        return aicsim::find_or_add(attributes_, name);
    }
    OpAICoreDef &AICore()
    {
        return core_;
    }

    OpDef &SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function)
    {
        functions_.InferShape(function);
        return *this;
    }

    OpDef &SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function)
    {
        functions_.InferShapeRange(function);
        return *this;
    }

    OpDef &SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function)
    {
        functions_.InferDataType(function);
        return *this;
    }

    // These concern the aclnn interface and the documents.
    OpDef &FormatMatchMode(FormatCheckOption)
    {
        return *this;
    }
    OpDef &EnableFallBack()
    {
        return *this;
    }
    OpDef &Comment(CommentSection, const char *)
    {
        return *this;
    }

    const std::deque<OpAttrDef> &Attributes() const
    {
        return attributes_;
    }

    // The operands, with those that the chip family's own config replaces.
    OpAICoreConfig ConfigFor(const std::string &soc) const
    {
        OpAICoreConfig merged = common_;
        auto found = core_.configs.find(soc);
        if (found != core_.configs.end()) {
            for (const OpParamDef &input : found->second.inputs) {
                merged.Input(input.Name().c_str()) = input;
            }
            for (const OpParamDef &output : found->second.outputs) {
                merged.Output(output.Name().c_str()) = output;
            }
            merged.extensions = found->second.extensions;
        }
        return merged;
    }

  private:
    gert::OpImplRegisterV2 functions_;
    OpAICoreDef core_;
    OpAICoreConfig common_;
    std::deque<OpAttrDef> attributes_;
};

} // namespace ops
