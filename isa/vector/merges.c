// Merging up to four sorted lists of records.
#include "isa/vector/records.h"

enum { MAX_LIST_RECORDS = 4095 };

typedef struct {
    uint32_t repeats;
    uint16_t lengths[VECTOR_MERGE_LISTS]; // in records
    uint8_t list_count;
    uint8_t type; // isa_type
    bool stops_when_exhausted;
} merge_detail;

FITS_DETAIL(merge_detail);

// A merge has an operand for each list that is not empty.
static int list_operand(const merge_detail *detail, int list)
{
    int operand = 1;
    for (int i = 0; i < list; i++) {
        if (detail->lengths[i] > 0) {
            operand++;
        }
    }
    return operand;
}

static uint64_t total_records(const merge_detail *detail)
{
    return (uint64_t)detail->lengths[0] + detail->lengths[1] + detail->lengths[2] + detail->lengths[3];
}

// Merges one repeat, into `target` unless that is NULL. Returns how many records that makes.
static uint64_t merge(const isa_instruction *instruction, uint64_t first_record, uint8_t *target,
                      uint16_t taken[VECTOR_MERGE_LISTS])
{
    const merge_detail *detail = DETAIL(merge_detail, instruction);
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
    const merge_detail *detail = DETAIL(merge_detail, instruction);
    uint16_t taken[VECTOR_MERGE_LISTS];
    return instruction->needs_values ? merge(instruction, 0, NULL, taken) : total_records(detail);
}

static void lists_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    const merge_detail *detail = DETAIL(merge_detail, instruction);
    for (int list = 0; list < detail->list_count; list++) {
        isa_footprint_add_rows(footprint, list_operand(detail, list), false, 0, detail->lengths[list] * RECORD_BYTES,
                               detail->repeats, total_records(detail) * RECORD_BYTES);
    }
}

static void merge_footprint(const isa_instruction *instruction, isa_footprint *footprint)
{
    uint64_t records = DETAIL(merge_detail, instruction)->repeats * merged_records(instruction);
    lists_footprint(instruction, footprint);
    isa_footprint_add_rows(footprint, 0, true, 0, records * RECORD_BYTES, 1, 0);
}

static void execute_merge(const isa_instruction *instruction, const isa_context *context)
{
    const merge_detail *detail = DETAIL(merge_detail, instruction);
    for (uint64_t repeat = 0; repeat < detail->repeats; repeat++) {
        merge(instruction, repeat * total_records(detail), instruction->operands[0].data,
              context->results->merged_counts);
    }
}

static void propagate_merge(const isa_instruction *instruction, const isa_shadow *shadow, const isa_context *context)
{
    (void)context;
    const merge_detail *detail = DETAIL(merge_detail, instruction);
    for (uint64_t repeat = 0; repeat < detail->repeats; repeat++) {
        uint64_t first_byte = repeat * total_records(detail) * RECORD_BYTES;
        record_tags found = {0};
        for (int list = 0; list < detail->list_count; list++) {
            for (size_t i = 0; i < detail->lengths[list]; i++) {
                const uint8_t *tags = shadow->tags[list_operand(detail, list)] + first_byte + i * RECORD_BYTES;
                found.score = isa_largest_tag(found.score, tags, isa_type_bits(detail->type) / 8);
                found.index = isa_largest_tag(found.index, tags + RECORD_BYTES / 2, RECORD_BYTES / 2);
            }
        }
        tag_records(shadow->tags[0] + first_byte, merged_records(instruction), found);
    }
}

static const isa_behaviour merge_behaviour = {.footprint = merge_footprint,
                                              .index_footprint = lists_footprint,
                                              .execute = execute_merge,
                                              .propagate = propagate_merge};

static bool may_repeat(const isa_instruction *instruction, const merge_detail *detail)
{
    if (detail->list_count != VECTOR_MERGE_LISTS || detail->stops_when_exhausted) {
        return false;
    }
    const isa_operand *lists = &instruction->operands[1];
    uint64_t list_bytes = detail->lengths[0] * RECORD_BYTES;
    for (int list = 1; list < VECTOR_MERGE_LISTS; list++) {
        if (detail->lengths[list] != detail->lengths[0]) {
            return false;
        }
        if (list_bytes > 0 && lists[list].address != lists[list - 1].address + list_bytes) {
            return false;
        }
    }
    return true;
}

static bool decode_merge(isa_instruction *instruction, isa_call *call)
{
    enum { LISTS = 1, REPEAT, LENGTHS, STOPS = LENGTHS + VECTOR_MERGE_LISTS, VALID_BITS };
    static const char *const names[] = {"src[0]", "src[1]", "src[2]", "src[3]"};
    const uint64_t *arguments = call->arguments;
    if (arguments[VALID_BITS] != 3 && arguments[VALID_BITS] != 7 && arguments[VALID_BITS] != 15) {
        return isa_refuse(call, ISA_BAD_RANGE, "valid_bit is %d, not 3, 7 or 15", (int)arguments[VALID_BITS]);
    }
    merge_detail *detail = DETAIL(merge_detail, instruction);
    *detail = (merge_detail){.repeats = arguments[REPEAT],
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
    VECTOR_PAIR("asc_mrgsort4", "vmrgsort4", "VMRGSORT4", merge_parameters, vector_real_types, decode_merge, NULL),
    VECTOR_GETTER("asc_get_vms4_sr", "GET_VMS4_SR", counts_array, NULL, ISA_VOID, get_merged_counts),
    VECTOR_INTRINSIC("vmrgsort4", "VMRGSORT4", packed_merge, vector_real_types, .decode = decode_merge,
                     .unpacking = &merge_words),
    VECTOR_GETTER("get_vms4_sr", "GET_VMS4_SR", vector_no_parameters, NULL, ISA_INT64, return_merged_counts),
};

const isa_family vector_merge_family = ISA_FAMILY(forms);
