// The rows of arithmetic, logic and fills.
#include "isa/vector/elementwise.h"

static const isa_type_pair numbers[] = {ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_INT16),
                                        ISA_SAME(ISA_INT32), ISA_TYPES_END};
static const isa_type_pair signed_integers[] = {ISA_SAME(ISA_INT16), ISA_SAME(ISA_INT32), ISA_TYPES_END};
static const isa_type_pair relu_types[] = {ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_INT32), ISA_TYPES_END};
static const isa_type_pair accumulating_types[] = {
    ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), {ISA_HALF, ISA_FLOAT}, ISA_TYPES_END};
static const isa_type_pair sum_relu_types[] = {ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_INT16),
                                               ISA_TYPES_END};
static const isa_type_pair float_to_half[] = {{ISA_FLOAT, ISA_HALF}, ISA_TYPES_END};
static const isa_type_pair int16_to_int8[] = {{ISA_INT16, ISA_INT8}, ISA_TYPES_END};
static const isa_type_pair half_to_int8[] = {{ISA_HALF, ISA_INT8}, ISA_TYPES_END};
static const isa_type_pair half_to_uint8[] = {{ISA_HALF, ISA_UINT8}, ISA_TYPES_END};

#define SHIFT_OPERANDS(name_) UB_TARGET("dst"), UB_SOURCE("src"), ISA_LIMITED(name_, 32, 0, 32)

static const isa_parameter left_shift_by_count[] = {SHIFT_OPERANDS("distance"), COUNT_FIELD, ISA_END};
static const isa_parameter left_shift_by_repeat[] = {SHIFT_OPERANDS("distance"), ONE_SOURCE_FIELDS(16), ISA_END};
static const isa_parameter right_shift_by_count[] = {SHIFT_OPERANDS("value"), COUNT_FIELD, ISA_END};
static const isa_parameter right_shift_by_repeat[] = {SHIFT_OPERANDS("value"), ONE_SOURCE_FIELDS(16), ISA_END};
static const isa_parameter fill_by_count[] = {UB_TARGET("dst"), ISA_NUMBER("src", ISA_SOURCE_TYPE), COUNT_FIELD,
                                              ISA_END};
static const isa_parameter fill_by_repeat[] = {UB_TARGET("dst"),
                                               ISA_NUMBER("src", ISA_SOURCE_TYPE),
                                               REPEAT_FIELD,
                                               ISA_UINT("dst_block_stride", 16),
                                               ISA_UINT("dst_repeat_stride", 16),
                                               ISA_END};

// The intrinsics whose arguments are not those of a repeat form.
#define BINARY_FIELDS UB_TARGET("dst"), UB_SOURCE("src0"), UB_SOURCE("src1"), TWO_SOURCE_FIELDS
#define STRIDE_MODES ISA_OFF("repeat_stride_mode"), ISA_OFF("stride_size_mode")

static const isa_parameter narrowing[] = {BINARY_FIELDS, ISA_OFF("h"), ISA_END};
static const isa_parameter binary_with_modes[] = {BINARY_FIELDS, STRIDE_MODES, ISA_END};
static const isa_parameter scalar_with_modes[] = {
    UB_TARGET("dst"),     UB_SOURCE("src"), ISA_NUMBER("value", ISA_SOURCE_TYPE),
    ONE_SOURCE_FIELDS(8), STRIDE_MODES,     ISA_END};
static const isa_parameter shift_with_choice[] = {SHIFT_OPERANDS("value"), ONE_SOURCE_FIELDS(16), ISA_BOOL("round"),
                                                  ISA_END};
static const isa_parameter fill_with_source_strides[] = {
    UB_TARGET("dst"),
    ISA_NUMBER("src", ISA_SOURCE_TYPE),
    REPEAT_FIELD,
    ISA_UINT("dst_block_stride", 16),
    ISA_UNUSED("src_block_stride", 16),
    ISA_UINT("dst_repeat_stride", 16),
    ISA_UNUSED("src_repeat_stride", 16),
    ISA_END,
};

static const vector_cost vector_division_cost = {"vector_div_fp16", "vector_div_fp32"};
static const vector_cost vector_transcendental_cost = {"vector_exp_fp16", "vector_exp_fp32"};
static const vector_cost vector_fma_cost = {"vector_fma", "vector_fma"};
static const vector_cost vector_mul_add_cost = {"vector_mul_add", "vector_mul_add"};

static bool decode_shift_with_choice(isa_instruction *instruction, isa_call *call)
{
    enum { ROUNDS = 8 };
    return vector_decode_variant(instruction, call,
                                 ELEMENTWISE(SHIFT_RIGHT, basic, .rounds_shift = call->arguments[ROUNDS]));
}

#define CALLS(name_, intrinsic_, mnemonic_, shape_, types_, ...)                                                       \
    VECTOR_CALLS(name_, intrinsic_, mnemonic_, shape_, types_, vector_decode_elementwise, ELEMENTWISE(__VA_ARGS__))
#define API_ONLY(name_, mnemonic_, shape_, types_, ...)                                                                \
    VECTOR_ROWS(name_, mnemonic_, shape_, types_, vector_decode_elementwise, ELEMENTWISE(__VA_ARGS__))
#define INTRINSIC(name_, mnemonic_, parameters_, types_, ...)                                                          \
    VECTOR_ROW(name_, mnemonic_, parameters_, types_, false, vector_decode_elementwise, ELEMENTWISE(__VA_ARGS__))
#define NARROWING(name_, intrinsic_, mnemonic_, types_, op_)                                                           \
    API_ONLY(name_, mnemonic_, vector_binary, types_, op_, basic),                                                     \
        INTRINSIC(intrinsic_, mnemonic_, narrowing, types_, op_, basic)

static const isa_form forms[] = {
#define OPERATION(name_, kind_, call_, intrinsic_, mnemonic_, shape_, types_, cost_, reals_, integers_, unbounded_)    \
    CALLS(call_, intrinsic_, mnemonic_, shape_, types_, name_, cost_),
#include "isa/vector/operations.def"
#undef OPERATION

    CALLS("asc_add_scalar", "vadds", "VADDS", vector_scalar, numbers, ADD, basic),
    CALLS("asc_mul_scalar", "vmuls", "VMULS", vector_scalar, numbers, MUL, basic),
    CALLS("asc_max_scalar", "vmaxs", "VMAXS", vector_scalar, numbers, MAX, basic),
    CALLS("asc_min_scalar", "vmins", "VMINS", vector_scalar, numbers, MIN, basic),
    CALLS("asc_axpy", "vaxpy", "VAXPY", vector_scalar, accumulating_types, FMA, basic),
    API_ONLY("asc_sub_scalar", "VADDS", vector_scalar, numbers, ADD, basic, .negates_scalar = true),

    CALLS("asc_mul_cast_half2int8", "vmulconv_f162s8", "VMULCONV", vector_binary, half_to_int8, MUL, basic),
    CALLS("asc_mul_cast_half2uint8", "vmulconv_f162u8", "VMULCONV", vector_binary, half_to_uint8, MUL, basic),
    NARROWING("asc_add_relu", "vaddreluconv_f162s8", "VADDRELU", half_to_int8, ADD_RELU),
    NARROWING("asc_add_relu", "vaddreluconv_f322f16", "VADDRELU", float_to_half, ADD_RELU),
    NARROWING("asc_add_relu", "vaddreluconv_s162s8", "VADDRELU", int16_to_int8, ADD_RELU),
    NARROWING("asc_sub_relu", "vsubreluconv_f162s8", "VSUBRELU", half_to_int8, SUB_RELU),
    NARROWING("asc_sub_relu", "vsubreluconv_f322f16", "VSUBRELU", float_to_half, SUB_RELU),
    NARROWING("asc_sub_relu", "vsubreluconv_s162s8", "VSUBRELU", int16_to_int8, SUB_RELU),

    API_ONLY("asc_shiftright_round", "VSHR", right_shift, signed_integers, SHIFT_RIGHT, basic, .rounds_shift = true),
    VECTOR_ROW("vshr", "VSHR", shift_with_choice, vector_integer_types, false, decode_shift_with_choice, NULL),

    API_ONLY("asc_duplicate", "VECTOR_DUP", fill, vector_storable_types, FILL, basic),
    INTRINSIC("vector_dup", "VECTOR_DUP", fill_with_source_strides, vector_storable_types, FILL, basic),

    INTRINSIC("vmaxs", "VMAXS", scalar_with_modes, numbers, MAX, basic),
    INTRINSIC("vmins", "VMINS", scalar_with_modes, numbers, MIN, basic),
    INTRINSIC("vmla", "VMLA", binary_with_modes, accumulating_types, FMA, fma),
    INTRINSIC("vmulconv_f162s8", "VMULCONV", binary_with_modes, half_to_int8, MUL, basic),
    INTRINSIC("vmulconv_f162u8", "VMULCONV", binary_with_modes, half_to_uint8, MUL, basic),
};

const isa_family vector_arithmetic_family = ISA_FAMILY(forms);
