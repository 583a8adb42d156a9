// y = offset + bias + the weighted sum of a list, and `calls` goes up by one. The attribute `fault` plants one.
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "total_tiling.h"

#include <csignal>

namespace optiling
{

struct TotalCompileInfo {
    uint32_t workspaceBytes;
};

static ge::graphStatus Parse(gert::TilingParseContext *context)
{
    platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
    context->GetCompiledInfo<TotalCompileInfo>()->workspaceBytes = chip.GetLibApiWorkSpaceSize();
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext *context)
{
    std::string fault = context->GetAttrs()->GetStr(1);
    OP_CHECK_IF(fault == "refuse", OP_LOGE(context, "told to refuse %d times", 3), return ge::GRAPH_FAILED);
    if (fault == "throw") {
        throw std::runtime_error("planted");
    }
    if (fault == "crash") {
        OP_LOGE(context, "about to crash");
        raise(SIGSEGV);
    }

    const auto *weights = context->GetAttrs()->GetListInt(0);
    int32_t padded[3] = {};
    std::copy_n(weights->GetData(), std::min<size_t>(weights->GetSize(), 3), padded);
    TotalTiling tiling;
    tiling.set_weights(padded);
    tiling.set_spill(fault == "overrun" ? 64 : 0);
    tiling.set_offset(context->GetRequiredInputTensor(2)->GetData<int64_t>()[0]);
    tiling.share.set_length(context->GetDynamicInputShape(0, 0)->GetStorageShape().GetShapeSize());
    tiling.share.set_blocks(platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv());
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize() + (fault == "overfill" ? 8 : 0));

    context->SetBlockDim(1);
    context->SetTilingKey(context->GetOptionalInputShape(1) ? 2 : 1);
    if (fault == "key") {
        context->SetTilingKey(7);
    }
    context->GetWorkspaceSizes(1)[0] = context->GetCompileInfo<TotalCompileInfo>()->workspaceBytes + 64;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Total).Tiling(Tile).TilingParse<TotalCompileInfo>(Parse);

} // namespace optiling

namespace ops
{

static ge::graphStatus InferShape(gert::InferShapeContext *context)
{
    *context->GetOutputShape(0) = *context->GetDynamicInputShape(0, 0);
    return ge::GRAPH_SUCCESS;
}

class Total : public OpDef
{
  public:
    explicit Total(const char *name) : OpDef(name)
    {
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT32, ge::DT_INT16}).FormatList({ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_INT32, ge::DT_INT16}).FormatList({ge::FORMAT_ND});
        Input("offset").ParamType(REQUIRED).DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
        Input("calls").ParamType(REQUIRED).DataTypeList({ge::DT_UINT32});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_INT64, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        Output("calls").ParamType(REQUIRED).DataTypeList({ge::DT_UINT32});
        Attr("weights").AttrType(OPTIONAL).ListInt({1, 1, 1});
        Attr("fault").AttrType(OPTIONAL).String("");
        SetInferShape(InferShape);
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Total);

} // namespace ops
