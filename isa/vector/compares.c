// Compares, and the compare register.
#include "isa/vector/formula.h"

// A relation is the set of outcomes for which it holds. A NaN has none, so even "not equal" is false for it.
enum { LESS = 1, EQUAL = 2, GREATER = 4 };
enum { REGISTER_BYTES = VECTOR_MAX_LANES / 8 };

typedef struct {
    vector_walk walk;
    uint32_t scalar;
    uint8_t type;     // isa_type
    uint8_t relation; //
} compare_detail;

FITS_DETAIL(compare_detail);

static bool to_register(const compare_detail *detail)
{
    return detail->walk.streams[0].operand == VECTOR_NO_OPERAND;
}

static double value_of(uint32_t bits, isa_type type)
{
    return type == ISA_INT32 ? (double)(int32_t)bits : isa_real_value(bits, type);
}

static unsigned outcome_of(double x, double y)
{
    if (x < y) {
        return LESS;
    }
    if (x > y) {
        return GREATER;
    }
    return x == y ? EQUAL : 0;
}

// Bits must be set in order: the first of a byte clears the rest.
static void set_bit(uint8_t *bits, size_t index, bool value)
{
    uint8_t earlier = index % 8 == 0 ? 0 : bits[index / 8];
    bits[index / 8] = earlier | (unsigned)value << index % 8;
}

static void compare_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    const compare_detail *detail = argument;
    unsigned bits = isa_type_bits(detail->type);
    for (size_t i = 0; i < lanes; i++) {
        double x = value_of(vector_element(a, i, bits), detail->type);
        double y = value_of(b ? vector_element(b, i, bits) : detail->scalar, detail->type);
        bool holds = detail->relation & outcome_of(x, y);
        if (to_register(detail)) {
            target[i] = holds;
        } else {
            set_bit(target, i, holds);
        }
    }
}

// A compare into UB takes whole repeats, so the last useful lanes often share their byte with undefined ones. To
// raise no false alarm, a byte of results is undefined only if all of its lanes are.
static uint8_t tag_of_byte(const uint8_t lane_tags[8])
{
    return memchr(lane_tags, 0, 8) ? 0 : isa_largest_tag(0, lane_tags, 8);
}

static void compare_tag_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    const compare_detail *detail = argument;
    size_t element_bytes = isa_type_bits(detail->type) / 8;
    uint8_t lane_tags[8];
    for (size_t i = 0; i < lanes; i++) {
        uint8_t tag = isa_largest_tag(0, a + i * element_bytes, element_bytes);
        lane_tags[i % 8] = b ? isa_largest_tag(tag, b + i * element_bytes, element_bytes) : tag;
        if (to_register(detail)) {
            target[i] = lane_tags[i % 8];
        } else if (i % 8 == 7) {
            target[i / 8] = tag_of_byte(lane_tags);
        }
    }
}

static void run_compare(const isa_instruction *instruction, uint8_t *const *data, uint8_t *lane_register,
                        vector_kernel *kernel)
{
    const compare_detail *detail = DETAIL(compare_detail, instruction);
    vector_map(&detail->walk, to_register(detail) ? (uint8_t *[]){lane_register, data[0], data[1]} : data, false,
               kernel, detail);
}

static void execute_compare(const isa_instruction *instruction, const isa_context *context)
{
    uint8_t *data[ISA_MAX_OPERANDS];
    run_compare(instruction, vector_operand_data(instruction, data), context->results->compare_mask, compare_kernel);
}

static void propagate_compare(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    run_compare(instruction, shadow->tags, context->results->compare_tags, compare_tag_kernel);
}

static const isa_behaviour compare_behaviour = {
    .footprint = vector_footprint, .execute = execute_compare, .propagate = propagate_compare};

// Adds the sources, whose strides follow those of the target, which mean nothing here.
static compare_detail *add_compared(isa_instruction *instruction, isa_call *call, int first_operand, int repeat_field)
{
    compare_detail *detail = DETAIL(compare_detail, instruction);
    int sources = instruction->operand_count - first_operand;
    const uint64_t *block_strides = &call->arguments[repeat_field + 2];
    for (int i = 0; i < sources; i++) {
        vector_add_blocks(&detail->walk, instruction, call, first_operand + i, isa_type_bits(call->source_type),
                          block_strides[i], block_strides[sources + 1 + i]);
    }
    detail->type = call->source_type;
    detail->relation = *(const uint8_t *)instruction->form->variant;
    vector_count_work(&detail->walk, instruction, "vector_basic", 1);
    instruction->behaviour = &compare_behaviour;
    return detail;
}

static unsigned lanes_of(const isa_call *call)
{
    return 8 * VECTOR_REPEAT_BYTES / isa_type_bits(call->source_type);
}

static bool decode_to_memory(isa_instruction *instruction, isa_call *call)
{
    enum { SCALAR = 2, REPEAT };
    vector_walk *walk = DETAIL(vector_walk, instruction);
    vector_walk_unmasked(walk, lanes_of(call), call->arguments[REPEAT]);
    vector_add_packed(walk, 0, 1);
    add_compared(instruction, call, 1, REPEAT)->scalar = call->arguments[SCALAR];
    for (int stream = 1; stream < walk->stream_count; stream++) {
        if (!vector_check_overlap(walk, instruction, call, stream, VECTOR_SAME_REPEAT)) {
            return false;
        }
    }
    return true;
}

static bool decode_to_register(isa_instruction *instruction, isa_call *call)
{
    enum { REPEAT = 2 };
    vector_walk *walk = DETAIL(vector_walk, instruction);
    vector_walk_masked(walk, instruction, call, lanes_of(call), REPEAT, false);
    // The register holds one repeat, whatever is asked for.
    if (walk->repeats > 0 || !vector_ctrl_bit(call, ISA_CTRL_COUNTER_MASK)) {
        walk->repeats = 1;
        walk->tail_lanes = 0;
    }
    vector_add_packed(walk, VECTOR_NO_OPERAND, 8);
    add_compared(instruction, call, 0, REPEAT);
    instruction->writes_state |= ISA_STATE_COMPARE_MASK;
    // Not so, but the register's tags must follow every instruction that sets or uses it.
    instruction->makes_undefined = true;
    return true;
}

static void register_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    isa_footprint_add_rows(footprint, 0, instruction->operands[0].writes, 0, REGISTER_BYTES, 1, 0);
}

static void store_register(const isa_instruction *instruction, const isa_context *context)
{
    for (size_t lane = 0; lane < VECTOR_MAX_LANES; lane++) {
        set_bit(instruction->operands[0].data, lane, context->results->compare_mask[lane]);
    }
}

static void store_register_tags(const isa_instruction *instruction, const isa_shadow *shadow,
                                const isa_context *context)
{
    (void)instruction;
    for (size_t byte = 0; byte < REGISTER_BYTES; byte++) {
        shadow->tags[0][byte] = tag_of_byte(&context->results->compare_tags[8 * byte]);
    }
}

static void load_register(const isa_instruction *instruction, const isa_context *context)
{
    for (size_t lane = 0; lane < VECTOR_MAX_LANES; lane++) {
        context->results->compare_mask[lane] = instruction->operands[0].data[lane / 8] >> lane % 8 & 1;
    }
}

static void load_register_tags(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)instruction;
    for (size_t lane = 0; lane < VECTOR_MAX_LANES; lane++) {
        context->results->compare_tags[lane] = shadow->tags[0][lane / 8];
    }
}

static bool decode_register_store(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour behaviour = {
        .footprint = register_footprint, .execute = store_register, .propagate = store_register_tags};
    (void)call;
    instruction->reads_state = ISA_STATE_COMPARE_MASK;
    instruction->makes_undefined = true;
    instruction->work = (isa_work){.rate = "vector_basic", .steps = 1, .bytes = REGISTER_BYTES};
    instruction->behaviour = &behaviour;
    return true;
}

static bool decode_register_load(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour behaviour = {
        .footprint = register_footprint, .execute = load_register, .propagate = load_register_tags};
    (void)call;
    instruction->writes_state = ISA_STATE_COMPARE_MASK;
    instruction->makes_undefined = true;
    instruction->work = (isa_work){.rate = "vector_basic", .steps = 1};
    instruction->behaviour = &behaviour;
    return true;
}

static const isa_parameter two_to_register[] = {UB_SOURCE("src0"), UB_SOURCE("src1"), TWO_SOURCE_FIELDS, ISA_END};
static const isa_parameter register_store[] = {ISA_OUT("dst", ISA_UB, ISA_VOID, REGISTER_BYTES), ISA_END};
static const isa_parameter register_load[] = {ISA_IN("sel_mask", ISA_UB, ISA_VOID, REGISTER_BYTES), ISA_END};

static const isa_type_pair ordered_types[] = {{ISA_HALF, ISA_UINT8}, {ISA_FLOAT, ISA_UINT8}, ISA_TYPES_END};
static const isa_type_pair equality_types[] = {
    {ISA_HALF, ISA_UINT8}, {ISA_FLOAT, ISA_UINT8}, {ISA_INT32, ISA_UINT8}, ISA_TYPES_END};

#define RELATION(outcomes_) (&(const uint8_t){outcomes_})
#define COMPARE_ROWS(relation_, types_, outcomes_)                                                                     \
    VECTOR_PAIR("asc_" relation_, "vcmp_" relation_, "VCMP", two_to_register, vector_real_types, decode_to_register,   \
                RELATION(outcomes_)),                                                                                  \
        VECTOR_PAIR("asc_" relation_, "vcmpv_" relation_, "VCMPV", vector_binary_by_repeat, types_, decode_to_memory,  \
                    RELATION(outcomes_)),                                                                              \
        VECTOR_PAIR("asc_" relation_ "_scalar", "vcmpvs_" relation_, "VCMPVS", vector_scalar_by_repeat, types_,        \
                    decode_to_memory, RELATION(outcomes_))

static const isa_form forms[] = {
    COMPARE_ROWS("eq", equality_types, EQUAL),
    COMPARE_ROWS("ne", ordered_types, LESS | GREATER),
    COMPARE_ROWS("lt", ordered_types, LESS),
    COMPARE_ROWS("le", ordered_types, LESS | EQUAL),
    COMPARE_ROWS("gt", ordered_types, GREATER),
    COMPARE_ROWS("ge", ordered_types, GREATER | EQUAL),
    VECTOR_ROW("asc_get_cmp_mask", "GET_CMPMASK", register_store, NULL, false, decode_register_store, NULL),
    VECTOR_ROW("asc_set_cmp_mask", "SET_CMPMASK", register_load, NULL, false, decode_register_load, NULL),
    VECTOR_ROW("get_cmpmask", "GET_CMPMASK", register_store, NULL, false, decode_register_store, NULL),
    VECTOR_ROW("set_cmpmask", "SET_CMPMASK", register_load, NULL, false, decode_register_load, NULL),
};

const isa_family vector_compare_family = ISA_FAMILY(forms);
