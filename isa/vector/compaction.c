// asc_reduce, which packs the elements that a bit pattern picks. Unlike in other calls, a repeat in counter mode is as
// long as the count, and `repeat` still applies.
#include "isa/vector/walk.h"

enum { TARGET, SOURCE, PATTERN, FIELDS };

// Modes 1 to 7, lowest bit first. Mode 0 takes its bits from src1.
static const uint8_t built_in_patterns[] = {0, 0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff};

typedef struct {
    uint32_t elements; // in a repeat
    uint32_t repeats;
    uint32_t block_stride_bytes, repeat_stride_bytes, pattern_stride_bytes;
    uint8_t element_bytes;
    uint8_t built_in_pattern; // or 0
} compaction_detail;

FITS_DETAIL(compaction_detail);

// The bits for elements `8 * byte` onward, without those past the end of the repeat.
static unsigned pattern_byte(const compaction_detail *detail, const uint8_t *pattern, uint64_t repeat, uint64_t byte)
{
    unsigned bits = detail->built_in_pattern;
    if (!bits) {
        bits = pattern[repeat * detail->pattern_stride_bytes + byte];
    }
    uint64_t left = detail->elements - 8 * byte;
    return left < 8 ? bits & ((1U << left) - 1) : bits;
}

static uint64_t pattern_bytes(const compaction_detail *detail)
{
    return ((uint64_t)detail->elements + 7) / 8;
}

static const uint8_t *pattern_of(const isa_instruction *instruction)
{
    return DETAIL(compaction_detail, instruction)->built_in_pattern ? NULL : instruction->operands[PATTERN].data;
}

static uint64_t count_kept(const compaction_detail *detail, const uint8_t *pattern)
{
    if (detail->built_in_pattern) {
        return detail->repeats * ((uint64_t)detail->elements / 8 * __builtin_popcount(detail->built_in_pattern) +
                                  __builtin_popcount(pattern_byte(detail, NULL, 0, detail->elements / 8)));
    }
    uint64_t kept = 0;
    for (uint64_t repeat = 0; repeat < detail->repeats; repeat++) {
        for (uint64_t byte = 0; byte < pattern_bytes(detail); byte++) {
            kept += __builtin_popcount(pattern_byte(detail, pattern, repeat, byte));
        }
    }
    return kept;
}

static void source_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const compaction_detail *detail = DETAIL(compaction_detail, instruction);
    uint64_t size_bytes = (uint64_t)detail->elements * detail->element_bytes;
    uint32_t blocks = size_bytes / ISA_BLOCK_BYTES;
    isa_footprint_add(footprint, (isa_box){.run_bytes = ISA_BLOCK_BYTES,
                                           .stride_bytes = {detail->block_stride_bytes, detail->repeat_stride_bytes},
                                           .count = {blocks, detail->repeats, 1},
                                           .operand = SOURCE});
    isa_footprint_add_rows(footprint, SOURCE, false, (uint64_t)blocks * detail->block_stride_bytes,
                           size_bytes % ISA_BLOCK_BYTES, detail->repeats, detail->repeat_stride_bytes);
    if (!detail->built_in_pattern) {
        isa_footprint_add_rows(footprint, PATTERN, false, 0, pattern_bytes(detail), detail->repeats,
                               detail->pattern_stride_bytes);
    }
}

static void whole_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const compaction_detail *detail = DETAIL(compaction_detail, instruction);
    source_footprint(instruction, footprint);
    isa_footprint_add_rows(footprint, TARGET, true, 0,
                           count_kept(detail, pattern_of(instruction)) * detail->element_bytes, 1, 0);
}

// Packs into scratch first, so the target may lie over either source. Returns the bytes packed.
static size_t pack(const isa_instruction *instruction, uint8_t *packed, const uint8_t *source)
{
    const compaction_detail *detail = DETAIL(compaction_detail, instruction);
    const uint8_t *pattern = pattern_of(instruction);
    size_t size_bytes = 0;
    for (uint64_t repeat = 0; repeat < detail->repeats; repeat++, source += detail->repeat_stride_bytes) {
        for (uint64_t byte = 0; byte < pattern_bytes(detail); byte++) {
            for (unsigned bits = pattern_byte(detail, pattern, repeat, byte); bits; bits &= bits - 1) {
                uint64_t offset = (8 * byte + __builtin_ctz(bits)) * detail->element_bytes;
                memcpy(packed + size_bytes,
                       source + offset / ISA_BLOCK_BYTES * detail->block_stride_bytes + offset % ISA_BLOCK_BYTES,
                       detail->element_bytes);
                size_bytes += detail->element_bytes;
            }
        }
    }
    return size_bytes;
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    size_t size_bytes = pack(instruction, context->scratch, instruction->operands[SOURCE].data);
    memcpy(instruction->operands[TARGET].data, context->scratch, size_bytes);
    context->results->kept_count = size_bytes / DETAIL(compaction_detail, instruction)->element_bytes;
}

// From the first undefined bit of the pattern on, no element's place is known.
static void tag_unknown_places(const isa_instruction *instruction, const uint8_t *pattern_tags, uint8_t *packed_tags,
                               size_t size_bytes)
{
    const compaction_detail *detail = DETAIL(compaction_detail, instruction);
    size_t known_bytes = 0;
    for (uint64_t repeat = 0; repeat < detail->repeats; repeat++) {
        for (uint64_t byte = 0; byte < pattern_bytes(detail); byte++) {
            uint8_t tag = pattern_tags[repeat * detail->pattern_stride_bytes + byte];
            if (tag) {
                memset(packed_tags + known_bytes, tag, size_bytes - known_bytes);
                return;
            }
            unsigned bits = pattern_byte(detail, pattern_of(instruction), repeat, byte);
            known_bytes += __builtin_popcount(bits) * detail->element_bytes;
        }
    }
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    size_t size_bytes = pack(instruction, context->scratch, shadow->tags[SOURCE]);
    if (!DETAIL(compaction_detail, instruction)->built_in_pattern) {
        tag_unknown_places(instruction, shadow->tags[PATTERN], context->scratch, size_bytes);
    }
    memcpy(shadow->tags[TARGET], context->scratch, size_bytes);
}

static const isa_behaviour behaviour = {
    .footprint = whole_footprint, .index_footprint = source_footprint, .execute = execute, .propagate = propagate};

static compaction_detail *start(isa_instruction *instruction, const isa_call *call)
{
    compaction_detail *detail = DETAIL(compaction_detail, instruction);
    *detail = (compaction_detail){
        .repeats = 1, .block_stride_bytes = ISA_BLOCK_BYTES, .element_bytes = isa_type_bits(call->source_type) / 8};
    return detail;
}

static bool finish(isa_instruction *instruction, const compaction_detail *detail)
{
    uint64_t size_bytes = (uint64_t)detail->elements * detail->element_bytes;
    instruction->work.rate = "vector_compact";
    instruction->work.steps = detail->repeats * ((size_bytes + VECTOR_REPEAT_BYTES - 1) / VECTOR_REPEAT_BYTES);
    instruction->work.bytes =
        detail->built_in_pattern ? count_kept(detail, NULL) * detail->element_bytes : detail->repeats * size_bytes;
    instruction->needs_values = !detail->built_in_pattern;
    instruction->writes_state |= ISA_STATE_VECTOR_RESULT;
    instruction->behaviour = &behaviour;
    return true;
}

static bool decode_repeats(isa_instruction *instruction, isa_call *call)
{
    enum { REPEAT = FIELDS, BLOCK_STRIDE, MODE, REPEAT_STRIDE, PATTERN_STRIDE };
    const uint64_t *arguments = call->arguments;
    compaction_detail *detail = start(instruction, call);
    bool counts = vector_ctrl_bit(call, ISA_CTRL_COUNTER_MASK);
    instruction->reads_state = ISA_STATE_MASK_MODE | (counts ? ISA_STATE_MASK : 0);
    detail->elements =
        counts ? (uint32_t)call->registers->mask[0] : VECTOR_REPEAT_BYTES / (unsigned)detail->element_bytes;
    detail->repeats = arguments[REPEAT];
    detail->block_stride_bytes = arguments[BLOCK_STRIDE] * ISA_BLOCK_BYTES;
    detail->repeat_stride_bytes = arguments[REPEAT_STRIDE] * ISA_BLOCK_BYTES;
    detail->pattern_stride_bytes = arguments[PATTERN_STRIDE] * ISA_BLOCK_BYTES;
    detail->built_in_pattern = built_in_patterns[arguments[MODE]];
    // With a built-in pattern src1 is never read, and is commonly null.
    if (!detail->built_in_pattern &&
        !vector_add_source(instruction, call, "src1", arguments[PATTERN], ISA_BLOCK_BYTES)) {
        return false;
    }
    return finish(instruction, detail);
}

static bool decode_count(isa_instruction *instruction, isa_call *call)
{
    compaction_detail *detail = start(instruction, call);
    detail->elements = call->arguments[FIELDS];
    vector_leave_count(instruction, call, detail->elements);
    return finish(instruction, detail);
}

static bool decode_squeeze(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    return isa_refuse(call, ISA_UNSUPPORTED, "the vendor does not say what it computes; asc_reduce does the same job");
}

static bool get_kept_count(isa_instruction *instruction, isa_call *call)
{
    call->returned = call->results->kept_count;
    instruction->reads_state = ISA_STATE_VECTOR_RESULT;
    return true;
}

static const isa_parameter compact_by_repeat[] = {
    UB_TARGET("dst"),
    UB_SOURCE("src0"),
    ISA_ADDRESS("src1"),
    ISA_UINT("repeat", 16),
    ISA_UINT("src0_block_stride", 8),
    ISA_LIMITED("pattern_mode", 8, 0, 7),
    ISA_UINT("src0_repeat_stride", 16),
    ISA_UINT("src1_repeat_stride", 8),
    ISA_END,
};
static const isa_parameter squeeze[] = {
    UB_TARGET("dst"), UB_SOURCE("src0"), ISA_ADDRESS("src1"), TWO_SOURCE_FIELDS, ISA_END,
};

static const isa_form forms[] = {
    VECTOR_ROW("asc_reduce", "VREDUCEV2", vector_binary_by_count, vector_unsigned_types, true, decode_count, NULL),
    VECTOR_ROW("asc_reduce", "VREDUCEV2", compact_by_repeat, vector_unsigned_types, false, decode_repeats, NULL),
    VECTOR_ROW("asc_squeeze", "VREDUCE", squeeze, vector_unsigned_types, false, decode_squeeze, NULL),
    VECTOR_GETTER("asc_get_rsvd_count", "GET_RSVD_CNT", vector_no_parameters, NULL, ISA_INT64, get_kept_count),
    VECTOR_ROW("vreducev2", "VREDUCEV2", compact_by_repeat, vector_storable_types, false, decode_repeats, NULL),
    VECTOR_GETTER("get_rsvd_cnt", "GET_RSVD_CNT", vector_no_parameters, NULL, ISA_INT64, get_kept_count),
};

const isa_family vector_compaction_family = ISA_FAMILY(forms);
