// y = 100 + (times * x + index / 2), with the bracket negated or not: a plain tiling struct and a template tiling key.
#include "../op_kernel/repeat_tiling.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext *context)
{
    auto *tiling = context->GetTilingData<RepeatTiling>();
    tiling->length = context->GetInputTensor(0)->GetShapeSize();
    tiling->ramp.step = 0.5;
    const gert::RuntimeAttrs *attributes = context->GetAttrs();
    ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), *attributes->GetAttrPointer<int32_t>(0),
                          *attributes->GetBool(1));
    context->SetNeedAtomic(true);
    return context->SetBlockDim(1);
}

namespace ops
{

class Repeat : public OpDef
{
  public:
    explicit Repeat(const char *name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y").Follow("x").InitValue({ScalarType::FLOAT32, 100});
        Attr("times").AttrType(REQUIRED).Int();
        Attr("negates").AttrType(OPTIONAL).Bool(false);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Repeat);

} // namespace ops
