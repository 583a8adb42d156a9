// What aicsim sees of a project that it runs: the OpDef as the structs of aicsim/operator.h, and calls of its
// functions. op_def_registry.h includes it when aicsim builds the project.
#pragma once

#include "register/template_keys.h"
#include "tiling/platform/platform_ascendc.h"

namespace aicsim
{

class DescribedOperator : public aicsim_operator
{
  public:
    DescribedOperator(const std::string &name, RegisteredOperator &registered, const char *soc)
        : aicsim_operator{}, functions_(gert::OpImplRegistry::GetInstance().CreateOrGetOpImpl(name.c_str()))
    {
        ops::OpDef &definition = *registered.definition;
        for (const auto &[later_soc, config] : registered.later_configs) {
            definition.AICore().AddConfig(later_soc.c_str(), config);
        }
        config_ = definition.ConfigFor(soc);
        type = name.c_str();
        lists_chip = definition.AICore().configs.count(soc) > 0;
        auto interface = config_.extensions.find("opInterface.value");
        entry = interface == config_.extensions.end() ? nullptr : interface->second.c_str();
        most_tiling_bytes = functions_.max_tiling_data_size;

        inputs = DescribeAll(config_.inputs, inputs_, input_count);
        outputs = DescribeAll(config_.outputs, outputs_, output_count);
        attributes = DescribeAll(definition.Attributes(), attributes_, attribute_count);
        for (int32_t input : functions_.inputs_on_host) {
            if (static_cast<size_t>(input) < input_count) {
                inputs_[input].host_reads_values = true;
            }
        }
        layouts = registered_layouts().data();
        layout_count = registered_layouts().size();
        DescribeTemplateKeys(registered_template_keys()[name]);

        infer_shapes = functions_.infer_shape ? Guarded<&DescribedOperator::InferShapes> : nullptr;
        infer_types = functions_.infer_datatype ? Guarded<&DescribedOperator::InferTypes> : nullptr;
        tile = functions_.tiling ? Guarded<&DescribedOperator::Tile, aicsim_operator_tiling *> : nullptr;
    }

  private:
    template <class Definition, class Described>
    static const Described *DescribeAll(const std::deque<Definition> &definitions, std::vector<Described> &described,
                                        size_t &count)
    {
        for (const Definition &definition : definitions) {
            described.push_back(definition.Describe());
        }
        count = described.size();
        return described.data();
    }

    aicsim_template_list DescribeTemplate(const TemplateList &list)
    {
        const auto &parameters = template_parameters_.emplace_back(describe_template(list));
        return {parameters.size(), parameters.data()};
    }

    void DescribeTemplateKeys(const TemplateKeys &keys)
    {
        for (const TemplateList &selection : keys.selections) {
            selections_.push_back(DescribeTemplate(selection));
        }
        template_keys = {DescribeTemplate(keys.declared), selections_.size(), selections_.data()};
    }

    // Neither an exception nor a status passes into C: both become the reason for the failure.
    template <auto function, class... Results>
    static const char *Guarded(const aicsim_operator *described, aicsim_operator_call *call, Results... results)
    {
        auto &self = const_cast<DescribedOperator &>(static_cast<const DescribedOperator &>(*described));
        project_platform = aicsim_context_platform(call->context);
        last_logged_error[0] = '\0';
        try {
            if ((self.*function)(*call, results...) == ge::GRAPH_SUCCESS) {
                return nullptr;
            }
            self.failure_ = last_logged_error[0] ? last_logged_error : "it did not return GRAPH_SUCCESS";
        } catch (const std::exception &exception) {
            self.failure_ = std::string("it threw an exception: ") + exception.what();
        } catch (...) {
            self.failure_ = "it threw an exception";
        }
        return self.failure_.c_str();
    }

    ge::graphStatus InferShapes(aicsim_operator_call &call)
    {
        gert::InferShapeContext context(call);
        ge::graphStatus status = functions_.infer_shape(&context);
        for (size_t i = 0; i < call.output_count; i++) {
            call.outputs[i].shape = from_gert(*context.GetOutputShape(i));
        }
        return status;
    }

    ge::graphStatus InferTypes(aicsim_operator_call &call)
    {
        gert::InferDataTypeContext context(call);
        ge::graphStatus status = functions_.infer_datatype(&context);
        for (size_t i = 0; i < call.output_count; i++) {
            call.outputs[i].type = context.GetOutputDataType(i);
        }
        return status;
    }

    ge::graphStatus Parse(fe::PlatFormInfos &platform)
    {
        if (!functions_.tiling_parse) {
            return ge::GRAPH_SUCCESS;
        }
        compile_info_.reset(functions_.compile_info_creator(), functions_.compile_info_deleter);
        char json[] = "{}";
        gert::TilingParseContext context({json, &platform, const_cast<char *>(type)}, {compile_info_.get()});
        return functions_.tiling_parse(&context);
    }

    ge::graphStatus Tile(aicsim_operator_call &call, aicsim_operator_tiling *tiling)
    {
        fe::PlatFormInfos platform(aicsim_platform_copy(project_platform));
        if (ge::graphStatus status = Parse(platform); status != ge::GRAPH_SUCCESS) {
            return status;
        }
        size_t capacity_bytes = call.tiling_capacity_bytes ? call.tiling_capacity_bytes : DEFAULT_TILING_BYTES;
        tiling_data_ = gert::TilingData::CreateCap(capacity_bytes);
        workspaces_ = gert::ContinuousVector::Create<size_t>(MOST_WORKSPACES);
        auto *data = reinterpret_cast<gert::TilingData *>(tiling_data_.get());
        auto *workspaces = reinterpret_cast<gert::TypedContinuousVector<size_t> *>(workspaces_.get());
        tiling_writes = {data->GetData()};

        gert::TilingContext context(call, &platform, compile_info_.get(), data, workspaces);
        ge::graphStatus status = functions_.tiling(&context);
        tiling->blocks = context.GetBlockDim();
        tiling->key = context.GetTilingKey();
        tiling->data = data->GetData();
        tiling->size_bytes = std::min(data->GetDataSize(), capacity_bytes);
        tiling->refused_bytes =
            data->GetDataSize() > capacity_bytes ? data->GetDataSize() : tiling_writes.refused_bytes;
        tiling->layout = tiling_writes.layout;
        tiling->workspace_count = workspaces->GetSize();
        tiling->workspace_bytes = workspaces->GetData();
        tiling->needs_first_values = context.NeedAtomic();
        return status;
    }

    const gert::OpImplFunctions &functions_;
    ops::OpAICoreConfig config_;
    std::vector<aicsim_operand_definition> inputs_, outputs_;
    std::vector<aicsim_attribute_definition> attributes_;
    std::deque<std::vector<aicsim_template_parameter>> template_parameters_;
    std::vector<aicsim_template_list> selections_;
    std::shared_ptr<void> compile_info_;
    std::unique_ptr<uint8_t[]> tiling_data_, workspaces_;
    std::string failure_;
};

} // namespace aicsim

extern "C" __attribute__((used, visibility("default"))) inline const aicsim_operator *
aicsim_describe_operator(const char *type, const char *soc)
{
    static std::unique_ptr<aicsim::DescribedOperator> described;
    auto found = aicsim::registered_operators().find(type);
    if (found == aicsim::registered_operators().end() || !found->second.definition) {
        return nullptr;
    }
    described = std::make_unique<aicsim::DescribedOperator>(found->first, found->second, soc);
    return described.get();
}
