// The rows of arithmetic, logic and fills.
#include "isa/vector/elementwise.h"

static const isa_type_pair numbers[] = {ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_INT16),
                                        ISA_SAME(ISA_INT32), ISA_TYPES_END};
static const isa_type_pair signed_integers[] = {ISA_SAME(ISA_INT16), ISA_SAME(ISA_INT32), ISA_TYPES_END};
static const isa_type_pair relu_types[] = {ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_INT32), ISA_TYPES_END};
static const isa_type_pair accumulating_types[] = {
    ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), {ISA_HALF, ISA_FLOAT}, ISA_TYPES_END};
static const isa_type_pair sum_relu_types[] = {ISA_SAME(ISA_HALF),   ISA_SAME(ISA_FLOAT),   ISA_SAME(ISA_INT16),
                                               {ISA_HALF, ISA_INT8}, {ISA_FLOAT, ISA_HALF}, {ISA_INT16, ISA_INT8},
                                               ISA_TYPES_END};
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

static const isa_form forms[] = {
    ELEMENTWISE_ROWS("asc_add", "VADD", vector_binary, numbers, VECTOR_ADD),
    ELEMENTWISE_ROWS("asc_sub", "VSUB", vector_binary, numbers, VECTOR_SUB),
    ELEMENTWISE_ROWS("asc_mul", "VMUL", vector_binary, numbers, VECTOR_MUL),
    ELEMENTWISE_ROWS("asc_div", "VDIV", vector_binary, vector_real_types, VECTOR_DIV),
    ELEMENTWISE_ROWS("asc_max", "VMAX", vector_binary, numbers, VECTOR_MAX),
    ELEMENTWISE_ROWS("asc_min", "VMIN", vector_binary, numbers, VECTOR_MIN),
    ELEMENTWISE_ROWS("asc_add_relu", "VADDRELU", vector_binary, sum_relu_types, VECTOR_ADD_RELU),
    ELEMENTWISE_ROWS("asc_sub_relu", "VSUBRELU", vector_binary, sum_relu_types, VECTOR_SUB_RELU),
    ELEMENTWISE_ROWS("asc_mul_cast_half2int8", "VMULCONV", vector_binary, half_to_int8, VECTOR_MUL),
    ELEMENTWISE_ROWS("asc_mul_cast_half2uint8", "VMULCONV", vector_binary, half_to_uint8, VECTOR_MUL),
    ELEMENTWISE_ROWS("asc_fma", "VMLA", vector_binary, accumulating_types, VECTOR_FMA),
    ELEMENTWISE_ROWS("asc_mul_add", "VMADD", vector_binary, vector_real_types, VECTOR_MUL_ADD),
    ELEMENTWISE_ROWS("asc_mul_add_relu", "VMADDRELU", vector_binary, vector_real_types, VECTOR_MUL_ADD_RELU),

    ELEMENTWISE_ROWS("asc_add_scalar", "VADDS", vector_scalar, numbers, VECTOR_ADD),
    ELEMENTWISE_ROWS("asc_sub_scalar", "VADDS", vector_scalar, numbers, VECTOR_ADD, .negates_scalar = true),
    ELEMENTWISE_ROWS("asc_mul_scalar", "VMULS", vector_scalar, numbers, VECTOR_MUL),
    ELEMENTWISE_ROWS("asc_max_scalar", "VMAXS", vector_scalar, numbers, VECTOR_MAX),
    ELEMENTWISE_ROWS("asc_min_scalar", "VMINS", vector_scalar, numbers, VECTOR_MIN),
    ELEMENTWISE_ROWS("asc_leakyrelu", "VLRELU", vector_scalar, vector_real_types, VECTOR_LEAKY_RELU),
    ELEMENTWISE_ROWS("asc_axpy", "VAXPY", vector_scalar, accumulating_types, VECTOR_FMA),

    ELEMENTWISE_ROWS("asc_abs", "VABS", vector_unary, vector_real_types, VECTOR_ABS),
    ELEMENTWISE_ROWS("asc_relu", "VRELU", vector_unary, relu_types, VECTOR_RELU),
    ELEMENTWISE_ROWS("asc_exp", "VEXP", vector_unary, vector_real_types, VECTOR_EXP),
    ELEMENTWISE_ROWS("asc_log", "VLN", vector_unary, vector_real_types, VECTOR_LOG),
    ELEMENTWISE_ROWS("asc_sqrt", "VSQRT", vector_unary, vector_real_types, VECTOR_SQRT),
    ELEMENTWISE_ROWS("asc_rsqrt", "VRSQRT", vector_unary, vector_real_types, VECTOR_RSQRT),
    ELEMENTWISE_ROWS("asc_rcp", "VREC", vector_unary, vector_real_types, VECTOR_RECIPROCAL),

    ELEMENTWISE_ROWS("asc_and", "VAND", vector_binary, vector_16_bit_types, VECTOR_AND),
    ELEMENTWISE_ROWS("asc_or", "VOR", vector_binary, vector_16_bit_types, VECTOR_OR),
    ELEMENTWISE_ROWS("asc_not", "VNOT", vector_unary, vector_16_bit_types, VECTOR_NOT),
    ELEMENTWISE_ROWS("asc_shiftleft", "VSHL", left_shift, vector_integer_types, VECTOR_SHIFT_LEFT),
    ELEMENTWISE_ROWS("asc_shiftright", "VSHR", right_shift, vector_integer_types, VECTOR_SHIFT_RIGHT),
    ELEMENTWISE_ROWS("asc_shiftright_round", "VSHR", right_shift, signed_integers, VECTOR_SHIFT_RIGHT_ROUND),

    ELEMENTWISE_ROWS("asc_duplicate", "VECTOR_DUP", fill, vector_storable_types, VECTOR_FILL),
};

const isa_family vector_arithmetic_family = ISA_FAMILY(forms);
