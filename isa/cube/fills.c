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
        (fill){.pattern = call->source_type == ISA_UINT32 ? (uint32_t)value : cube_pattern_of_16_bits(value),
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

static const isa_form forms[] = {
    CUBE_FORM("asc_fill_l1", "SET_2D", ISA_PIPE_MTE2, l1, types, decode, NULL),
    CUBE_FORM("asc_fill_l0a", "SET_2D", ISA_PIPE_MTE1, l0a, types, decode, NULL),
    CUBE_FORM("asc_fill_l0b", "SET_2D", ISA_PIPE_MTE1, l0b, types, decode, NULL),
};

const isa_family cube_fill_family = ISA_FAMILY(forms);
