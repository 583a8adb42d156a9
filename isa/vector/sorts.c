// Sorting 32 scores at a time, with their indices, into records.
#include "isa/vector/records.h"

typedef struct {
    uint32_t repeats;
    uint8_t type; // isa_type
} sort_detail;

FITS_DETAIL(sort_detail);

enum { SORTED_RECORDS = 32 };
enum { SCORES = 1, INDICES };

static void sort_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    uint64_t records = detail->repeats * SORTED_RECORDS;
    isa_footprint_add_rows(footprint, SCORES, false, 0, records * isa_type_bits(detail->type) / 8, 1, 0);
    isa_footprint_add_rows(footprint, INDICES, false, 0, records * sizeof(uint32_t), 1, 0);
    isa_footprint_add_rows(footprint, 0, true, 0, records * RECORD_BYTES, 1, 0);
}

static void execute(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    const isa_operand *operands = instruction->operands;
    for (size_t first = 0; first < detail->repeats * SORTED_RECORDS; first += SORTED_RECORDS) {
        uint64_t sorted[SORTED_RECORDS];
        for (size_t i = 0; i < SORTED_RECORDS; i++) {
            uint64_t record = vector_element(operands[SCORES].data, first + i, isa_type_bits(detail->type)) |
                              vector_element(operands[INDICES].data, first + i, 32) << 32;
            size_t place = i;
            for (; place > 0 && outranks(record, sorted[place - 1], detail->type); place--) {
                sorted[place] = sorted[place - 1];
            }
            sorted[place] = record;
        }
        memcpy(operands[0].data + first * RECORD_BYTES, sorted, sizeof sorted);
    }
}

static void propagate(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    size_t scores_bytes = SORTED_RECORDS * isa_type_bits(detail->type) / 8;
    size_t indices_bytes = SORTED_RECORDS * sizeof(uint32_t);
    for (size_t repeat = 0; repeat < detail->repeats; repeat++) {
        tag_records(shadow->tags[0] + repeat * SORTED_RECORDS * RECORD_BYTES, SORTED_RECORDS,
                    (record_tags){isa_largest_tag(0, shadow->tags[SCORES] + repeat * scores_bytes, scores_bytes),
                                  isa_largest_tag(0, shadow->tags[INDICES] + repeat * indices_bytes, indices_bytes)});
    }
}

static const isa_behaviour behaviour = {.footprint = sort_footprint, .execute = execute, .propagate = propagate};

static bool decode(isa_instruction *instruction, isa_call *call)
{
    enum { REPEAT = 3 };
    *DETAIL(sort_detail, instruction) = (sort_detail){.repeats = call->arguments[REPEAT], .type = call->source_type};
    uint64_t records = call->arguments[REPEAT] * SORTED_RECORDS;
    count_work(instruction, records);
    instruction->behaviour = &behaviour;
    // A single repeat has read everything before it writes.
    uint64_t target_bytes = records > SORTED_RECORDS ? records * RECORD_BYTES : 0;
    return vector_check_apart(instruction, call, target_bytes, SCORES,
                              records * isa_type_bits(call->source_type) / 8) &&
           vector_check_apart(instruction, call, target_bytes, INDICES, records * sizeof(uint32_t));
}

static const isa_parameter parameters[] = {UB_TARGET("dst"), UB_SOURCE("src0"),
                                           ISA_IN("src1", ISA_UB, ISA_UINT32, ISA_BLOCK_BYTES), REPEAT_FIELD, ISA_END};

static const isa_form forms[] = {
    VECTOR_PAIR("asc_bitsort", "vbitsort", "VBITSORT", parameters, vector_real_types, decode, NULL),
};

const isa_family vector_sort_family = ISA_FAMILY(forms);
