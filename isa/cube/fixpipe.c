// The copies out of L0C: their rows and operand rules.
#include "isa/cube/write_out.h"

#include "isa/cube/quant_modes.h"
#include "isa/numbers.h"

#include <inttypes.h>

enum { N_SIZE = 2, M_SIZE, TARGET_STRIDE, SOURCE_STRIDE, UNIT_FLAG, QUANT_MODE, RELU, CHANNEL_SPLIT, TO_ND };

typedef enum { NO_RELU, PLAIN_RELU, LEAKY_RELU, RELU_PER_COLUMN } activation;

static bool suits(const cube_quant_mode *mode, const isa_call *call)
{
    if (mode->source == ISA_VOID) {
        return call->source_type == call->target_type;
    }
    return mode->source == call->source_type &&
           mode->target == (call->target_type == ISA_UINT8 ? ISA_INT8 : call->target_type);
}

static bool refuse_mode(const cube_quant_mode *mode, isa_call *call)
{
    const char *source = isa_type_name(call->source_type);
    const char *target = call->target_type == ISA_VOID ? isa_type_name(ISA_INT4) : isa_type_name(call->target_type);
    for (const cube_quant_mode *other = cube_quant_modes; other->name; other++) {
        if (suits(other, call)) {
            return isa_refuse(call, ISA_BAD_RANGE,
                              "quant_pre is %s, which does not take %s to %s; %s does. The unit goes by the mode, not "
                              "by the pointers' types",
                              mode->name, source, target, other->name);
        }
    }
    return isa_refuse(call, ISA_UNSUPPORTED, "the vendor documents no quant_pre that takes %s to %s", source, target);
}

static bool multiplies(cube_narrowing narrowing)
{
    return narrowing == CUBE_SCALE_TO_HALF || narrowing == CUBE_SCALE_TO_BYTE;
}

static bool take_activation(cube_write_out *out, isa_instruction *instruction, isa_call *call)
{
    enum { SLOPE_TABLE_UNIT_BYTES = 64 };
    const isa_cube_registers *cube = &call->registers->cube;
    activation chosen = call->arguments[RELU];
    out->conversion.relu = chosen == PLAIN_RELU;
    out->conversion.leaks = chosen == LEAKY_RELU || chosen == RELU_PER_COLUMN;
    if (out->conversion.leaks && out->conversion.integer_sums && !multiplies(out->conversion.narrowing)) {
        return isa_refuse(call, ISA_UNSUPPORTED,
                          "the vendor does not say how relu_pre %d rounds integers that are not scaled", (int)chosen);
    }
    if (chosen == LEAKY_RELU) {
        out->slope = cube->leaky_slope_bits;
        instruction->reads_state |= ISA_STATE_LEAKY_SLOPE;
    } else if (chosen == RELU_PER_COLUMN) {
        out->slope_operand = cube_add_source(instruction, ISA_FB, cube->relu_table * SLOPE_TABLE_UNIT_BYTES, ISA_FLOAT);
        instruction->reads_state |= ISA_STATE_FIXPIPE_CONFIG;
    }
    return true;
}

static bool take_conversion(cube_write_out *out, isa_instruction *instruction, isa_call *call)
{
    const cube_quant_mode *mode = cube_quant_mode_of(call->arguments[QUANT_MODE]);
    const isa_cube_registers *cube = &call->registers->cube;
    if (!mode) {
        return isa_refuse(call, ISA_BAD_RANGE, "quant_pre is %" PRIu64 ", which is no QuantMode_t of this architecture",
                          call->arguments[QUANT_MODE]);
    }
    if (!suits(mode, call)) {
        return refuse_mode(mode, call);
    }
    out->conversion = (cube_conversion){.narrowing = mode->narrowing,
                                        .integer_sums = call->source_type == ISA_INT32,
                                        .saturates = !isa_bits(call->registers->ctrl, ISA_CTRL_KEEP_INF_NAN, 1)};
    if (mode->per_column) {
        out->scale_operand =
            cube_add_source(instruction, ISA_FB, cube->scale_table * CUBE_SCALE_TABLE_UNIT_BYTES, ISA_UINT64);
        instruction->reads_state |= ISA_STATE_FIXPIPE_CONFIG;
        if (multiplies(mode->narrowing)) {
            instruction->behaviour = &cube_scaled_write_out_behaviour;
        }
    } else if (mode->narrowing >= CUBE_SCALE_TO_HALF) {
        out->scale = cube->fixpipe_scale;
        instruction->reads_state |= ISA_STATE_FIXPIPE_SCALE;
        if (multiplies(mode->narrowing) && !cube_scale_is_allowed(out->scale)) {
            return isa_refuse(call, ISA_BAD_RANGE, "the scale is %g; infinity, NaN and subnormals are not allowed",
                              isa_float_from_bits(cube_scale_factor_bits(out->scale)));
        }
    }
    return take_activation(out, instruction, call);
}

static bool take_rows(cube_write_out *out, isa_instruction *instruction, isa_call *call)
{
    enum { MAX_ROWS = 8192 };
    const isa_cube_registers *cube = &call->registers->cube;
    uint64_t stride = call->arguments[TARGET_STRIDE];
    if (out->m > MAX_ROWS) {
        return isa_refuse(call, ISA_BAD_RANGE, "m_size is %u, but with NZ to ND it is at most %d", out->m, MAX_ROWS);
    }
    if (out->m > 1 && stride < out->n) {
        return isa_refuse(call, ISA_BAD_OVERLAP, "rows of %u elements are %" PRIu64 " apart, so they overlap", out->n,
                          stride);
    }
    if (cube->nd_count == 0) {
        isa_warn(call, ISA_BAD_RANGE,
                 "nd_num is 0, so nothing is copied: NZ to ND needs asc_set_l0c_copy_params(1, 0, 0) first");
    }
    out->matrices = cube->nd_count;
    out->source_matrix_bytes = cube->nd_source_stride * CUBE_SUM_FRACTAL_BYTES;
    out->target_matrix_bytes = cube->nd_target_stride * out->element_bytes;
    out->target_step_bytes = stride * out->element_bytes;
    cube_grid matrix = {(int64_t)out->n * out->element_bytes, out->m, (int64_t)out->target_step_bytes, 1, 0};
    if (call->registers->atomic.op == ISA_ATOMIC_NONE &&
        cube_matrices_overlap(matrix, out->matrices, out->target_matrix_bytes)) {
        return isa_refuse(call, ISA_BAD_OVERLAP,
                          "the %u matrices overwrite each other with a dst_nd_stride of %u elements", out->matrices,
                          cube->nd_target_stride);
    }
    instruction->reads_state |= ISA_STATE_FIXPIPE_ND;
    instruction->work.nd_row_bytes = out->n * out->element_bytes;
    return true;
}

static bool take_bands(cube_write_out *out, const isa_instruction *instruction, isa_call *call)
{
    unsigned multiple = call->arguments[CHANNEL_SPLIT] ? CUBE_SIDE / 2 : CUBE_SIDE;
    out->matrices = 1;
    out->band_columns = out->element_bytes == 1 ? 2 * CUBE_SIDE : multiple;
    out->target_step_bytes = call->arguments[TARGET_STRIDE] * ISA_BLOCK_BYTES;
    if (out->n % multiple != 0) {
        return isa_refuse(call, ISA_BAD_RANGE, "n_size is %u, but NZ output needs a multiple of %u", out->n, multiple);
    }
    if (instruction->operands[CUBE_TARGET].address % ISA_BLOCK_BYTES != 0) {
        return isa_refuse(call, ISA_BAD_ALIGNMENT, "dst must be aligned to 32 bytes for NZ output");
    }
    uint64_t band_bytes = out->m * out->band_columns * out->element_bytes;
    if (out->n > out->band_columns && out->target_step_bytes < band_bytes) {
        return isa_refuse(call, ISA_BAD_OVERLAP,
                          "bands of %" PRIu64 " bytes are %" PRIu64 " apart, so they overlap: for NZ output the "
                          "destination's stride counts 32 bytes",
                          band_bytes, out->target_step_bytes);
    }
    return true;
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *arguments = call->arguments;
    bool to_gm = instruction->operands[CUBE_TARGET].memory == ISA_GM;
    cube_write_out *out = (void *)instruction->detail;
    *out = (cube_write_out){.m = arguments[M_SIZE],
                            .n = arguments[N_SIZE],
                            .source_band_bytes = arguments[SOURCE_STRIDE] * CUBE_SUM_ROW_BYTES,
                            .element_bytes = isa_type_bits(call->target_type) / 8};
    instruction->behaviour = &cube_write_out_behaviour;
    instruction->work.rate = "fixpipe";
    if (out->m == 0 || out->n == 0) {
        return true;
    }
    if (!to_gm && (arguments[TO_ND] || arguments[CHANNEL_SPLIT])) {
        return isa_refuse(call, ISA_BAD_RANGE, "the path to L1 has neither NZ to ND nor channel split");
    }
    // The page rules out a unit flag too, but the vendor's Matmul uses both.
    if (arguments[CHANNEL_SPLIT] && (call->target_type != ISA_FLOAT || arguments[TO_ND])) {
        return isa_refuse(call, ISA_BAD_RANGE, "channel split needs float output, and no NZ to ND");
    }
    if (!cube_take_unit_flag(instruction, call, arguments[UNIT_FLAG]) || !take_conversion(out, instruction, call)) {
        return false;
    }
    bool has_layout = arguments[TO_ND] ? take_rows(out, instruction, call) : take_bands(out, instruction, call);
    if (!has_layout) {
        return false;
    }
    if (to_gm) {
        cube_take_atomic_mode(instruction, call);
    }
    uint64_t matrices = out->matrices;
    instruction->work.steps = matrices * cube_ceil_div(out->m, CUBE_SIDE) * cube_ceil_div(out->n, CUBE_SIDE);
    instruction->work.bytes = matrices * out->m * out->n * out->element_bytes;
    return true;
}

static void unpack(const uint64_t *passed, uint64_t *arguments)
{
    uint64_t xm = passed[2];
    uint64_t xt = passed[3];
    arguments[N_SIZE] = isa_bits(xm, 4, 12);
    arguments[M_SIZE] = isa_bits(xm, 16, 16);
    arguments[TARGET_STRIDE] = isa_bits(xm, 32, 32);
    arguments[SOURCE_STRIDE] = isa_bits(xt, 0, 16);
    arguments[UNIT_FLAG] = isa_bits(xt, 32, 2);
    arguments[QUANT_MODE] = isa_bits(xt, 34, 5);
    arguments[RELU] = isa_bits(xt, 39, 3);
    arguments[CHANNEL_SPLIT] = isa_bits(xt, 42, 1);
    arguments[TO_ND] = isa_bits(xt, 43, 1);
}

#define POINTERS(memory_, alignment_)                                                                                  \
    ISA_OUT("dst", memory_, ISA_TARGET_TYPE, alignment_), ISA_IN("src", ISA_L0C, ISA_SOURCE_TYPE, CUBE_SUM_ROW_BYTES)
#define FIELDS(stride_, split_, to_nd_)                                                                                \
    ISA_LIMITED("n_size", 16, 0, 4095), ISA_UINT("m_size", 16), ISA_LIMITED(stride_, 32, 1, UINT32_MAX),               \
        ISA_UINT("src_stride", 16), ISA_LIMITED("unit_flag_mode", 8, 0, 3), ISA_UINT("quant_pre", 64),                 \
        ISA_LIMITED("relu_pre", 8, 0, RELU_PER_COLUMN), ISA_BOOL(split_), ISA_BOOL(to_nd_)
#define GM_FIELDS FIELDS("dst_stride_dst_d", "channel_split", "nz2nd_en")
#define L1_FIELDS FIELDS("dst_stride", "enable_channel_split", "enable_nz2nd")

static const isa_parameter gm[] = {POINTERS(ISA_GM, 1), GM_FIELDS, ISA_END};
static const isa_parameter l1[] = {POINTERS(ISA_L1, ISA_BLOCK_BYTES), L1_FIELDS, ISA_END};
static const isa_parameter raw_gm[] = {POINTERS(ISA_GM, 1), CUBE_STREAM, GM_FIELDS, ISA_END};
static const isa_parameter raw_l1[] = {POINTERS(ISA_L1, ISA_BLOCK_BYTES), CUBE_STREAM, L1_FIELDS, ISA_END};
static const isa_parameter packed[] = {POINTERS(ISA_GM, 1), ISA_UINT("xm", 64), ISA_UINT("xt", 64), ISA_END};
static const isa_unpacking gm_words = {gm, unpack};
static const isa_unpacking l1_words = {l1, unpack};

static const isa_type_pair gm_types[] = {
    {ISA_FLOAT, ISA_HALF},  {ISA_FLOAT, ISA_BFLOAT16}, {ISA_FLOAT, ISA_INT8},
    {ISA_FLOAT, ISA_UINT8}, ISA_SAME(ISA_FLOAT),       {ISA_INT32, ISA_HALF},
    {ISA_INT32, ISA_INT16}, {ISA_INT32, ISA_INT8},     ISA_SAME(ISA_INT32),
    ISA_TYPES_END,
};
// An untyped target stands for int4.
static const isa_type_pair l1_types[] = {
    {ISA_FLOAT, ISA_HALF},  {ISA_FLOAT, ISA_BFLOAT16}, {ISA_FLOAT, ISA_INT8},
    {ISA_INT32, ISA_HALF},  {ISA_INT32, ISA_INT16},    {ISA_INT32, ISA_INT8},
    {ISA_INT32, ISA_UINT8}, {ISA_FLOAT, ISA_VOID},     {ISA_INT32, ISA_VOID},
    ISA_TYPES_END,
};

// The intrinsics also take each 8-bit target that the C API leaves out.
static const isa_type_pair raw_gm_types[] = {
    {ISA_FLOAT, ISA_HALF},  {ISA_FLOAT, ISA_BFLOAT16}, {ISA_FLOAT, ISA_INT8},  {ISA_FLOAT, ISA_UINT8},
    ISA_SAME(ISA_FLOAT),    {ISA_INT32, ISA_HALF},     {ISA_INT32, ISA_INT16}, {ISA_INT32, ISA_INT8},
    {ISA_INT32, ISA_UINT8}, ISA_SAME(ISA_INT32),       ISA_TYPES_END,
};
static const isa_type_pair raw_l1_types[] = {
    {ISA_FLOAT, ISA_HALF},  {ISA_FLOAT, ISA_BFLOAT16}, {ISA_FLOAT, ISA_INT8},
    {ISA_FLOAT, ISA_UINT8}, {ISA_INT32, ISA_HALF},     {ISA_INT32, ISA_INT16},
    {ISA_INT32, ISA_INT8},  {ISA_INT32, ISA_UINT8},    ISA_TYPES_END,
};

static const isa_form forms[] = {
    CUBE_FORM("asc_copy_l0c2gm", "FIX_L0C_TO_DST", ISA_PIPE_FIX, gm, gm_types, decode, NULL),
    CUBE_FORM("asc_copy_l0c2l1", "FIX_L0C_TO_L1", ISA_PIPE_FIX, l1, l1_types, decode, NULL),
    CUBE_INTRINSIC("copy_matrix_cc_to_gm", "FIX_L0C_TO_DST", ISA_PIPE_FIX, raw_gm, raw_gm_types, .decode = decode),
    CUBE_INTRINSIC("copy_matrix_cc_to_gm", "FIX_L0C_TO_DST", ISA_PIPE_FIX, packed, raw_gm_types, .decode = decode,
                   .unpacking = &gm_words),
    CUBE_INTRINSIC("copy_matrix_cc_to_cbuf", "FIX_L0C_TO_L1", ISA_PIPE_FIX, raw_l1, raw_l1_types, .decode = decode),
    CUBE_INTRINSIC("copy_matrix_cc_to_cbuf", "FIX_L0C_TO_L1", ISA_PIPE_FIX, packed, raw_l1_types, .decode = decode,
                   .unpacking = &l1_words),
};

const isa_family cube_fixpipe_family = ISA_FAMILY(forms);
