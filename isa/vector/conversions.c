// The rows of the conversions between types.
#include "isa/vector/elementwise.h"

#define CONVERSION(name_, intrinsic_, shape_, source_, target_, rounding_)                                             \
    VECTOR_CALLS(name_, intrinsic_, "VCONV", shape_, ISA_ONLY(source_, target_), vector_decode_elementwise,            \
                 ELEMENTWISE(CONVERT, basic, .rounding = (rounding_)))
#define ROUNDED(name_, intrinsic_, source_, target_, rounding_)                                                        \
    CONVERSION(name_, intrinsic_, vector_unary, source_, target_, rounding_)
// A name without a suffix rounds to even, if it has to round.
#define PLAIN(name_, intrinsic_, source_, target_) ROUNDED(name_, intrinsic_, source_, target_, ISA_ROUND_EVEN)
#define SUFFIXED(stem_, intrinsic_, source_, target_)                                                                  \
    ROUNDED(stem_ "_rn", intrinsic_ "r", source_, target_, ISA_ROUND_EVEN),                                            \
        ROUNDED(stem_ "_rna", intrinsic_ "a", source_, target_, ISA_ROUND_AWAY),                                       \
        ROUNDED(stem_ "_rd", intrinsic_ "f", source_, target_, ISA_ROUND_DOWN),                                        \
        ROUNDED(stem_ "_ru", intrinsic_ "c", source_, target_, ISA_ROUND_UP),                                          \
        ROUNDED(stem_ "_rz", intrinsic_ "z", source_, target_, ISA_ROUND_ZERO)

static const isa_parameter one_float[] = {ISA_NUMBER("value", ISA_FLOAT), ISA_END};

static bool decode_scalar_conversion(isa_instruction *instruction, isa_call *call)
{
    const isa_rounding *rounding = instruction->form->variant;
    double whole = isa_round_to_whole(isa_float_from_bits(call->arguments[0]), *rounding);
    call->returned = isa_clamp_whole(whole, ISA_INT32);
    return true;
}

static bool decode_scalar_narrowing(isa_instruction *instruction, isa_call *call)
{
    const isa_rounding *rounding = instruction->form->variant;
    call->returned = isa_round_real(isa_float_from_bits(call->arguments[0]), ISA_HALF, *rounding);
    return true;
}

#define SCALAR_ROW(name_, returns_, decode_, rounding_)                                                                \
    {.name = (name_),                                                                                                  \
     .mnemonic = "CONV",                                                                                               \
     .parameters = one_float,                                                                                          \
     .returns = (returns_),                                                                                            \
     .pipe = ISA_PIPE_S,                                                                                               \
     .cores = ISA_ANY_CORE,                                                                                            \
     .variant = &(const isa_rounding){rounding_},                                                                      \
     .decode = (decode_)}
#define SCALAR_CONVERSION(name_, intrinsic_, rounding_)                                                                \
    SCALAR_ROW(name_, ISA_INT32, decode_scalar_conversion, rounding_),                                                 \
        SCALAR_ROW(intrinsic_, ISA_INT64, decode_scalar_conversion, rounding_)

static const isa_form forms[] = {
    PLAIN("asc_float2half", "vconv_f322f16", ISA_FLOAT, ISA_HALF),
    SUFFIXED("asc_float2half", "vconv_f322f16", ISA_FLOAT, ISA_HALF),
    ROUNDED("asc_float2half_ro", "vconv_f322f16o", ISA_FLOAT, ISA_HALF, ISA_ROUND_ODD),
    SUFFIXED("asc_float2bfloat16", "vconv_f322bf16", ISA_FLOAT, ISA_BFLOAT16),
    SUFFIXED("asc_float2float", "vconv_f322f32", ISA_FLOAT, ISA_FLOAT),
    SUFFIXED("asc_float2int16", "vconv_f322s16", ISA_FLOAT, ISA_INT16),
    SUFFIXED("asc_float2int32", "vconv_f322s32", ISA_FLOAT, ISA_INT32),
    SUFFIXED("asc_float2int64", "vconv_f322s64", ISA_FLOAT, ISA_INT64),

    PLAIN("asc_half2float", "vconv_f162f32", ISA_HALF, ISA_FLOAT),
    PLAIN("asc_half2int4", "vconv_f162s4", ISA_HALF, ISA_INT4),
    SUFFIXED("asc_half2int4", "vconv_f162s4", ISA_HALF, ISA_INT4),
    PLAIN("asc_half2int8", "vconv_f162s8", ISA_HALF, ISA_INT8),
    SUFFIXED("asc_half2int8", "vconv_f162s8", ISA_HALF, ISA_INT8),
    PLAIN("asc_half2uint8", "vconv_f162u8", ISA_HALF, ISA_UINT8),
    SUFFIXED("asc_half2uint8", "vconv_f162u8", ISA_HALF, ISA_UINT8),
    SUFFIXED("asc_half2int16", "vconv_f162s16", ISA_HALF, ISA_INT16),
    SUFFIXED("asc_half2int32", "vconv_f162s32", ISA_HALF, ISA_INT32),

    PLAIN("asc_bfloat162float", "vconv_bf162f32", ISA_BFLOAT16, ISA_FLOAT),
    SUFFIXED("asc_bfloat162int32", "vconv_bf162s32", ISA_BFLOAT16, ISA_INT32),

    CONVERSION("asc_int42half", "vconv_s42f16", vector_short_unary, ISA_INT4, ISA_HALF, ISA_ROUND_EVEN),
    PLAIN("asc_int82half", "vconv_s82f16", ISA_INT8, ISA_HALF),
    PLAIN("asc_uint82half", "vconv_u82f16", ISA_UINT8, ISA_HALF),
    PLAIN("asc_int162half", "vconv_s162f16", ISA_INT16, ISA_HALF),
    SUFFIXED("asc_int162half", "vconv_s162f16", ISA_INT16, ISA_HALF),
    PLAIN("asc_int162float", "vconv_s162f32", ISA_INT16, ISA_FLOAT),
    PLAIN("asc_int322float", "vconv_s322f32", ISA_INT32, ISA_FLOAT),
    SUFFIXED("asc_int322float", "vconv_s322f32", ISA_INT32, ISA_FLOAT),
    PLAIN("asc_int322int16", "vconv_s322s16", ISA_INT32, ISA_INT16),
    PLAIN("asc_int322int64", "vconv_s322s64", ISA_INT32, ISA_INT64),
    SUFFIXED("asc_int642float", "vconv_s642f32", ISA_INT64, ISA_FLOAT),
    PLAIN("asc_int642int32", "vconv_s642s32", ISA_INT64, ISA_INT32),

    SCALAR_CONVERSION("asc_float2int32_rn", "conv_f322s32r", ISA_ROUND_EVEN),
    SCALAR_CONVERSION("asc_float2int32_rna", "conv_f322s32a", ISA_ROUND_AWAY),
    SCALAR_CONVERSION("asc_float2int32_rd", "conv_f322s32f", ISA_ROUND_DOWN),
    SCALAR_CONVERSION("asc_float2int32_ru", "conv_f322s32c", ISA_ROUND_UP),
    SCALAR_ROW("conv_f322f16o", ISA_HALF, decode_scalar_narrowing, ISA_ROUND_ODD),
};

const isa_family vector_conversion_family = ISA_FAMILY(forms);
