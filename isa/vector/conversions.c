// The rows of the conversions between types.
#include "isa/vector/elementwise.h"

#define PAIR(source_, target_) ((const isa_type_pair[]){{(source_), (target_)}, ISA_TYPES_END})
#define ROUNDED(name_, source_, target_, rounding_)                                                                    \
    ELEMENTWISE_ROWS(name_, "VCONV", vector_unary, PAIR(source_, target_), VECTOR_CONVERT, .rounding = (rounding_))
// A name without a suffix rounds to even, if it has to round.
#define PLAIN(name_, source_, target_) ROUNDED(name_, source_, target_, ISA_ROUND_EVEN)
#define SUFFIXED(stem_, source_, target_)                                                                              \
    ROUNDED(stem_ "_rn", source_, target_, ISA_ROUND_EVEN), ROUNDED(stem_ "_rna", source_, target_, ISA_ROUND_AWAY),   \
        ROUNDED(stem_ "_rd", source_, target_, ISA_ROUND_DOWN), ROUNDED(stem_ "_ru", source_, target_, ISA_ROUND_UP),  \
        ROUNDED(stem_ "_rz", source_, target_, ISA_ROUND_ZERO)

static const isa_parameter one_float[] = {ISA_NUMBER("value", ISA_FLOAT), ISA_END};

static bool decode_scalar_conversion(isa_instruction *instruction, isa_call *call)
{
    const isa_rounding *rounding = instruction->form->variant;
    double whole = isa_round_to_whole(isa_float_from_bits(call->arguments[0]), *rounding);
    call->returned = isa_clamp_whole(whole, ISA_INT32);
    return true;
}

#define SCALAR_CONVERSION(name_, rounding_)                                                                            \
    {                                                                                                                  \
        .name = (name_), .mnemonic = "CONV", .parameters = one_float, .returns = ISA_INT32, .pipe = ISA_PIPE_S,        \
        .cores = ISA_ANY_CORE, .decode = decode_scalar_conversion, .variant = &(const isa_rounding)                    \
        {                                                                                                              \
            rounding_                                                                                                  \
        }                                                                                                              \
    }

static const isa_form forms[] = {
    PLAIN("asc_float2half", ISA_FLOAT, ISA_HALF),
    SUFFIXED("asc_float2half", ISA_FLOAT, ISA_HALF),
    ROUNDED("asc_float2half_ro", ISA_FLOAT, ISA_HALF, ISA_ROUND_ODD),
    SUFFIXED("asc_float2bfloat16", ISA_FLOAT, ISA_BFLOAT16),
    SUFFIXED("asc_float2float", ISA_FLOAT, ISA_FLOAT),
    SUFFIXED("asc_float2int16", ISA_FLOAT, ISA_INT16),
    SUFFIXED("asc_float2int32", ISA_FLOAT, ISA_INT32),
    SUFFIXED("asc_float2int64", ISA_FLOAT, ISA_INT64),

    PLAIN("asc_half2float", ISA_HALF, ISA_FLOAT),
    PLAIN("asc_half2int4", ISA_HALF, ISA_INT4),
    SUFFIXED("asc_half2int4", ISA_HALF, ISA_INT4),
    PLAIN("asc_half2int8", ISA_HALF, ISA_INT8),
    SUFFIXED("asc_half2int8", ISA_HALF, ISA_INT8),
    PLAIN("asc_half2uint8", ISA_HALF, ISA_UINT8),
    SUFFIXED("asc_half2uint8", ISA_HALF, ISA_UINT8),
    SUFFIXED("asc_half2int16", ISA_HALF, ISA_INT16),
    SUFFIXED("asc_half2int32", ISA_HALF, ISA_INT32),

    PLAIN("asc_bfloat162float", ISA_BFLOAT16, ISA_FLOAT),
    SUFFIXED("asc_bfloat162int32", ISA_BFLOAT16, ISA_INT32),

    ELEMENTWISE_ROWS("asc_int42half", "VCONV", vector_short_unary, PAIR(ISA_INT4, ISA_HALF), VECTOR_CONVERT),
    PLAIN("asc_int82half", ISA_INT8, ISA_HALF),
    PLAIN("asc_uint82half", ISA_UINT8, ISA_HALF),
    PLAIN("asc_int162half", ISA_INT16, ISA_HALF),
    SUFFIXED("asc_int162half", ISA_INT16, ISA_HALF),
    PLAIN("asc_int162float", ISA_INT16, ISA_FLOAT),
    PLAIN("asc_int322float", ISA_INT32, ISA_FLOAT),
    SUFFIXED("asc_int322float", ISA_INT32, ISA_FLOAT),
    PLAIN("asc_int322int16", ISA_INT32, ISA_INT16),
    PLAIN("asc_int322int64", ISA_INT32, ISA_INT64),
    SUFFIXED("asc_int642float", ISA_INT64, ISA_FLOAT),
    PLAIN("asc_int642int32", ISA_INT64, ISA_INT32),

    SCALAR_CONVERSION("asc_float2int32_rn", ISA_ROUND_EVEN),
    SCALAR_CONVERSION("asc_float2int32_rna", ISA_ROUND_AWAY),
    SCALAR_CONVERSION("asc_float2int32_rd", ISA_ROUND_DOWN),
    SCALAR_CONVERSION("asc_float2int32_ru", ISA_ROUND_UP),
};

const isa_family vector_conversion_family = ISA_FAMILY(forms);
