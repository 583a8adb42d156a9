// The loads from L1 that transpose a square in each repeat: one fractal of 16-bit elements, or two of the others.
#include "isa/cube/transpose.h"

typedef struct {
    int64_t source_offset_bytes, source_step_bytes;
    uint32_t target_step_bytes, second_fractal_bytes;
    uint32_t repeats, element_bytes, fractals;
} squares;

enum { HALF_FRACTAL_BYTES = ISA_FRACTAL_BYTES / 2 };

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const squares *load = (const void *)instruction->detail;
    int64_t back_bytes = load->source_step_bytes < 0 ? -load->source_step_bytes : 0;
    isa_footprint_add_rows(boxes, CUBE_SOURCE, false, load->source_offset_bytes - (load->repeats - 1) * back_bytes,
                           load->fractals * ISA_FRACTAL_BYTES, load->repeats,
                           back_bytes ? back_bytes : load->source_step_bytes);
    isa_box target = {.operand = CUBE_TARGET, .write = true, .run_bytes = ISA_FRACTAL_BYTES, .count = {1, 1, 1}};
    int by_repeat = load->target_step_bytes > load->second_fractal_bytes;
    target.count[by_repeat] = load->repeats;
    target.stride_bytes[by_repeat] = load->target_step_bytes;
    target.count[!by_repeat] = load->fractals;
    target.stride_bytes[!by_repeat] = load->second_fractal_bytes;
    isa_footprint_add(boxes, target);
}

static void move(const squares *load, uint8_t *target, const uint8_t *source)
{
    for (int64_t repeat = 0; repeat < load->repeats; repeat++) {
        const uint8_t *from = source + (load->source_offset_bytes + repeat * load->source_step_bytes);
        uint8_t *to = target + repeat * load->target_step_bytes;
        if (load->element_bytes == 1) {
            cube_transpose(to, to + load->second_fractal_bytes, from, 1);
        } else if (load->element_bytes == 2) {
            cube_transpose(to, to + HALF_FRACTAL_BYTES, from, 2);
        } else {
            // Two fractals side by side are four squares of 8 x 8.
            for (size_t square = 0; square < 4; square++) {
                uint8_t *upper = to + square % 2 * load->second_fractal_bytes + square / 2 * HALF_FRACTAL_BYTES;
                cube_transpose(upper, upper + HALF_FRACTAL_BYTES / 2, from + square * HALF_FRACTAL_BYTES, 4);
            }
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    move((const void *)instruction->detail, instruction->operands[CUBE_TARGET].data,
         instruction->operands[CUBE_SOURCE].data);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    move((const void *)instruction->detail, shadow->tags[CUBE_TARGET], shadow->tags[CUBE_SOURCE]);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
    enum { INDEX = 2, REPEAT, SOURCE_STRIDE, TARGET_GAP, DECREMENT, FRACTAL_GAP };
    const uint64_t *arguments = call->arguments;
    squares *load = (void *)instruction->detail;
    load->repeats = arguments[REPEAT];
    load->element_bytes = isa_type_bits(call->source_type) / 8;
    load->fractals = load->element_bytes == 2 ? 1 : 2;
    int64_t square_bytes = load->fractals * ISA_FRACTAL_BYTES;
    load->source_offset_bytes = (int64_t)arguments[INDEX] * square_bytes;
    load->source_step_bytes = (int64_t)arguments[SOURCE_STRIDE] * (arguments[DECREMENT] ? -square_bytes : square_bytes);
    load->target_step_bytes = (arguments[TARGET_GAP] + 1) * ISA_FRACTAL_BYTES;
    load->second_fractal_bytes = (arguments[FRACTAL_GAP] + 1) * ISA_FRACTAL_BYTES;

    if (load->repeats > 0 && load->source_offset_bytes + (load->repeats - 1) * load->source_step_bytes < 0) {
        return isa_refuse(call, ISA_BAD_RANGE, "%u repeats step back from square %u, by %u each, to before square 0",
                          load->repeats, (unsigned)arguments[INDEX], (unsigned)arguments[SOURCE_STRIDE]);
    }
    if (load->fractals == 2 && load->second_fractal_bytes % load->target_step_bytes == 0 &&
        load->second_fractal_bytes / load->target_step_bytes < load->repeats) {
        return isa_refuse(call, ISA_BAD_OVERLAP,
                          "each repeat writes two fractals, and with a dst_gap of %u and a dst_frac_gap of %u a later "
                          "repeat overwrites the second",
                          (unsigned)arguments[TARGET_GAP], (unsigned)arguments[FRACTAL_GAP]);
    }
    instruction->behaviour = &behaviour;
    instruction->work.rate = cube_load_rate(instruction->operands[CUBE_TARGET].memory);
    instruction->work.steps = load->repeats * load->fractals;
    instruction->work.bytes = instruction->work.steps * ISA_FRACTAL_BYTES;
    return true;
}

#define PARAMETERS(memory_)                                                                                            \
    {ISA_OUT("dst", memory_, ISA_TARGET_TYPE, ISA_FRACTAL_BYTES),                                                      \
     ISA_IN("src", ISA_L1, ISA_SOURCE_TYPE, ISA_BLOCK_BYTES),                                                          \
     ISA_UINT("index_id", 16),                                                                                         \
     ISA_UINT("repeat", 8),                                                                                            \
     ISA_UINT("src_stride", 16),                                                                                       \
     ISA_UINT("dst_gap", 16),                                                                                          \
     ISA_BOOL("enable_addr_decrement"),                                                                                \
     ISA_UINT("dst_frac_gap", 16),                                                                                     \
     ISA_END}

static const isa_parameter l0a[] = PARAMETERS(ISA_L0A);
static const isa_parameter l0b[] = PARAMETERS(ISA_L0B);

static const isa_form forms[] = {
    CUBE_FORM("asc_copy_l12l0a_trans", "LOAD_2D_TRANSPOSE", ISA_PIPE_MTE1, l0a, cube_byte_fractal_types, decode, NULL),
    CUBE_FORM("asc_copy_l12l0b_trans", "LOAD_2D_TRANSPOSE", ISA_PIPE_MTE1, l0b, cube_byte_fractal_types, decode, NULL),
};

const isa_family cube_transposing_family = ISA_FAMILY(forms);
