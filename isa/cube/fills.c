// Fills of L1, L0A and L0B with a bit pattern.
#include "isa/cube/cube.h"

typedef struct {
    uint32_t pattern;
    uint32_t count, run_bytes, stride_bytes;
} fill;

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const fill *runs = (const void *)instruction->detail;
    isa_footprint_add_rows(boxes, CUBE_TARGET, true, 0, runs->run_bytes, runs->count, runs->stride_bytes);
}

static void fill_runs(const fill *runs, uint8_t *target, uint32_t pattern)
{
    for (size_t run = 0; run < runs->count && runs->run_bytes > 0; run++) {
        cube_fill(target + run * runs->stride_bytes, pattern, runs->run_bytes);
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    const fill *runs = (const void *)instruction->detail;
    fill_runs(runs, instruction->operands[CUBE_TARGET].data, runs->pattern);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    fill_runs((const void *)instruction->detail, shadow->tags[CUBE_TARGET], 0);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
    enum { FIELD_MASK = 0x7fff };
    uint64_t value = call->arguments[1];
    uint64_t config = call->arguments[2];
    uint32_t count = config & FIELD_MASK;
    uint32_t units = config >> 16 & FIELD_MASK;
    uint32_t gap_units = config >> 32 & FIELD_MASK;
    bool in_l1 = instruction->operands[CUBE_TARGET].memory == ISA_L1;
    uint32_t unit_bytes = in_l1 ? ISA_BLOCK_BYTES : ISA_FRACTAL_BYTES;

    *(fill *)(void *)instruction->detail =
        (fill){.pattern = isa_type_bits(call->source_type) == 32 ? (uint32_t)value : cube_pattern_of_16_bits(value),
               .count = count,
               .run_bytes = units * unit_bytes,
               .stride_bytes = (units + gap_units) * unit_bytes};
    instruction->behaviour = &behaviour;
    instruction->work.rate = in_l1 ? "fill_l1" : "fill_l0";
    instruction->work.steps = (uint64_t)count * units;
    instruction->work.bytes = instruction->work.steps * unit_bytes;
    return true;
}

#define PARAMETERS(memory_, alignment_)                                                                                \
    {ISA_OUT("dst", memory_, ISA_TARGET_TYPE, alignment_), ISA_NUMBER("value", ISA_SOURCE_TYPE),                       \
     CUBE_CONFIG("asc_fill_value_config"), ISA_END}

static const isa_parameter l1[] = PARAMETERS(ISA_L1, ISA_BLOCK_BYTES);
static const isa_parameter l0a[] = PARAMETERS(ISA_L0A, ISA_FRACTAL_BYTES);
static const isa_parameter l0b[] = PARAMETERS(ISA_L0B, ISA_FRACTAL_BYTES);

// The source is the type of the value, whose bits are stored whatever the target's type.
static const isa_type_pair types[] = {
    {ISA_UINT32, ISA_HALF},     {ISA_HALF, ISA_HALF},     {ISA_UINT32, ISA_FLOAT},  {ISA_HALF, ISA_FLOAT},
    {ISA_UINT32, ISA_INT16},    {ISA_HALF, ISA_INT16},    {ISA_UINT32, ISA_INT32},  {ISA_HALF, ISA_INT32},
    {ISA_UINT32, ISA_UINT16},   {ISA_HALF, ISA_UINT16},   {ISA_UINT32, ISA_UINT32}, {ISA_HALF, ISA_UINT32},
    {ISA_UINT32, ISA_BFLOAT16}, {ISA_HALF, ISA_BFLOAT16}, ISA_SAME(ISA_BFLOAT16),   ISA_TYPES_END,
};

// The intrinsics take the value last.
static void swap_fields(const uint64_t *passed, uint64_t *arguments)
{
    arguments[1] = passed[2];
    arguments[2] = passed[1];
}

static const isa_parameter raw[] = {ISA_OUT("dst", ISA_L1, ISA_VOID, 0), ISA_UINT("config", 64),
                                    ISA_NUMBER("value", ISA_SOURCE_TYPE), ISA_END};
// An `int` would convert to half as readily as to uint32_t, so it has an overload of its own.
static const isa_type_pair raw_types[] = {
    {ISA_UINT32, ISA_VOID}, {ISA_INT32, ISA_VOID}, {ISA_HALF, ISA_VOID}, ISA_TYPES_END};

#define INTRINSIC(name_, pipe_, parameters_, types_)                                                                   \
    CUBE_INTRINSIC(name_, "SET_2D", pipe_, raw, types_,                                                                \
                   .unpacking = (&(const isa_unpacking){parameters_, swap_fields}), .decode = decode)
#define FILLS(name_, intrinsic_, pipe_, parameters_)                                                                   \
    CUBE_FORM(name_, "SET_2D", pipe_, parameters_, types, decode, NULL),                                               \
        INTRINSIC(intrinsic_, pipe_, parameters_, raw_types),                                                          \
        INTRINSIC(intrinsic_ "_bf16", pipe_, parameters_, ISA_ONLY(ISA_BFLOAT16, ISA_BFLOAT16))

static const isa_form forms[] = {
    FILLS("asc_fill_l1", "create_cbuf_matrix", ISA_PIPE_MTE2, l1),
    FILLS("asc_fill_l0a", "create_ca_matrix", ISA_PIPE_MTE1, l0a),
    FILLS("asc_fill_l0b", "create_cb_matrix", ISA_PIPE_MTE1, l0b),
};

const isa_family cube_fill_family = ISA_FAMILY(forms);
