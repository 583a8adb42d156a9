// Conversions that scale: int32_t to half, and int16_t to bytes with one scale or a table of 16.
#include "isa/vector/formula.h"

enum { TABLE_ENTRIES = 16, TABLE_BYTES = TABLE_ENTRIES * sizeof(uint64_t), TABLE = 2 };
// A scale word: a float whose low 13 bits are ignored, a signed offset, and whether the result is signed.
enum { DROPPED_SCALE_BITS = 13, OFFSET_SHIFT = 37, OFFSET_BITS = 9, SIGNED_SHIFT = OFFSET_SHIFT + OFFSET_BITS };

typedef struct {
    bool uses_table;
    bool fills_high_half; // of each block
} dequantisation;

typedef struct {
    vector_walk walk;
    uint64_t scale_word;
    bool saturates_reals;
} dequantise_detail;

FITS_DETAIL(dequantise_detail);

typedef struct {
    const dequantise_detail *detail;
    const uint8_t *table; // its words or their tags; NULL without one
} scaling;

static void half_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    (void)b;
    const dequantise_detail *detail = ((const scaling *)argument)->detail;
    double scale = isa_half_to_float((uint16_t)detail->scale_word);
    for (size_t i = 0; i < lanes; i++) {
        double product = (int32_t)vector_element(a, i, 32) * scale;
        uint16_t half = __builtin_isnan(product) ? INT16_MAX : isa_round_real(product, ISA_HALF, ISA_ROUND_EVEN);
        vector_set_element(target, i, 16, detail->saturates_reals ? isa_saturate_half(half) : half);
    }
}

static void byte_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    (void)b;
    const scaling *by = argument;
    for (size_t i = 0; i < lanes; i++) {
        uint64_t word = by->table ? vector_element(by->table, i % TABLE_ENTRIES, 64) : by->detail->scale_word;
        double scale = isa_float_from_bits((uint32_t)word >> DROPPED_SCALE_BITS << DROPPED_SCALE_BITS);
        int64_t offset = (int64_t)(word << (64 - SIGNED_SHIFT)) >> (64 - OFFSET_BITS);
        double whole = isa_round_to_whole((int16_t)vector_element(a, i, 16) * scale + (double)offset, ISA_ROUND_EVEN);
        target[i] = isa_clamp_whole(whole, word >> SIGNED_SHIFT & 1 ? ISA_INT8 : ISA_UINT8);
    }
}

static void table_tag_kernel(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    (void)b;
    const scaling *by = argument;
    for (size_t i = 0; i < lanes; i++) {
        uint8_t tag = isa_largest_tag(0, by->table + i % TABLE_ENTRIES * sizeof(uint64_t), sizeof(uint64_t));
        target[i] = isa_largest_tag(tag, a + i * sizeof(int16_t), sizeof(int16_t));
    }
}

static bool has_table(const isa_instruction *instruction)
{
    return instruction->operand_count > TABLE;
}

static void dequantise_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    vector_footprint(instruction, footprint);
    if (has_table(instruction) && footprint->box_count > 0) {
        isa_footprint_add_rows(footprint, TABLE, false, 0, TABLE_BYTES, 1, 0);
    }
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    uint8_t *data[ISA_MAX_OPERANDS];
    vector_operand_data(instruction, data);
    scaling by = {DETAIL(dequantise_detail, instruction), data[TABLE]};
    vector_map(&by.detail->walk, data, false, instruction->operands[0].type == ISA_HALF ? half_kernel : byte_kernel,
               &by);
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const dequantise_detail *detail = DETAIL(dequantise_detail, instruction);
    if (has_table(instruction)) {
        vector_map(&detail->walk, shadow->tags, false, table_tag_kernel, &(scaling){detail, shadow->tags[TABLE]});
    } else {
        vector_map_tags(&detail->walk, shadow->tags, false);
    }
}

static const isa_behaviour behaviour = {.footprint = dequantise_footprint, .execute = execute, .propagate = propagate};

// The register means something else after each form of its setter.
static bool check_scale_kind(isa_call *call, vector_deq_kind needed)
{
    static const char *const setters[] = {
        [VECTOR_DEQ_HALF] = "asc_set_deq_scale(scale)",
        [VECTOR_DEQ_WORD] = "asc_set_deq_scale(scale, offset, sign_mode)",
        [VECTOR_DEQ_TABLE] = "asc_set_deq_scale(tmp, scale_arr, offset_arr, sign_mode_arr)",
    };
    const isa_vector_registers *registers = &call->registers->vector;
    if (registers->deq_kind != needed && registers->deq_kind != VECTOR_DEQ_RAW) {
        return isa_refuse(call, ISA_BAD_RANGE, "it needs its scale from %s, which %s", setters[needed],
                          registers->deq_kind == VECTOR_DEQ_UNSET ? "was not called" : "was not the last form called");
    }
    bool is_signed = registers->deq_scale >> SIGNED_SHIFT & 1;
    if (needed == VECTOR_DEQ_WORD && is_signed != (call->target_type == ISA_INT8)) {
        isa_warn(call, ISA_BAD_RANGE, "dst is %s, but sign_mode is %s and decides the range of the results",
                 isa_type_name(call->target_type), is_signed ? "true" : "false");
    }
    return true;
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    const dequantisation *variant = instruction->form->variant;
    dequantise_detail *detail = DETAIL(dequantise_detail, instruction);
    vector_walk *walk = &detail->walk;
    bool to_half = call->target_type == ISA_HALF;
    vector_deq_kind for_bytes = variant->uses_table ? VECTOR_DEQ_TABLE : VECTOR_DEQ_WORD;
    if (!check_scale_kind(call, to_half ? VECTOR_DEQ_HALF : for_bytes)) {
        return false;
    }
    detail->scale_word = call->registers->vector.deq_scale;
    detail->saturates_reals = !vector_ctrl_bit(call, ISA_CTRL_KEEP_INF_NAN);
    // Bytes are walked like their 16-bit sources, and fill half of each block.
    vector_walk_regular(walk, instruction, call, instruction->operand_count, 16, isa_type_bits(call->source_type));
    if (!to_half) {
        walk->streams[0].element_bits = 8;
        walk->streams[0].elements_per_block = ISA_BLOCK_BYTES / 2;
        walk->streams[0].offset_bytes = variant->fills_high_half ? ISA_BLOCK_BYTES / 2 : 0;
    }
    vector_count_work(walk, instruction, variant->uses_table ? "vector_vdeq" : "vector_basic", 1);
    instruction->reads_state |= ISA_STATE_DEQ_SCALE;
    instruction->behaviour = &behaviour;
    if (!vector_check_overlap(walk, instruction, call, 1, VECTOR_SAME_REPEAT)) {
        return false;
    }
    return !variant->uses_table || vector_add_source(instruction, call, "the scale table",
                                                     detail->scale_word * ISA_BLOCK_BYTES, ISA_BLOCK_BYTES);
}

static bool set_register(isa_instruction *instruction, isa_call *call, vector_deq_kind kind, uint64_t word)
{
    call->registers->vector.deq_kind = kind;
    call->registers->vector.deq_scale = word;
    instruction->writes_state = ISA_STATE_DEQ_SCALE;
    return true;
}

static uint16_t offset_and_sign(uint64_t offset, bool is_signed)
{
    return (offset & ((1 << OFFSET_BITS) - 1)) | is_signed << OFFSET_BITS;
}

static bool set_half_scale(isa_instruction *instruction, isa_call *call)
{
    return set_register(instruction, call, VECTOR_DEQ_HALF, (uint16_t)call->arguments[0]);
}

static bool set_raw_scale(isa_instruction *instruction, isa_call *call)
{
    return set_register(instruction, call, VECTOR_DEQ_RAW, call->arguments[0]);
}

static bool set_scale_word(isa_instruction *instruction, isa_call *call)
{
    const uint64_t *arguments = call->arguments;
    return set_register(instruction, call, VECTOR_DEQ_WORD,
                        (uint32_t)arguments[0] | (uint64_t)offset_and_sign(arguments[1], arguments[2]) << OFFSET_SHIFT);
}

static void write_table(const isa_instruction *instruction, isa_call *call, uint8_t *bytes)
{
    (void)instruction;
    enum { SCALES = 1, OFFSETS, SIGNS };
    const uint64_t *arrays = call->arguments;
    for (size_t i = 0; i < TABLE_ENTRIES; i++) {
        uint64_t high = offset_and_sign(vector_element(vector_host_pointer(arrays[OFFSETS]), i, 16),
                                        vector_element(vector_host_pointer(arrays[SIGNS]), i, 8));
        vector_set_element(bytes, i, 64,
                           vector_element(vector_host_pointer(arrays[SCALES]), i, 32) | high << OFFSET_SHIFT);
    }
}

// The vendor's wrapper fills the table with plain stores of the scalar unit.
static bool set_scale_table(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour table_behaviour = {.access = write_table};
    const uint64_t *arguments = call->arguments;
    instruction->kind = ISA_SCALAR_STORE;
    instruction->behaviour = &table_behaviour;
    instruction->work.bytes = TABLE_BYTES;
    return set_register(instruction, call, VECTOR_DEQ_TABLE, arguments[0] / ISA_BLOCK_BYTES);
}

static const isa_parameter half_scale[] = {ISA_NUMBER("scale", ISA_HALF), ISA_END};
static const isa_parameter scale_word[] = {ISA_NUMBER("scale", ISA_FLOAT), ISA_NUMBER("offset", ISA_INT16),
                                           ISA_BOOL("sign_mode"), ISA_END};
static const isa_parameter scale_table[] = {ISA_OUT("tmp", ISA_UB, ISA_UINT64, ISA_BLOCK_BYTES),
                                            HOST_ARRAY("scale_arr", ISA_FLOAT), HOST_ARRAY("offset_arr", ISA_INT16),
                                            HOST_ARRAY("sign_mode_arr", ISA_UINT8), ISA_END};

static const isa_parameter raw_scale[] = {ISA_NUMBER("config", ISA_SOURCE_TYPE), ISA_END};

// Each integer type has an overload, since any of them would convert to half as readily as to uint64_t.
static const isa_type_pair raw_types[] = {ISA_SAME(ISA_UINT64), ISA_SAME(ISA_INT64), ISA_SAME(ISA_UINT32),
                                          ISA_SAME(ISA_INT32),  ISA_SAME(ISA_HALF),  ISA_TYPES_END};
static const isa_type_pair half_types[] = {{ISA_INT32, ISA_HALF}, ISA_TYPES_END};
static const isa_type_pair byte_types[] = {{ISA_INT16, ISA_INT8}, {ISA_INT16, ISA_UINT8}, ISA_TYPES_END};

#define DEQUANTISE_ROWS(name_, intrinsic_, mnemonic_, types_, uses_table_, fills_high_half_)                           \
    VECTOR_CALLS(name_, intrinsic_, mnemonic_, vector_short_unary, types_, decode,                                     \
                 (&(const dequantisation){uses_table_, fills_high_half_}))

static const isa_form forms[] = {
    DEQUANTISE_ROWS("asc_deq_int322half", "vconv_deq", "VCONV_DEQ", half_types, false, false),
    DEQUANTISE_ROWS("asc_deq_int162b8_l", "vconv_deqs162b8l", "VCONV_DEQ", byte_types, false, false),
    DEQUANTISE_ROWS("asc_deq_int162b8_h", "vconv_deqs162b8h", "VCONV_DEQ", byte_types, false, true),
    DEQUANTISE_ROWS("asc_vdeq_int162b8_l", "vconv_vdeqs162b8l", "VCONV_VDEQ", byte_types, true, false),
    DEQUANTISE_ROWS("asc_vdeq_int162b8_h", "vconv_vdeqs162b8h", "VCONV_VDEQ", byte_types, true, true),
    VECTOR_SETTER("asc_set_deq_scale", "SET_DEQSCALE", half_scale, NULL, set_half_scale),
    VECTOR_SETTER("asc_set_deq_scale", "SET_DEQSCALE", scale_word, NULL, set_scale_word),
    VECTOR_SETTER("asc_set_deq_scale", "SET_DEQSCALE", scale_table, NULL, set_scale_table),
    VECTOR_SETTER("set_deqscale", "SET_DEQSCALE", raw_scale, raw_types, set_raw_scale),
};

const isa_family vector_dequantise_family = ISA_FAMILY(forms);
