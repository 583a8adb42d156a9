// Loads of whole fractals, from GM or L1.
#include "isa/cube/bursts.h"
#include "isa/cube/load_transposed.h"

#include <inttypes.h>

typedef struct {
    uint64_t first, repeats, source_stride, target_gap;
    bool transposes, steps_back;
} fractal_fields;

enum { FIRST = 2, REPEAT, SOURCE_STRIDE, TARGET_GAP };

static bool issue_transposed(isa_instruction *instruction, isa_call *call, fractal_fields fields)
{
    if (isa_type_bits(call->source_type) != 16) {
        return isa_refuse(call, ISA_BAD_RANGE, "it transposes only 16-bit elements, not %s",
                          isa_type_name(call->source_type));
    }
    return cube_issue_squares(instruction, call,
                              (cube_square_fields){.first = fields.first,
                                                   .repeats = fields.repeats,
                                                   .source_stride = fields.source_stride,
                                                   .target_gap = fields.target_gap,
                                                   .steps_back = fields.steps_back});
}

static bool issue(isa_instruction *instruction, isa_call *call, fractal_fields fields)
{
    if (fields.transposes) {
        return issue_transposed(instruction, call, fields);
    }
    cube_bursts bursts = {.source_offset_bytes = fields.first * ISA_FRACTAL_BYTES,
                          .count = fields.repeats,
                          .run_bytes = ISA_FRACTAL_BYTES,
                          .source_stride_bytes = fields.source_stride * ISA_FRACTAL_BYTES,
                          .target_stride_bytes = (fields.target_gap + 1) * ISA_FRACTAL_BYTES};
    if (fields.steps_back && fields.repeats > 0) {
        uint64_t span = (fields.repeats - 1) * fields.source_stride;
        if (span > fields.first) {
            return isa_refuse(call, ISA_BAD_RANGE, "it steps back %" PRIu64 " fractals from fractal %" PRIu64, span,
                              fields.first);
        }
        bursts.source_offset_bytes -= span * ISA_FRACTAL_BYTES;
        bursts.reverses = true;
    }
    cube_issue_bursts(instruction, &bursts);
    if (instruction->operands[CUBE_SOURCE].memory == ISA_L1) {
        instruction->work.rate = cube_load_rate(instruction->operands[CUBE_TARGET].memory);
        instruction->work.steps = fields.repeats;
    }
    return true;
}

// What an overload has after its source's stride.
typedef struct {
    bool has_gap, has_transpose, has_direction;
} overload;

static bool decode(isa_instruction *instruction, isa_call *call)
{
    const overload *has = instruction->form->variant;
    const uint64_t *arguments = call->arguments;
    fractal_fields fields = {
        .first = arguments[FIRST], .repeats = arguments[REPEAT], .source_stride = arguments[SOURCE_STRIDE]};
    const uint64_t *next = &arguments[TARGET_GAP];
    if (has->has_gap) {
        fields.target_gap = *next++;
    }
    if (has->has_transpose) {
        fields.transposes = *next++;
    }
    fields.steps_back = has->has_direction && *next;
    return issue(instruction, call, fields);
}

#define FRACTALS(target_, source_, index_)                                                                             \
    ISA_OUT("dst", target_, ISA_TARGET_TYPE, (target_) == ISA_L1 ? ISA_BLOCK_BYTES : ISA_FRACTAL_BYTES),               \
        ISA_IN("src", source_, ISA_SOURCE_TYPE, (source_) == ISA_L1 ? ISA_BLOCK_BYTES : 1), ISA_UINT(index_, 16),      \
        ISA_UINT("repeat", 8), ISA_UINT("src_stride", 16)
#define FROM_GM(target_) FRACTALS(target_, ISA_GM, "base_idx")
#define FROM_L1(target_) FRACTALS(target_, ISA_L1, "start_index")
#define GAP ISA_UINT("dst_gap", 16)
#define WAIT ISA_OFF("hw_wait_ctrl")
#define TRANSPOSE ISA_BOOL("transpose")
#define DIRECTION ISA_ENUM("addr_cal_mode", "addr_cal_mode_t", 1)
#define LIST(...) ((const isa_parameter[]){__VA_ARGS__, ISA_END})

static const overload gap = {.has_gap = true};
static const overload nothing = {0};
static const overload gap_and_direction = {.has_gap = true, .has_direction = true};
static const overload transpose = {.has_transpose = true};
static const overload everything = {true, true, true};

#define LOAD(name_, pipe_, types_, overload_, ...)                                                                     \
    CUBE_INTRINSIC(name_, "LOAD_2D", pipe_, LIST(__VA_ARGS__), types_, .decode = decode, .variant = &(overload_))
#define GM_LOADS(name_, target_)                                                                                       \
    LOAD(name_, ISA_PIPE_MTE2, cube_byte_fractal_types, nothing, FROM_GM(target_), CUBE_STREAM),                       \
        LOAD(name_, ISA_PIPE_MTE2, cube_byte_fractal_types, gap_and_direction, FROM_GM(target_), GAP, CUBE_STREAM,     \
             DIRECTION),                                                                                               \
        LOAD(name_, ISA_PIPE_MTE2, cube_byte_fractal_types, gap_and_direction, FROM_GM(target_), GAP, CUBE_STREAM,     \
             WAIT, DIRECTION)
#define L1_LOADS(name_, target_, types_)                                                                               \
    LOAD(name_, ISA_PIPE_MTE1, types_, transpose, FROM_L1(target_), CUBE_STREAM, TRANSPOSE),                           \
        LOAD(name_, ISA_PIPE_MTE1, types_, everything, FROM_L1(target_), GAP, CUBE_STREAM, TRANSPOSE, DIRECTION),      \
        LOAD(name_, ISA_PIPE_MTE1, types_, everything, FROM_L1(target_), GAP, CUBE_STREAM, WAIT, TRANSPOSE, DIRECTION)

static const isa_form forms[] = {
    CUBE_FORM("asc_copy_gm2l1", "LOAD_2D", ISA_PIPE_MTE2, LIST(FROM_GM(ISA_L1), GAP), cube_byte_fractal_types, decode,
              &gap),
    CUBE_FORM("asc_copy_gm2l0a", "LOAD_2D", ISA_PIPE_MTE2, LIST(FROM_GM(ISA_L0A), GAP), cube_fractal_types, decode,
              &gap),
    CUBE_FORM("asc_copy_gm2l0b", "LOAD_2D", ISA_PIPE_MTE2, LIST(FROM_GM(ISA_L0B), GAP), cube_fractal_types, decode,
              &gap),
    CUBE_FORM("asc_copy_l12l0a", "LOAD_2D", ISA_PIPE_MTE1, LIST(FROM_L1(ISA_L0A), GAP), cube_fractal_types, decode,
              &gap),
    CUBE_FORM("asc_copy_l12l0b", "LOAD_2D", ISA_PIPE_MTE1, LIST(FROM_L1(ISA_L0B), GAP), cube_fractal_types, decode,
              &gap),
    GM_LOADS("load_gm_to_cbuf", ISA_L1),
    GM_LOADS("load_gm_to_ca", ISA_L0A),
    GM_LOADS("load_gm_to_cb", ISA_L0B),
    L1_LOADS("load_cbuf_to_ca", ISA_L0A, cube_byte_fractal_types),
    L1_LOADS("load_cbuf_to_cb", ISA_L0B, cube_byte_fractal_types),
    L1_LOADS("load_cbuf_to_ca_s4", ISA_L0A, ISA_ONLY(ISA_INT4, ISA_INT4)),
    L1_LOADS("load_cbuf_to_cb_s4", ISA_L0B, ISA_ONLY(ISA_INT4, ISA_INT4)),
};

const isa_family cube_load2d_family = ISA_FAMILY(forms);
