// Select, which takes each lane from one of two sources, by a bit in the compare register or in UB.
#include "isa/vector/formula.h"

// The modes of vsel.
typedef enum { BITS_IN_REGISTER, SCALAR_AND_BITS_IN_UB, BITS_IN_UB } select_mode;

enum { TARGET, FIRST, SECOND, REPEAT };

typedef struct {
    vector_walk walk;
    uint32_t scalar;
    bool scalar_in_register;
    uint8_t bits_operand; // 0 if the compare register chooses
} select_detail;

FITS_DETAIL(select_detail);

// One pass over the lanes, for values or for tags.
typedef struct {
    const select_detail *detail;
    // The compare register has a byte for each lane, and UB has a bit.
    const uint8_t *choices;     // NULL when moving tags in a run without values
    const uint8_t *choice_tags; // only when moving tags
    uint32_t scalar;
    size_t *next_bit; // in UB, where each repeat uses up its own
} selection;

// The byte of `choices`, or of their tags, for the i-th lane of a kernel's call.
static size_t choice_byte(const selection *by, size_t i)
{
    return by->detail->bits_operand ? (*by->next_bit + i) / 8 : i & (by->detail->walk.lanes - 1);
}

static bool takes_first(const selection *by, size_t i)
{
    uint8_t choices = by->choices[choice_byte(by, i)];
    return by->detail->bits_operand ? choices >> i % 8 & 1 : choices;
}

static void use_up_bits(const selection *by, size_t lanes)
{
    size_t repeat_lanes = by->detail->walk.lanes;
    *by->next_bit += (lanes + repeat_lanes - 1) / repeat_lanes * repeat_lanes;
}

static void select_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    const selection *by = argument;
    unsigned bits = by->detail->walk.streams[TARGET].element_bits;
    for (size_t i = 0; i < lanes; i++) {
        uint32_t first = vector_element(a, i, bits);
        uint32_t second = b ? vector_element(b, i, bits) : by->scalar;
        vector_set_element(target, i, bits, takes_first(by, i) ? first : second);
    }
    use_up_bits(by, lanes);
}

// It takes the tags of the chosen source only, since select is how a kernel discards lanes of garbage.
static void tag_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    const selection *by = argument;
    unsigned bits = by->detail->walk.streams[TARGET].element_bits;
    for (size_t i = 0; i < lanes; i++) {
        uint32_t first = vector_element(a, i, bits);
        uint32_t second = b ? vector_element(b, i, bits) : by->scalar;
        // With no choices to go by, one defined source is enough.
        bool is_first = by->choices ? takes_first(by, i) : first == 0;
        uint32_t chosen = is_first ? first : second;
        uint8_t choice_tag = by->choice_tags[choice_byte(by, i)];
        vector_set_element(target, i, bits, choice_tag ? choice_tag * 0x01010101U : chosen);
    }
    use_up_bits(by, lanes);
}

static uint32_t low_word_of_register(const isa_vector_results *results)
{
    uint32_t word = 0;
    for (int bit = 0; bit < 32; bit++) {
        word |= (uint32_t)results->compare_mask[bit] << bit;
    }
    return word;
}

// Up to the byte of the last live lane.
static uint64_t choice_bytes(const vector_walk *walk)
{
    if (walk->tail_lanes > 0) {
        return (vector_total_lanes(walk) + 7) / 8;
    }
    if (walk->repeats == 0 || walk->mask == 0) {
        return 0;
    }
    uint64_t size_bytes = (uint64_t)(walk->repeats - 1) * walk->lanes / 8;
    for (vector_mask rest = walk->mask; rest; rest >>= 8) {
        size_bytes++;
    }
    return size_bytes;
}

static void footprint(const isa_instruction *instruction, isa_footprint *boxes)
{
    const select_detail *detail = DETAIL(select_detail, instruction);
    if (detail->bits_operand) {
        isa_footprint_add_rows(boxes, detail->bits_operand, false, 0, choice_bytes(&detail->walk), 1, 0);
    }
    vector_footprint(instruction, boxes);
}

static const uint8_t *choices_of(const isa_instruction *instruction, const isa_context *context)
{
    int operand = DETAIL(select_detail, instruction)->bits_operand;
    return operand ? instruction->operands[operand].data : context->results->compare_mask;
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    const select_detail *detail = DETAIL(select_detail, instruction);
    uint8_t *data[ISA_MAX_OPERANDS];
    selection by = {.detail = detail,
                    .choices = choices_of(instruction, context),
                    .scalar = detail->scalar_in_register ? low_word_of_register(context->results) : detail->scalar,
                    .next_bit = &(size_t){0}};
    vector_map(&detail->walk, vector_operand_data(instruction, data), false, select_kernel, &by);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    const select_detail *detail = DETAIL(select_detail, instruction);
    const uint8_t *register_tags = context->results->compare_tags;
    selection by = {.detail = detail,
                    .choices = shadow->lacks_values ? NULL : choices_of(instruction, context),
                    .choice_tags = detail->bits_operand ? shadow->tags[detail->bits_operand] : register_tags,
                    .next_bit = &(size_t){0}};
    if (detail->scalar_in_register) {
        by.scalar = isa_largest_tag(0, register_tags, detail->walk.streams[TARGET].element_bits) * 0x01010101U;
    }
    vector_map(&detail->walk, shadow->tags, false, tag_kernel, &by);
}

// The first repeat reads its bits before it writes.
static bool check_bits_apart(isa_instruction *instruction, isa_call *call)
{
    select_detail *detail = DETAIL(select_detail, instruction);
    const isa_operand *target = &instruction->operands[TARGET];
    const isa_operand *bits = &instruction->operands[detail->bits_operand];
    if (instruction->work.steps == 1) {
        detail->walk.target_overlaps |= vector_share_array(target, bits);
        return true;
    }
    return vector_check_apart(instruction, call, instruction->work.bytes, detail->bits_operand,
                              choice_bytes(&detail->walk));
}

// The call ends, from `field`, in a count, or in a repeat and three strides of each kind.
static bool issue(isa_instruction *instruction, isa_call *call, select_detail chosen, int field)
{
    static const isa_behaviour behaviour = {.footprint = footprint, .execute = execute, .propagate = propagate};
    select_detail *detail = DETAIL(select_detail, instruction);
    *detail = chosen;
    vector_walk *walk = &detail->walk;
    unsigned bits = isa_type_bits(call->source_type);
    bool is_count = vector_is_count_form(instruction, field);
    const uint64_t *strides = &call->arguments[field + 1];
    vector_walk_masked(walk, instruction, call, 8 * VECTOR_REPEAT_BYTES / bits, field, is_count);
    int last_stream = detail->bits_operand == SECOND ? FIRST : SECOND;
    for (int i = TARGET; i <= last_stream; i++) {
        vector_add_blocks(walk, instruction, call, i, bits, is_count ? 1 : strides[i],
                          is_count ? ISA_BLOCKS_PER_REPEAT : strides[SECOND + 1 + i]);
    }
    vector_count_work(walk, instruction, "vector_basic", 0);
    instruction->picks_by_values = true;
    instruction->behaviour = &behaviour;
    for (int stream = FIRST; stream < walk->stream_count; stream++) {
        if (!vector_check_overlap(walk, instruction, call, stream, VECTOR_SAME_LANES)) {
            return false;
        }
    }
    return !detail->bits_operand || check_bits_apart(instruction, call);
}

static void read_register(isa_instruction *instruction)
{
    instruction->reads_state |= ISA_STATE_COMPARE_MASK;
    instruction->makes_undefined = true;
}

static bool decode_by_register(isa_instruction *instruction, isa_call *call)
{
    read_register(instruction);
    return issue(instruction, call, (select_detail){0}, REPEAT);
}

// In mode 1 the compare register holds the scalar, and in mode 2 the address of the bits.
static bool decode_by_mode(isa_instruction *instruction, isa_call *call)
{
    enum { MODE = REPEAT + 7 };
    select_mode mode = call->arguments[MODE];
    select_detail chosen = {0};
    read_register(instruction);
    if (mode == SCALAR_AND_BITS_IN_UB) {
        chosen = (select_detail){.scalar_in_register = true, .bits_operand = SECOND};
    } else if (mode == BITS_IN_UB) {
        chosen.bits_operand = SECOND + 1;
        if (!vector_add_source(instruction, call, "the address in the compare register",
                               low_word_of_register(call->results), ISA_BLOCK_BYTES)) {
            return false;
        }
    }
    return issue(instruction, call, chosen, REPEAT);
}

static bool decode_scalar(isa_instruction *instruction, isa_call *call)
{
    enum { SCALAR = SECOND + 1 };
    return issue(instruction, call, (select_detail){.scalar = call->arguments[SCALAR], .bits_operand = SECOND},
                 SCALAR + 1);
}

static bool decode_tensors(isa_instruction *instruction, isa_call *call)
{
    enum { BITS = SECOND + 1 };
    return issue(instruction, call, (select_detail){.bits_operand = BITS}, BITS + 1);
}

#define FIRST_OPERANDS UB_TARGET("dst"), UB_SOURCE("src0")
#define UNTYPED(name_) ISA_IN(name_, ISA_UB, ISA_VOID, ISA_BLOCK_BYTES)

static const isa_parameter by_register[] = {FIRST_OPERANDS, UNTYPED("src1"), TWO_SOURCE_FIELDS, ISA_END};
static const isa_parameter by_mode[] = {FIRST_OPERANDS, UNTYPED("src1"), TWO_SOURCE_FIELDS,
                                        ISA_LIMITED("mode", 8, 0, BITS_IN_UB), ISA_END};
static const isa_parameter with_scalar[] = {FIRST_OPERANDS, UNTYPED("mask"), ISA_NUMBER("value", ISA_SOURCE_TYPE),
                                            TWO_SOURCE_FIELDS, ISA_END};
static const isa_parameter with_tensors[] = {FIRST_OPERANDS, UB_SOURCE("src1"), UNTYPED("mask"), TWO_SOURCE_FIELDS,
                                             ISA_END};

static const isa_form forms[] = {
    VECTOR_ROWS("asc_select", "VSEL", vector_binary, vector_real_types, decode_by_register, NULL),
    VECTOR_INTRINSIC("vsel", "VSEL", by_register, vector_real_types, .decode = decode_by_register),
    VECTOR_INTRINSIC("vsel", "VSEL", by_mode, vector_real_types, .decode = decode_by_mode, .reads_results = true),
    // Modes 1 and 2 for the tensor API. They are told what the compare register holds, so they can be timed without
    // values, and the bits keep their buffer's name and bounds.
    VECTOR_INTRINSIC("aicsim_select_scalar", "VSEL", with_scalar, vector_real_types, .decode = decode_scalar),
    VECTOR_INTRINSIC("aicsim_select_tensors", "VSEL", with_tensors, vector_real_types, .decode = decode_tensors),
};

const isa_family vector_select_family = ISA_FAMILY(forms);
