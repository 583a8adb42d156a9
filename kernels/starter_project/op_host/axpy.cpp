// The host side of z = alpha * x + y: its prototype, and the function that chooses its tiling.
#include "axpy_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling
{

constexpr uint64_t BUFFERS = 6; // x, y and z, each twice
constexpr uint64_t BLOCK_BYTES = 32;

static ge::graphStatus TilingFunc(gert::TilingContext *context)
{
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    OP_CHECK_IF(shape != context->GetInputShape(1)->GetStorageShape(), OP_LOGE(context, "x and y differ in shape"),
                return ge::GRAPH_FAILED);

    platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
    uint64_t ubBytes = 0;
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);

    // The longest tile that fits. `aicsim tune` shows whether that is the fastest.
    uint64_t tileBytes = ubBytes / BUFFERS / BLOCK_BYTES * BLOCK_BYTES;
    uint64_t tileLength = tileBytes / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    uint64_t totalLength = shape.GetShapeSize();
    uint64_t tiles = (totalLength + tileLength - 1) / tileLength;
    context->SetBlockDim(std::clamp<uint64_t>(tiles, 1, chip.GetCoreNumAiv()));

    AxpyTilingData tiling;
    tiling.set_totalLength(totalLength);
    tiling.set_tileLength(tileLength);
    tiling.set_alpha(*context->GetAttrs()->GetFloat(0));
    gert::TilingData *buffer = context->GetRawTilingData();
    tiling.SaveToBuffer(buffer->GetData(), buffer->GetCapacity());
    buffer->SetDataSize(tiling.GetDataSize());
    return ge::GRAPH_SUCCESS;
}

} // namespace optiling

namespace ops
{

class Axpy : public OpDef
{
  public:
    explicit Axpy(const char *name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Input("y").ParamType(REQUIRED).Follow("x");
        Output("z").ParamType(REQUIRED).Follow("x");
        Attr("alpha").AttrType(OPTIONAL).Float(2);
        AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b").AddConfig("ascend910_93");
    }
};

OP_ADD(Axpy);

} // namespace ops
