// The copies out of L0C: their rows and operand rules.
#include "isa/cube/write_out.h"

#include "isa/cube/quant_modes.h"
#include "isa/numbers.h"

#include <inttypes.h>
#include <math.h>

enum { N_SIZE = 2, M_SIZE, TARGET_STRIDE, SOURCE_STRIDE, UNIT_FLAG, QUANT_MODE, RELU, CHANNEL_SPLIT, TO_ND };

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
    if (call->arguments[RELU] > 1) {
        return isa_refuse(call, ISA_UNSUPPORTED, "relu_pre is %u, and the vendor documents only 0 (off) and 1 (ReLU)",
                          (unsigned)call->arguments[RELU]);
    }
    out->conversion = (cube_conversion){.narrowing = mode->narrowing,
                                        .integer_sums = call->source_type == ISA_INT32,
                                        .relu = call->arguments[RELU],
                                        .saturates = !(call->registers->ctrl >> ISA_CTRL_KEEP_INF_NAN & 1)};
    if (mode->per_column) {
        out->scale_per_column = true;
        instruction->reads_state |= ISA_STATE_FIXPIPE_CONFIG;
        cube_add_source(instruction, ISA_FB, cube->scale_table * CUBE_SCALE_TABLE_UNIT_BYTES, ISA_UINT64);
    } else if (mode->narrowing >= CUBE_SCALE_TO_HALF) {
        out->scale = cube->fixpipe_scale;
        instruction->reads_state |= ISA_STATE_FIXPIPE_SCALE;
        float factor = isa_float_from_bits(cube_scale_factor_bits(out->scale));
        if (mode->narrowing != CUBE_SHIFT_TO_INT16 && factor != 0 && !isnormal(factor)) {
            return isa_refuse(call, ISA_BAD_RANGE,
                              "the scale from asc_set_l0c_copy_prequant is %g; infinity, NaN and subnormals are "
                              "not allowed",
                              factor);
        }
    }
    return true;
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
    instruction->reads_state |= ISA_STATE_FIXPIPE_ND;
    instruction->work.converts_layout = true;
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
    if (arguments[CHANNEL_SPLIT] && (call->target_type != ISA_FLOAT || arguments[TO_ND] || arguments[UNIT_FLAG])) {
        return isa_refuse(call, ISA_BAD_RANGE, "channel split needs float output, no NZ to ND and no unit flag");
    }
    if (!cube_take_unit_flag(instruction, call, arguments[UNIT_FLAG]) || !take_conversion(out, instruction, call) ||
        !(arguments[TO_ND] ? take_rows(out, instruction, call) : take_bands(out, instruction, call))) {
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

#define PARAMETERS(memory_, alignment_, stride_, split_, to_nd_)                                                       \
    {ISA_OUT("dst", memory_, ISA_TARGET_TYPE, alignment_),                                                             \
     ISA_IN("src", ISA_L0C, ISA_SOURCE_TYPE, CUBE_SUM_ROW_BYTES),                                                      \
     ISA_LIMITED("n_size", 16, 0, 4095),                                                                               \
     ISA_UINT("m_size", 16),                                                                                           \
     ISA_LIMITED(stride_, 32, 1, UINT32_MAX),                                                                          \
     ISA_UINT("src_stride", 16),                                                                                       \
     ISA_LIMITED("unit_flag_mode", 8, 0, 3),                                                                           \
     ISA_UINT("quant_pre", 64),                                                                                        \
     ISA_UINT("relu_pre", 8),                                                                                          \
     ISA_BOOL(split_),                                                                                                 \
     ISA_BOOL(to_nd_),                                                                                                 \
     ISA_END}

static const isa_parameter gm[] = PARAMETERS(ISA_GM, 1, "dst_stride_dst_d", "channel_split", "nz2nd_en");
static const isa_parameter l1[] =
    PARAMETERS(ISA_L1, ISA_BLOCK_BYTES, "dst_stride", "enable_channel_split", "enable_nz2nd");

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

static const isa_form forms[] = {
    CUBE_FORM("asc_copy_l0c2gm", "FIX_L0C_TO_DST", ISA_PIPE_FIX, gm, gm_types, decode, NULL),
    CUBE_FORM("asc_copy_l0c2l1", "FIX_L0C_TO_L1", ISA_PIPE_FIX, l1, l1_types, decode, NULL),
};

const isa_family cube_fixpipe_family = ISA_FAMILY(forms);
