// The call that fills a block from each element of its source.
#include "isa/vector/formula.h"

static void broadcast_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    (void)b;
    bool is_wide = ((const vector_walk *)argument)->streams[1].element_bits == 32;
    for (size_t i = 0; i < lanes; i++) {
        uint64_t word = is_wide ? vector_element(a, i, 32) * UINT64_C(0x100000001)
                                : vector_element(a, i, 16) * UINT64_C(0x1000100010001);
        memcpy(target + i * ISA_BLOCK_BYTES, (uint64_t[]){word, word, word, word}, ISA_BLOCK_BYTES);
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    uint8_t *data[ISA_MAX_OPERANDS];
    const vector_walk *walk = DETAIL(vector_walk, instruction);
    vector_map(walk, vector_operand_data(instruction, data), false, broadcast_kernel, walk);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const vector_walk *walk = DETAIL(vector_walk, instruction);
    vector_map(walk, shadow->tags, false, broadcast_kernel, walk);
}

static const isa_behaviour behaviour = {.footprint = vector_footprint, .execute = execute, .propagate = propagate};

static bool decode(isa_instruction *instruction, isa_call *call)
{
    enum { BLOCK_STRIDE = 2, REPEAT_STRIDE, REPEAT };
    const uint64_t *arguments = call->arguments;
    vector_walk *walk = DETAIL(vector_walk, instruction);
    vector_walk_unmasked(walk, ISA_BLOCKS_PER_REPEAT, arguments[REPEAT]);
    vector_add_blocks(walk, instruction, call, 0, 8 * ISA_BLOCK_BYTES, arguments[BLOCK_STRIDE],
                      arguments[REPEAT_STRIDE]);
    vector_add_packed(walk, 1, isa_type_bits(call->source_type));
    vector_count_work(walk, instruction, "vector_basic", 0);
    instruction->behaviour = &behaviour;
    return vector_check_overlap(walk, instruction, call, 1, VECTOR_APART);
}

static const isa_parameter broadcast[] = {
    UB_TARGET("dst"), UB_SOURCE("src"), ISA_UINT("dst_block_stride", 16), ISA_UINT("dst_repeat_stride", 16),
    REPEAT_FIELD,     ISA_END};

static const isa_form forms[] = {
    VECTOR_ROW("asc_brcb", "VBRCB", broadcast, vector_unsigned_types, true, decode, NULL),
    VECTOR_INTRINSIC("vbrcb", "VBRCB", broadcast, vector_storable_types, .decode = decode),
};

const isa_family vector_broadcast_family = ISA_FAMILY(forms);
