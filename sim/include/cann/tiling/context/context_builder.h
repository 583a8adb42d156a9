// Contexts for the unit tests of tiling functions, over the builder of aicsim/context_builder.h.
#pragma once

#include "log/log_lines.h"
#include "register/op_impl_registry.h"

#include <dlfcn.h>
#include <functional>

namespace context_ascendc
{

using TilingFunc = uint32_t (*)(gert::TilingContext *);

class OpTilingRegistry
{
  public:
    // Of the libraries loaded, the latest first, and then of this program. Null if there is none.
    TilingFunc GetTilingFunc(const char *opType) const
    {
        for (Finder find : Finders()) {
            const gert::OpImplFunctions *functions = opType ? find(opType) : nullptr;
            if (functions && functions->tiling) {
                return functions->tiling;
            }
        }
        return nullptr;
    }

    bool LoadTilingLibrary(const char *tilingSoPath) const
    {
        void *library = tilingSoPath ? dlopen(tilingSoPath, RTLD_NOW) : nullptr;
        void *find = library ? dlsym(library, "aicsim_operator_functions") : nullptr;
        if (!find) {
            AICSIM_LOG(ERROR, "LoadTilingLibrary", "%s", tilingSoPath ? dlerror() : "the path is null");
            return false;
        }
        Finders().insert(Finders().begin(), reinterpret_cast<Finder>(find));
        return true;
    }

  private:
    using Finder = const gert::OpImplFunctions *(*)(const char *);

    static std::vector<Finder> &Finders()
    {
        static std::vector<Finder> finders{aicsim_operator_functions};
        return finders;
    }
};

struct KernelRunContextHolder {
    // Null for the kind of context that was not built.
    template <class T> T *GetContext() const
    {
        if constexpr (std::is_base_of_v<gert::KernelContext, T>) {
            return plain_context.get();
        } else {
            return tiling_context.get();
        }
    }

    std::shared_ptr<aicsim_context> context;
    fe::PlatFormInfos platform;
    std::unique_ptr<uint8_t[]> tiling_data, workspaces;
    std::unique_ptr<gert::TilingContext> tiling_context;
    std::unique_ptr<gert::TilingParseContext> plain_context;
};

// The calls may come in any order. If one is at fault, BuildTilingContext logs why and gives null.
class ContextBuilder
{
  public:
    ContextBuilder &Inputs(std::vector<void *> inputs)
    {
        return Set(input_pointers_, std::move(inputs));
    }
    ContextBuilder &Outputs(std::vector<void *> outputs)
    {
        return Set(output_pointers_, std::move(outputs));
    }

    std::shared_ptr<KernelRunContextHolder> BuildKernelRunContext()
    {
        auto holder = std::make_shared<KernelRunContextHolder>();
        holder->plain_context = std::make_unique<gert::TilingParseContext>(input_pointers_, output_pointers_);
        return holder;
    }

    ContextBuilder &SetOpNameType(const std::string &opName, const std::string &opType)
    {
        return Set(name_, opName).Set(type_, opType);
    }

    // The inputs of the OpDef, each of which has one tensor unless IrInstanceNum says otherwise.
    ContextBuilder &NodeIoNum(size_t inputNum, size_t outputNum)
    {
        instance_counts_.resize(inputNum, 1);
        return Set(output_count_, outputNum);
    }

    ContextBuilder &IrInstanceNum(std::vector<uint32_t> instanceNum)
    {
        return Set(instance_counts_, std::vector<size_t>(instanceNum.begin(), instanceNum.end()));
    }

    // For fp16 and bf16, `constValues` are floats. They must last until the context is built.
    ContextBuilder &AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                               gert::StorageShape storageShape, void *constValues = nullptr)
    {
        return Set(inputs_[index],
                   Operand{Describe(dtype, originFormat, storageFormat, storageShape), constValues, ""});
    }

    ContextBuilder &AddInputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                               gert::StorageShape storageShape, const std::string &filePath)
    {
        return Set(inputs_[index],
                   Operand{Describe(dtype, originFormat, storageFormat, storageShape), nullptr, filePath});
    }

    ContextBuilder &AddOutputTd(int32_t index, ge::DataType dtype, ge::Format originFormat, ge::Format storageFormat,
                                gert::StorageShape storageShape)
    {
        return Set(outputs_[index], Describe(dtype, originFormat, storageFormat, storageShape));
    }

    ContextBuilder &AddAttr(const std::string &name, int64_t value)
    {
        return AddScalar(aicsim_builder_add_int, name, value);
    }
    ContextBuilder &AddAttr(const std::string &name, bool value)
    {
        return AddScalar(aicsim_builder_add_bool, name, value);
    }
    ContextBuilder &AddAttr(const std::string &name, float value)
    {
        return AddScalar(aicsim_builder_add_float, name, value);
    }

    ContextBuilder &AddAttr(const std::string &name, const std::string &value)
    {
        return Later([=](aicsim_builder *builder) { aicsim_builder_add_string(builder, name.c_str(), value.c_str()); });
    }

    ContextBuilder &AddAttr(const std::string &name, const std::vector<int64_t> &values)
    {
        return AddList(aicsim_builder_add_ints, name, values);
    }
    ContextBuilder &AddAttr(const std::string &name, const std::vector<float> &values)
    {
        return AddList(aicsim_builder_add_floats, name, values);
    }
    ContextBuilder &AddAttr(const std::string &name, const std::vector<bool> &values)
    {
        return AddList(aicsim_builder_add_bools, name, values);
    }
    ContextBuilder &AddAttr(const std::string &name, const std::vector<std::string> &values)
    {
        return AddList(aicsim_builder_add_strings, name, values);
    }
    ContextBuilder &AddAttr(const std::string &name, const std::vector<std::vector<int64_t>> &values)
    {
        return AddList(aicsim_builder_add_int_lists, name, values);
    }

    // The context borrows these four.
    ContextBuilder &CompileInfo(void *compileInfo)
    {
        return Set(compile_info_, compileInfo);
    }
    ContextBuilder &PlatformInfo(void *platformInfo)
    {
        return Set(platform_, static_cast<fe::PlatFormInfos *>(platformInfo));
    }
    ContextBuilder &TilingData(void *tilingData)
    {
        return Set(tiling_data_, static_cast<gert::TilingData *>(tilingData));
    }
    ContextBuilder &Workspace(gert::ContinuousVector *workspace)
    {
        return Set(workspaces_, workspace);
    }

    // A chip's name or file, or null for the default chip.
    ContextBuilder &AddPlatformInfo(const char *customSocVersion)
    {
        platform_ = nullptr;
        return Set(chip_, std::string(customSocVersion ? customSocVersion : ""));
    }

    std::shared_ptr<KernelRunContextHolder> BuildTilingContext()
    {
        auto holder = std::make_shared<KernelRunContextHolder>();
        holder->context.reset(BuildContext(), aicsim_context_destroy);
        if (!holder->context) {
            return nullptr;
        }
        holder->platform = fe::PlatFormInfos(aicsim_platform_copy(aicsim_context_platform(holder->context.get())));
        holder->tiling_data = gert::TilingData::CreateCap(tiling_data_ ? 0 : aicsim::DEFAULT_TILING_BYTES);
        holder->workspaces = gert::ContinuousVector::Create<size_t>(aicsim::MOST_WORKSPACES);

        std::vector<aicsim_cann_tensor> inputs, outputs;
        auto has_values = std::make_unique<bool[]>(inputs_.size());
        for (const auto &[index, input] : inputs_) {
            has_values[inputs.size()] = input.values || !input.path.empty();
            inputs.push_back(input.described);
        }
        for (const auto &[index, output] : outputs_) {
            outputs.push_back(output);
        }
        std::vector<size_t> ones(outputs.size(), 1);
        aicsim_operator_call call{holder->context.get(),   inputs.data(),  has_values.get(),
                                  outputs.data(),          outputs.size(), ones.data(),
                                  instance_counts_.size(), ones.size(),    0};
        holder->tiling_context = std::make_unique<gert::TilingContext>(
            call, platform_ ? platform_ : &holder->platform, compile_info_,
            tiling_data_ ? tiling_data_ : reinterpret_cast<gert::TilingData *>(holder->tiling_data.get()),
            workspaces_ ? workspaces_ : reinterpret_cast<gert::ContinuousVector *>(holder->workspaces.get()));
        return holder;
    }

  private:
    struct Operand {
        aicsim_cann_tensor described;
        const void *values;
        std::string path;
    };

    using Step = std::function<void(aicsim_builder *)>;

    template <class T> ContextBuilder &Set(T &member, T value)
    {
        member = std::move(value);
        return *this;
    }

    ContextBuilder &Later(Step step)
    {
        attributes_.push_back(std::move(step));
        return *this;
    }

    template <class Add, class T> ContextBuilder &AddScalar(Add add, const std::string &name, T value)
    {
        return Later([=](aicsim_builder *builder) { add(builder, name.c_str(), value); });
    }

    template <class T> static T InC(T number)
    {
        return number;
    }
    static const char *InC(const std::string &text)
    {
        return text.c_str();
    }
    static aicsim_ints InC(const std::vector<int64_t> &list)
    {
        return {list.size(), list.data()};
    }

    template <class Item, class T>
    ContextBuilder &AddList(void (*add)(aicsim_builder *, const char *, const Item *, size_t), const std::string &name,
                            const std::vector<T> &values)
    {
        return Later([=](aicsim_builder *builder) {
            auto items = std::make_unique<Item[]>(values.size());
            for (size_t i = 0; i < values.size(); i++) {
                items[i] = InC(values[i]);
            }
            add(builder, name.c_str(), items.get(), values.size());
        });
    }

    static aicsim_cann_tensor Describe(ge::DataType type, ge::Format format, ge::Format storage_format,
                                       const gert::StorageShape &shape)
    {
        return {type, format, storage_format, aicsim::from_gert(shape.GetOriginShape()),
                aicsim::from_gert(shape.GetStorageShape())};
    }

    static void AddTensor(aicsim_builder *builder, const Operand &operand, bool is_output)
    {
        aicsim_tensor_spec spec{};
        spec.output = is_output;
        spec.shape = operand.described.storage_shape;
        int64_t count = aicsim::to_gert(spec.shape).GetShapeSize();
        if (!aicsim_cann_type_storage(operand.described.type, &spec.dtype)) {
            spec.dtype = AICSIM_UINT8;
            spec.shape = {1, {ge::GetSizeInBytes(count, ge::DataType(operand.described.type))}};
        }
        if (!operand.path.empty()) {
            aicsim_builder_add_tensor_from_file(builder, &spec, operand.path.c_str());
        } else if (operand.values && (spec.dtype == AICSIM_FP16 || spec.dtype == AICSIM_BF16)) {
            aicsim_builder_add_tensor_from_floats(builder, &spec, static_cast<const float *>(operand.values), count);
        } else {
            spec.data = operand.values;
            aicsim_builder_add_tensor(builder, &spec);
        }
    }

    aicsim_context *BuildContext() const
    {
        aicsim_builder *builder = aicsim_builder_create(name_.c_str(), type_.c_str());
        aicsim_builder_set_chip(builder, chip_.empty() ? nullptr : chip_.c_str());
        aicsim_builder_set_io_counts(builder, inputs_.size(), output_count_);
        aicsim_builder_set_instance_counts(builder, instance_counts_.data(), instance_counts_.size());
        for (const auto &[index, input] : inputs_) {
            AddTensor(builder, input, false);
        }
        for (const auto &[index, output] : outputs_) {
            AddTensor(builder, {output, nullptr, ""}, true);
        }
        for (const Step &add_attribute : attributes_) {
            add_attribute(builder);
        }
        char *error = nullptr;
        aicsim_context *context = aicsim_builder_build(builder, &error);
        if (!context) {
            AICSIM_LOG(ERROR, "BuildTilingContext", "%s", error);
            free(error);
        }
        return context;
    }

    std::vector<void *> input_pointers_, output_pointers_;
    std::string name_, type_, chip_;
    std::vector<size_t> instance_counts_;
    size_t output_count_ = 0;
    std::map<int32_t, Operand> inputs_;
    std::map<int32_t, aicsim_cann_tensor> outputs_;
    std::vector<Step> attributes_;
    void *compile_info_ = nullptr;
    fe::PlatFormInfos *platform_ = nullptr;
    gert::TilingData *tiling_data_ = nullptr;
    gert::ContinuousVector *workspaces_ = nullptr;
};

} // namespace context_ascendc
