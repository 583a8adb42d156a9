// Loads from L1 that transpose each square of fractals.
#include "isa/cube/load_transposed.h"

#include "isa/cube/transpose.h"

#include <stdlib.h>

typedef struct {
    int64_t source_offset_bytes, source_step_bytes;
    uint32_t target_step_bytes, fractal_step_bytes;
    uint32_t repeats, fractals;
    uint32_t element_bytes; // 0 for int4
} squares;

enum { HALF_FRACTAL_BYTES = ISA_FRACTAL_BYTES / 2 };

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const squares *load = (const void *)instruction->detail;
    int64_t last_offset_bytes = load->source_offset_bytes + (load->repeats - 1) * load->source_step_bytes;
    isa_footprint_add_rows(boxes, CUBE_SOURCE, false,
                           load->source_step_bytes < 0 ? last_offset_bytes : load->source_offset_bytes,
                           load->fractals * ISA_FRACTAL_BYTES, load->repeats, llabs(load->source_step_bytes));
    cube_grid fractals = {ISA_FRACTAL_BYTES, load->repeats, load->target_step_bytes, load->fractals,
                          load->fractal_step_bytes};
    cube_add_target_matrices(boxes, fractals, 1, 0);
}

// A byte of transposed int4 has an element from each of two rows, found at `shift` in the bytes `even` and `odd`.
typedef uint8_t int4_joiner(uint8_t even, uint8_t odd, unsigned shift);

static uint8_t join_elements(uint8_t even, uint8_t odd, unsigned shift)
{
    return (even >> shift & 0xf) | (odd >> shift & 0xf) << 4;
}

static uint8_t join_tags(uint8_t even, uint8_t odd, unsigned shift)
{
    (void)shift;
    return isa_larger_tag(even, odd);
}

CUBE_INLINE void transpose_int4(const squares *load, uint8_t *target, const uint8_t *source, int4_joiner *join)
{
    for (size_t row = 0; row < 2 * ISA_BLOCK_BYTES; row++) {
        uint8_t *line = target + row / CUBE_SIDE * load->fractal_step_bytes + row % CUBE_SIDE * ISA_BLOCK_BYTES;
        for (size_t byte = 0; byte < ISA_BLOCK_BYTES; byte++) {
            const uint8_t *even = source + 2 * byte * ISA_BLOCK_BYTES + row / 2;
            line[byte] = join(even[0], even[ISA_BLOCK_BYTES], row % 2 * 4);
        }
    }
}

static void transpose_repeat(const squares *load, cube_transposer *transpose, uint8_t *target, const uint8_t *source)
{
    if (load->element_bytes == 1) {
        transpose(target, target + load->fractal_step_bytes, source, 1);
    } else if (load->element_bytes == 2) {
        transpose(target, target + HALF_FRACTAL_BYTES, source, 2);
    } else {
        // Two fractals side by side are four squares of 8 x 8.
        for (size_t square = 0; square < 4; square++) {
            uint8_t *upper = target + square % 2 * load->fractal_step_bytes + square / 2 * HALF_FRACTAL_BYTES;
            transpose(upper, upper + HALF_FRACTAL_BYTES / 2, source + square * HALF_FRACTAL_BYTES, 4);
        }
    }
}

CUBE_INLINE void move(const squares *load, uint8_t *target, const uint8_t *source, isa_simd_level simd,
                      int4_joiner *join)
{
    for (int64_t repeat = 0; repeat < load->repeats; repeat++) {
        const uint8_t *from = source + (load->source_offset_bytes + repeat * load->source_step_bytes);
        uint8_t *to = target + repeat * load->target_step_bytes;
        if (load->element_bytes == 0) {
            transpose_int4(load, to, from, join);
        } else {
            transpose_repeat(load, CUBE_AT_LEVEL(cube_transpose, simd), to, from);
        }
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    move((const void *)instruction->detail, instruction->operands[CUBE_TARGET].data,
         instruction->operands[CUBE_SOURCE].data, context->simd, join_elements);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    move((const void *)instruction->detail, shadow->tags[CUBE_TARGET], shadow->tags[CUBE_SOURCE], context->simd,
         join_tags);
}

static uint32_t fractals_in_square(isa_type type)
{
    if (type == ISA_INT4) {
        return 4;
    }
    return isa_type_bits(type) == 16 ? 1 : 2;
}

bool cube_issue_squares(isa_instruction *instruction, isa_call *call, cube_square_fields fields)
{
    static const isa_behaviour behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
    squares *load = (void *)instruction->detail;
    load->repeats = fields.repeats;
    load->element_bytes = isa_type_bits(call->source_type) / 8;
    load->fractals = fractals_in_square(call->source_type);
    int64_t square_bytes = load->fractals * ISA_FRACTAL_BYTES;
    load->source_offset_bytes = (int64_t)fields.first * square_bytes;
    load->source_step_bytes = (int64_t)fields.source_stride * (fields.steps_back ? -square_bytes : square_bytes);
    load->target_step_bytes = (fields.target_gap + 1) * ISA_FRACTAL_BYTES;
    load->fractal_step_bytes = (fields.fractal_gap + 1) * ISA_FRACTAL_BYTES;

    if (load->repeats > 0 && load->source_offset_bytes + (load->repeats - 1) * load->source_step_bytes < 0) {
        return isa_refuse(call, ISA_BAD_RANGE, "%u repeats step back from square %u, by %u each, to before square 0",
                          load->repeats, (unsigned)fields.first, (unsigned)fields.source_stride);
    }
    cube_grid square = {ISA_FRACTAL_BYTES, load->fractals, load->fractal_step_bytes, 1, 0};
    if (cube_matrices_overlap(square, load->repeats, load->target_step_bytes)) {
        return isa_refuse(call, ISA_BAD_OVERLAP,
                          "each repeat writes %u fractals, and with a dst_gap of %u and a dst_frac_gap of %u a later "
                          "repeat overwrites one",
                          load->fractals, (unsigned)fields.target_gap, (unsigned)fields.fractal_gap);
    }
    instruction->behaviour = &behaviour;
    instruction->work.rate = cube_load_rate(instruction->operands[CUBE_TARGET].memory);
    instruction->work.steps = load->repeats * load->fractals;
    instruction->work.bytes = instruction->work.steps * ISA_FRACTAL_BYTES;
    return true;
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    enum { INDEX = 2, REPEAT, SOURCE_STRIDE, TARGET_GAP, DECREMENT, FRACTAL_GAP };
    const uint64_t *arguments = call->arguments;
    return cube_issue_squares(instruction, call,
                              (cube_square_fields){.first = arguments[INDEX],
                                                   .repeats = arguments[REPEAT],
                                                   .source_stride = arguments[SOURCE_STRIDE],
                                                   .target_gap = arguments[TARGET_GAP],
                                                   .fractal_gap = arguments[FRACTAL_GAP],
                                                   .steps_back = arguments[DECREMENT]});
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
    CUBE_FORMS("asc_copy_l12l0a_trans", "load_cbuf_to_ca_transpose", "LOAD_2D_TRANSPOSE", ISA_PIPE_MTE1, l0a,
               cube_byte_fractal_types, decode, NULL),
    CUBE_FORMS("asc_copy_l12l0b_trans", "load_cbuf_to_cb_transpose", "LOAD_2D_TRANSPOSE", ISA_PIPE_MTE1, l0b,
               cube_byte_fractal_types, decode, NULL),
    CUBE_INTRINSIC("load_cbuf_to_cb_transpose_s4", "LOAD_2D_TRANSPOSE", ISA_PIPE_MTE1, l0b,
                   ISA_ONLY(ISA_INT4, ISA_INT4), .decode = decode),
};

const isa_family cube_transposing_family = ISA_FAMILY(forms);
