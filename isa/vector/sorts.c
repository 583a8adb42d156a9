// Sorting and merging records of a score and an index, by falling score. Among equal scores the earlier comes first.
#include "isa/vector/formula.h"

#include <math.h>

// A record has its score in the low bytes and its index in the high four.
enum { RECORD_BYTES = 8, SORTED_RECORDS = 32, MAX_LIST_RECORDS = 4095 };

typedef struct {
    uint32_t repeats;
    uint16_t lengths[VECTOR_MERGE_LISTS]; // in records
    uint8_t list_count;
    uint8_t type; // isa_type
    bool stops_when_exhausted;
} sort_detail;

FITS_DETAIL(sort_detail);

// The vendor gives NaN no place. Putting it first keeps the order total.
static bool outranks(uint64_t record, uint64_t other, isa_type type)
{
    float score = isa_real_value((uint32_t)record, type);
    float other_score = isa_real_value((uint32_t)other, type);
    return score > other_score || (isnan(score) && !isnan(other_score));
}

enum { SCORES = 1, INDICES };

static void sort_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    uint64_t records = detail->repeats * SORTED_RECORDS;
    isa_footprint_add_rows(footprint, SCORES, false, 0, records * isa_type_bits(detail->type) / 8, 1, 0);
    isa_footprint_add_rows(footprint, INDICES, false, 0, records * sizeof(uint32_t), 1, 0);
    isa_footprint_add_rows(footprint, 0, true, 0, records * RECORD_BYTES, 1, 0);
}

static void execute_sort(const isa_instruction *instruction, const isa_context *context)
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

// An undefined score leaves the whole order open. An undefined index spoils only the indices, so that a kernel may
// sort scores without supplying any.
typedef struct {
    uint8_t score, index;
} record_tags;

static void tag_records(uint8_t *tags, size_t records, record_tags found)
{
    for (size_t i = 0; i < records; i++, tags += RECORD_BYTES) {
        memset(tags, found.score, RECORD_BYTES / 2);
        memset(tags + RECORD_BYTES / 2, found.score > found.index ? found.score : found.index, RECORD_BYTES / 2);
    }
}

static void propagate_sort(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    size_t scores_bytes = SORTED_RECORDS * isa_type_bits(detail->type) / 8;
    size_t indices_bytes = SORTED_RECORDS * sizeof(uint32_t);
    for (size_t repeat = 0; repeat < detail->repeats; repeat++) {
        tag_records(
            shadow->tags[0] + repeat * SORTED_RECORDS * RECORD_BYTES, SORTED_RECORDS,
            (record_tags){vector_largest_tag(0, shadow->tags[SCORES] + repeat * scores_bytes, scores_bytes),
                          vector_largest_tag(0, shadow->tags[INDICES] + repeat * indices_bytes, indices_bytes)});
    }
}

static const isa_behaviour sort_behaviour = {
    .footprint = sort_footprint, .execute = execute_sort, .propagate = propagate_sort};

static void count_work(isa_instruction *instruction, uint64_t records)
{
    instruction->work = (isa_work){.rate = "vector_sort", .steps = records, .bytes = records * RECORD_BYTES};
}

static bool decode_sort(isa_instruction *instruction, isa_call *call)
{
    enum { REPEAT = 3 };
    *DETAIL(sort_detail, instruction) = (sort_detail){.repeats = call->arguments[REPEAT], .type = call->source_type};
    uint64_t records = call->arguments[REPEAT] * SORTED_RECORDS;
    count_work(instruction, records);
    instruction->behaviour = &sort_behaviour;
    // A single repeat has read everything before it writes.
    uint64_t target_bytes = records > SORTED_RECORDS ? records * RECORD_BYTES : 0;
    return vector_check_apart(instruction, call, target_bytes, SCORES,
                              records * isa_type_bits(call->source_type) / 8) &&
           vector_check_apart(instruction, call, target_bytes, INDICES, records * sizeof(uint32_t));
}

// A merge has an operand for each list that is not empty.
static int list_operand(const sort_detail *detail, int list)
{
    int operand = 1;
    for (int i = 0; i < list; i++) {
        operand += detail->lengths[i] > 0;
    }
    return operand;
}

static uint64_t total_records(const sort_detail *detail)
{
    return (uint64_t)detail->lengths[0] + detail->lengths[1] + detail->lengths[2] + detail->lengths[3];
}

// Merges one repeat, into `target` unless that is NULL. Returns how many records that makes.
static uint64_t merge(const isa_instruction *instruction, uint64_t first_record, uint8_t *target,
                      uint16_t taken[VECTOR_MERGE_LISTS])
{
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    memset(taken, 0, VECTOR_MERGE_LISTS * sizeof taken[0]);
    for (uint64_t made = 0;; made++) {
        int best = -1;
        uint64_t best_record = 0;
        for (int list = 0; list < detail->list_count; list++) {
            if (taken[list] == detail->lengths[list]) {
                if (detail->stops_when_exhausted) {
                    return made;
                }
                continue;
            }
            uint64_t record =
                vector_element(instruction->operands[list_operand(detail, list)].data, first_record + taken[list], 64);
            if (best < 0 || outranks(record, best_record, detail->type)) {
                best = list;
                best_record = record;
            }
        }
        if (best < 0) {
            return made;
        }
        taken[best]++;
        if (target) {
            vector_set_element(target, first_record + made, 64, best_record);
        }
    }
}

static uint64_t merged_records(const isa_instruction *instruction)
{
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    uint16_t taken[VECTOR_MERGE_LISTS];
    return instruction->needs_values ? merge(instruction, 0, NULL, taken) : total_records(detail);
}

static void lists_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    for (int list = 0; list < detail->list_count; list++) {
        isa_footprint_add_rows(footprint, list_operand(detail, list), false, 0, detail->lengths[list] * RECORD_BYTES,
                               detail->repeats, total_records(detail) * RECORD_BYTES);
    }
}

static void merge_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    uint64_t records = DETAIL(sort_detail, instruction)->repeats * merged_records(instruction);
    lists_footprint(instruction, footprint);
    isa_footprint_add_rows(footprint, 0, true, 0, records * RECORD_BYTES, 1, 0);
}

static void execute_merge(const isa_instruction *instruction, const isa_context *context)
{
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    for (uint64_t repeat = 0; repeat < detail->repeats; repeat++) {
        merge(instruction, repeat * total_records(detail), instruction->operands[0].data,
              context->results->merged_counts);
    }
}

static void propagate_merge(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const sort_detail *detail = DETAIL(sort_detail, instruction);
    for (uint64_t repeat = 0; repeat < detail->repeats; repeat++) {
        uint64_t first_byte = repeat * total_records(detail) * RECORD_BYTES;
        record_tags found = {0};
        for (int list = 0; list < detail->list_count; list++) {
            for (size_t i = 0; i < detail->lengths[list]; i++) {
                const uint8_t *tags = shadow->tags[list_operand(detail, list)] + first_byte + i * RECORD_BYTES;
                found.score = vector_largest_tag(found.score, tags, isa_type_bits(detail->type) / 8);
                found.index = vector_largest_tag(found.index, tags + RECORD_BYTES / 2, RECORD_BYTES / 2);
            }
        }
        tag_records(shadow->tags[0] + first_byte, merged_records(instruction), found);
    }
}

static const isa_behaviour merge_behaviour = {.footprint = merge_footprint,
                                              .index_footprint = lists_footprint,
                                              .execute = execute_merge,
                                              .propagate = propagate_merge};

static bool may_repeat(const isa_instruction *instruction, const sort_detail *detail)
{
    bool allowed = detail->list_count == VECTOR_MERGE_LISTS && !detail->stops_when_exhausted;
    uint64_t list_bytes = detail->lengths[0] * RECORD_BYTES;
    for (int list = 1; allowed && list < VECTOR_MERGE_LISTS; list++) {
        allowed = detail->lengths[list] == detail->lengths[0] &&
                  (list_bytes == 0 ||
                   instruction->operands[1 + list].address == instruction->operands[list].address + list_bytes);
    }
    return allowed;
}

static bool decode_merge(isa_instruction *instruction, isa_call *call)
{
    enum { LISTS = 1, REPEAT, LENGTHS, STOPS = LENGTHS + VECTOR_MERGE_LISTS, VALID_BITS };
    static const char *const names[] = {"src[0]", "src[1]", "src[2]", "src[3]"};
    const uint64_t *arguments = call->arguments;
    if (arguments[VALID_BITS] != 3 && arguments[VALID_BITS] != 7 && arguments[VALID_BITS] != 15) {
        return isa_refuse(call, ISA_BAD_RANGE, "valid_bit is %d, not 3, 7 or 15", (int)arguments[VALID_BITS]);
    }
    sort_detail *detail = DETAIL(sort_detail, instruction);
    *detail = (sort_detail){.repeats = arguments[REPEAT],
                            .list_count = __builtin_popcountll(arguments[VALID_BITS]),
                            .type = call->source_type,
                            .stops_when_exhausted = arguments[STOPS]};
    for (int list = 0; list < detail->list_count; list++) {
        detail->lengths[list] = arguments[LENGTHS + list];
        uint64_t pointer = vector_element(vector_host_pointer(arguments[LISTS]), list, 64);
        if (detail->lengths[list] > 0 && !vector_add_source(instruction, call, names[list], pointer, RECORD_BYTES)) {
            return false;
        }
    }
    if (detail->repeats > 1 && !may_repeat(instruction, detail)) {
        return isa_refuse(call, ISA_BAD_RANGE,
                          "a repeat above 1 needs four adjacent lists of one length, and no if_exhausted_suspension");
    }
    // A merge that may stop early is charged in full, since time never depends on values.
    count_work(instruction, detail->repeats * total_records(detail));
    instruction->needs_values = detail->stops_when_exhausted && detail->repeats > 0;
    instruction->writes_state = ISA_STATE_VECTOR_RESULT;
    instruction->behaviour = &merge_behaviour;
    for (int list = 0; list < detail->list_count; list++) {
        uint64_t extent_bytes =
            instruction->work.bytes - (total_records(detail) - detail->lengths[list]) * RECORD_BYTES;
        if (detail->lengths[list] > 0 &&
            !vector_check_apart(instruction, call, instruction->work.bytes, list_operand(detail, list), extent_bytes)) {
            return false;
        }
    }
    return true;
}

static bool get_merged_counts(isa_instruction *instruction, isa_call *call)
{
    memcpy(vector_host_pointer(call->arguments[0]), call->results->merged_counts, sizeof call->results->merged_counts);
    instruction->reads_state = ISA_STATE_VECTOR_RESULT;
    return true;
}

static bool return_merged_counts(isa_instruction *instruction, isa_call *call)
{
    memcpy(&call->returned, call->results->merged_counts, sizeof call->results->merged_counts);
    instruction->reads_state = ISA_STATE_VECTOR_RESULT;
    return true;
}

static void unpack_merge(const uint64_t *passed, uint64_t *arguments)
{
    enum { REPEAT = 2, LENGTHS, STOPS = LENGTHS + VECTOR_MERGE_LISTS, VALID_BITS };
    uint64_t lengths = passed[2];
    uint64_t config = passed[3];
    for (unsigned list = 0; list < VECTOR_MERGE_LISTS; list++) {
        arguments[LENGTHS + list] = isa_bits(lengths, 16 * list, 16);
    }
    arguments[REPEAT] = isa_bits(config, 0, 8);
    arguments[VALID_BITS] = isa_bits(config, 8, 4);
    arguments[STOPS] = isa_bits(config, 12, 1);
}

#define LIST_LENGTH(name_) ISA_LIMITED(name_, 16, 0, MAX_LIST_RECORDS)

static const isa_parameter sort_parameters[] = {
    UB_TARGET("dst"), UB_SOURCE("src0"), ISA_IN("src1", ISA_UB, ISA_UINT32, ISA_BLOCK_BYTES), REPEAT_FIELD, ISA_END};
static const isa_parameter merge_parameters[] = {
    UB_TARGET("dst"),
    HOST_ARRAY("src", ISA_SOURCE_TYPE),
    REPEAT_FIELD,
    LIST_LENGTH("element_length_0"),
    LIST_LENGTH("element_length_1"),
    LIST_LENGTH("element_length_2"),
    LIST_LENGTH("element_length_3"),
    ISA_BOOL("if_exhausted_suspension"),
    ISA_UINT("valid_bit", 8),
    ISA_END,
};
static const isa_parameter packed_merge[] = {UB_TARGET("dst"), HOST_ARRAY("src", ISA_SOURCE_TYPE),
                                             ISA_UINT("lengths", 64), ISA_UINT("config", 64), ISA_END};
static const isa_unpacking merge_words = {merge_parameters, unpack_merge};
static const isa_parameter counts_array[] = {HOST_ARRAY("sorted_num", ISA_UINT16), ISA_END};

static const isa_form forms[] = {
    VECTOR_PAIR("asc_bitsort", "vbitsort", "VBITSORT", sort_parameters, vector_real_types, decode_sort, NULL),
    VECTOR_PAIR("asc_mrgsort4", "vmrgsort4", "VMRGSORT4", merge_parameters, vector_real_types, decode_merge, NULL),
    VECTOR_GETTER("asc_get_vms4_sr", "GET_VMS4_SR", counts_array, NULL, ISA_VOID, get_merged_counts),
    VECTOR_INTRINSIC("vmrgsort4", "VMRGSORT4", packed_merge, vector_real_types, .decode = decode_merge,
                     .unpacking = &merge_words),
    VECTOR_GETTER("get_vms4_sr", "GET_VMS4_SR", vector_no_parameters, NULL, ISA_INT64, return_merged_counts),
};

const isa_family vector_sort_family = ISA_FAMILY(forms);
