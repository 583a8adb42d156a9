// mmad: its rows, operand rules and cost.
#include "isa/cube/product.h"

enum {
    MAX_SIZE = 4095,
    // With fewer fractals of C, the next mmad can read a sum before this one has written it.
    SAFE_CHAIN_FRACTALS = 10,
};

typedef struct {
    uint64_t unit_flag, bias_address;
    bool k_aligned, from_bias, from_zero, sparse;
} options;

static const char *rate_of(const cube_product *product)
{
    switch (product->type) {
    case ISA_INT4:
        return "mmad_int4";
    case ISA_INT8:
        return "mmad_int8";
    case ISA_FLOAT:
        return product->float_mode == CUBE_FULL_FLOATS ? "mmad_fp32" : "mmad_hf32";
    default:
        return "mmad_16bit";
    }
}

static void lay_out(cube_product *product, bool k_aligned)
{
    product->a_row_bytes = cube_ceil_div(product->k * isa_type_bits(product->type), 8);
    product->b_column_bytes = product->sparse ? 2 * cube_ceil_div(product->k, 4) : product->a_row_bytes;
    uint32_t blocks = cube_ceil_div(product->a_row_bytes, ISA_BLOCK_BYTES);
    product->a_block_step_bytes = product->m == 1 && !product->sparse ? ISA_BLOCK_BYTES : ISA_FRACTAL_BYTES;
    product->a_band_step_bytes = (k_aligned ? cube_round_up(blocks, 2) : blocks) * ISA_FRACTAL_BYTES;
    product->b_block_step_bytes = cube_ceil_div(product->n, CUBE_SIDE) * ISA_FRACTAL_BYTES;
    product->c_band_step_bytes = cube_ceil_div(product->m, CUBE_SIDE) * CUBE_SUM_FRACTAL_BYTES;
}

static cube_start start_of(options chosen)
{
    if (chosen.from_zero) {
        return CUBE_FROM_ZERO;
    }
    return chosen.from_bias ? CUBE_FROM_BIAS : CUBE_FROM_C;
}

static cube_float_mode float_mode_of(uint64_t ctrl)
{
    if (!isa_bits(ctrl, ISA_CTRL_HF32, 1)) {
        return CUBE_FULL_FLOATS;
    }
    return isa_bits(ctrl, ISA_CTRL_HF32_TIES_TO_ZERO, 1) ? CUBE_HF32_TIES_TO_ZERO : CUBE_HF32_TIES_TO_EVEN;
}

static bool issue(isa_instruction *instruction, isa_call *call, options chosen)
{
    const uint64_t *sizes = call->arguments + 3;
    uint64_t ctrl = call->registers->ctrl;
    cube_product *product = (void *)instruction->detail;
    *product = (cube_product){.type = call->source_type,
                              .start = start_of(chosen),
                              .sparse = chosen.sparse,
                              .saturates = !isa_bits(ctrl, ISA_CTRL_KEEP_INF_NAN, 1)};
    if (sizes[0] > 0 && sizes[1] > 0 && sizes[2] > 0) {
        product->m = sizes[0];
        product->k = sizes[1];
        product->n = sizes[2];
    }
    if (product->type == ISA_FLOAT) {
        instruction->reads_state = ISA_STATE_HF32;
        product->float_mode = float_mode_of(ctrl);
    }
    lay_out(product, chosen.k_aligned && product->type == ISA_FLOAT);
    if (product->start == CUBE_FROM_BIAS) {
        if (chosen.bias_address % CUBE_SUM_ROW_BYTES != 0) {
            return isa_refuse(call, ISA_BAD_ALIGNMENT,
                              "the bias is at byte %u of its table, which is not a multiple of %d",
                              (unsigned)chosen.bias_address, CUBE_SUM_ROW_BYTES);
        }
        cube_add_source(instruction, ISA_BT, chosen.bias_address, call->target_type);
    }
    instruction->operands[CUBE_C].reads = product->start == CUBE_FROM_C;
    instruction->behaviour = &cube_product_behaviour;
    instruction->makes_undefined = product->m % CUBE_SIDE != 0 || product->n % CUBE_SIDE != 0;
    instruction->chains_safely = (product->m / CUBE_SIDE) * (product->n / CUBE_SIDE) >= SAFE_CHAIN_FRACTALS;

    uint64_t c_fractals = cube_ceil_div(product->m, CUBE_SIDE) * cube_ceil_div(product->n, CUBE_SIDE);
    instruction->work = (isa_work){.rate = rate_of(product),
                                   .steps = c_fractals * cube_ceil_div(product->b_column_bytes, ISA_BLOCK_BYTES),
                                   .bytes = c_fractals * CUBE_SUM_FRACTAL_BYTES,
                                   .flops = UINT64_C(2) * product->m * product->k * product->n};
    return cube_take_unit_flag(instruction, call, chosen.unit_flag);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *flags = call->arguments + 6;
    return issue(instruction, call,
                 (options){.unit_flag = flags[0], .k_aligned = flags[1], .from_bias = flags[2], .from_zero = flags[3]});
}

// The arguments of every intrinsic, once they are unpacked.
enum { M = 3, K, N, UNIT, ALIGNED, FROM_BIAS, FROM_ZERO, BIAS_ADDRESS, UNKNOWN_BITS };

static bool decode_with_bias(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *arguments = call->arguments;
    return issue(instruction, call,
                 (options){.unit_flag = arguments[UNIT],
                           .k_aligned = arguments[ALIGNED],
                           .from_bias = arguments[FROM_BIAS],
                           .from_zero = arguments[FROM_ZERO],
                           .bias_address = arguments[BIAS_ADDRESS]});
}

// A kernel may put the bias's address in the upper half of c. A host pointer has much more than that up there.
static void unpack_target(const uint64_t *passed, uint64_t *arguments)
{
    enum { MOST_BIAS_ADDRESS = 4095 };
    bool has_bias = passed[CUBE_C] >> 32 <= MOST_BIAS_ADDRESS;
    arguments[CUBE_C] = has_bias ? isa_bits(passed[CUBE_C], 0, 32) : passed[CUBE_C];
    arguments[BIAS_ADDRESS] = has_bias ? passed[CUBE_C] >> 32 : 0;
    arguments[UNKNOWN_BITS] = 0;
}

static void unpack_bias_first(const uint64_t *passed, uint64_t *arguments)
{
    memcpy(&arguments[M], &passed[M + 1], (BIAS_ADDRESS - M) * sizeof passed[0]);
    arguments[BIAS_ADDRESS] = passed[M];
    arguments[UNKNOWN_BITS] = 0;
}

static void unpack_word(const uint64_t *passed, uint64_t *arguments)
{
    uint64_t config = passed[M];
    unpack_target(passed, arguments);
    arguments[M] = isa_bits(config, 0, 12);
    arguments[K] = isa_bits(config, 12, 12);
    arguments[N] = isa_bits(config, 24, 12);
    arguments[UNIT] = isa_bits(config, 55, 2);
    arguments[ALIGNED] = false;
    arguments[FROM_BIAS] = isa_bits(config, 62, 1);
    arguments[FROM_ZERO] = isa_bits(config, 63, 1);
    arguments[UNKNOWN_BITS] = isa_bits(config, 36, 19) | isa_bits(config, 57, 5);
}

static bool decode_with_offsets(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *flags = call->arguments + 8;
    if (flags[2]) {
        return isa_refuse(call, ISA_UNSUPPORTED, "the vendor does not say what is_weight_offset computes");
    }
    return issue(instruction, call,
                 (options){.unit_flag = flags[0], .k_aligned = flags[1], .from_bias = flags[3], .from_zero = flags[4]});
}

static bool decode_sparse(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *flags = call->arguments + 6;
    return issue(instruction, call,
                 (options){.unit_flag = flags[0], .from_bias = flags[1], .from_zero = flags[2], .sparse = true});
}

#define OPERANDS(c_, a_, b_)                                                                                           \
    {.name = (c_),                                                                                                     \
     .kind = ISA_POINTER,                                                                                              \
     .memory = ISA_L0C,                                                                                                \
     .type = ISA_TARGET_TYPE,                                                                                          \
     .reads = true,                                                                                                    \
     .writes = true,                                                                                                   \
     .alignment_bytes = CUBE_SUM_FRACTAL_BYTES},                                                                       \
        ISA_IN(a_, ISA_L0A, ISA_SOURCE_TYPE, ISA_FRACTAL_BYTES),                                                       \
        ISA_IN(b_, ISA_L0B, ISA_SOURCE_TYPE, ISA_FRACTAL_BYTES)
#define SIZES(m_, k_, n_)                                                                                              \
    ISA_LIMITED(m_, 16, 0, MAX_SIZE), ISA_LIMITED(k_, 16, 0, MAX_SIZE), ISA_LIMITED(n_, 16, 0, MAX_SIZE)
#define DENSE_MATRICES OPERANDS("c_matrix", "a_matrix", "b_matrix"), SIZES("left_height", "n_dim", "right_width")
#define MATRICES OPERANDS("c", "a", "b"), SIZES("m", "k", "n")
#define UNIT_FLAG ISA_LIMITED("unit_flag", 8, 0, 3)
#define START ISA_BOOL("c_matrix_source"), ISA_BOOL("c_matrix_init_val")
#define OPTIONS UNIT_FLAG, ISA_BOOL("k_direction_align"), START

static const isa_parameter plain[] = {DENSE_MATRICES, OPTIONS, ISA_END};
static const isa_parameter with_offsets[] = {
    DENSE_MATRICES,
    ISA_UINT("feat_offset", 8),
    ISA_UINT("smask_offset", 8),
    UNIT_FLAG,
    ISA_BOOL("k_direction_align"),
    ISA_BOOL("is_weight_offset"),
    START,
    ISA_END,
};
static const isa_parameter sparse[] = {MATRICES, UNIT_FLAG, START, ISA_END};
static const isa_parameter with_bias[] = {OPERANDS("c", "a", "b"), ISA_UINT("bias", 32), SIZES("m", "k", "n"), OPTIONS,
                                          ISA_END};
static const isa_parameter packed[] = {OPERANDS("c", "a", "b"), ISA_UINT("config", 64), ISA_END};
static const isa_parameter unpacked[] = {MATRICES, OPTIONS, ISA_UINT("bias", 32), ISA_OFF("any other bit of config"),
                                         ISA_END};

static const isa_unpacking bias_in_target = {unpacked, unpack_target};
static const isa_unpacking bias_first = {unpacked, unpack_bias_first};
static const isa_unpacking config_word = {unpacked, unpack_word};

static const isa_type_pair types[] = {
    {ISA_HALF, ISA_FLOAT}, {ISA_BFLOAT16, ISA_FLOAT}, ISA_SAME(ISA_FLOAT), {ISA_INT8, ISA_INT32}, ISA_TYPES_END,
};
static const isa_type_pair int4_types[] = {{ISA_INT4, ISA_INT32}, ISA_TYPES_END};
static const isa_type_pair sparse_types[] = {{ISA_INT8, ISA_INT32}, ISA_TYPES_END};

#define INTRINSIC(name_, parameters_, types_, unpacking_)                                                              \
    CUBE_INTRINSIC(name_, "MMAD", ISA_PIPE_M, parameters_, types_, .decode = decode_with_bias,                         \
                   .unpacking = &(unpacking_))

static const isa_form forms[] = {
    CUBE_FORM("asc_mmad", "MMAD", ISA_PIPE_M, plain, types, decode, NULL),
    CUBE_FORMS("asc_mmad", "mad", "MMAD", ISA_PIPE_M, with_offsets, types, decode_with_offsets, NULL),
    CUBE_FORM("asc_mmad_s4", "MMAD", ISA_PIPE_M, plain, int4_types, decode, NULL),
    CUBE_FORMS("asc_mmad_s4", "mad_s4", "MMAD", ISA_PIPE_M, with_offsets, int4_types, decode_with_offsets, NULL),
    CUBE_FORMS("asc_mmad_sparse", "mad_sp", "MMAD_SPARSE", ISA_PIPE_M, sparse, sparse_types, decode_sparse, NULL),
    INTRINSIC("mad", plain, types, bias_in_target),
    INTRINSIC("mad", with_bias, types, bias_first),
    INTRINSIC("mad", packed, types, config_word),
    INTRINSIC("mad_s4", plain, int4_types, bias_in_target),
};

const isa_family cube_mmad_family = ISA_FAMILY(forms);
