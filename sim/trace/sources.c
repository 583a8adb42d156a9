#include "sim/trace/sources.h"

#include <math.h>
#include <string.h>

enum { MARGIN_BYTES = 1024 };
// The rest of an operand is not left at 0, since a compare passes on no tag while one of a byte's lanes has none.
enum { REST_TAG = 1, FIRST_TAG, TAG_COUNT = UINT8_MAX - REST_TAG };

// An instruction on private copies of its operands.
typedef struct {
    const journal_entry *entry;
    isa_instruction instruction;
    isa_shadow shadow;
    isa_context context;
    isa_vector_results vector;
    uint8_t *allocations[ISA_MAX_OPERANDS];
    const uint8_t *result_tag;
} replay;

typedef struct {
    int64_t offset_bytes;
    double value;
} candidate;

static bool lay_out_operands(replay *copy)
{
    const journal_entry *entry = copy->entry;
    for (int i = 0; i < copy->instruction.operand_count; i++) {
        extent all = extent_of(entry->boxes, entry->box_count, i);
        int64_t before_bytes = MARGIN_BYTES - MIN(all.begin, 0);
        int64_t size_bytes = (before_bytes + MAX(all.end, 0)) / MARGIN_BYTES * MARGIN_BYTES + 2 * MARGIN_BYTES;
        if (!(copy->allocations[i] = g_try_malloc0_n(2, size_bytes))) {
            return false;
        }
        copy->instruction.operands[i].data = copy->allocations[i] + before_bytes;
        copy->shadow.tags[i] = copy->allocations[i] + size_bytes + before_bytes;
    }
    const uint8_t *kept = entry->read_bytes->data;
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        for (uint64_t row = 0; box_is_read(&entry->instruction, box) && row < box_row_count(box); row++) {
            memcpy(copy->instruction.operands[box->operand].data + box_row_offset(box, row), kept, box->run_bytes);
            kept += box->run_bytes;
        }
    }
    return true;
}

static void tag_operand(replay *copy, int operand, uint8_t tag)
{
    const journal_entry *entry = copy->entry;
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        for (uint64_t row = 0; box->operand == operand && row < box_row_count(box); row++) {
            memset(copy->shadow.tags[operand] + box_row_offset(box, row), tag, box->run_bytes);
        }
    }
}

// Returns the tag that the result gets, and leaves every tag at 0.
static uint8_t propagate(replay *copy)
{
    copy->instruction.behaviour->propagate(&copy->instruction, &copy->shadow, &copy->context);
    uint8_t tag = *copy->result_tag;
    for (int operand = 0; operand < copy->instruction.operand_count; operand++) {
        tag_operand(copy, operand, 0);
    }
    memset(copy->vector.compare_tags, 0, sizeof copy->vector.compare_tags);
    return tag;
}

static candidate candidate_at(const replay *copy, int operand, aicsim_dtype dtype, int64_t offset_bytes)
{
    uint64_t aligned = 0;
    memcpy(&aligned, copy->instruction.operands[operand].data + offset_bytes, aicsim_dtype_bytes(dtype));
    candidate found = {offset_bytes, 0};
    aicsim_to_doubles(dtype, &aligned, 1, &found.value);
    return found;
}

typedef enum { NANS, INFINITIES, ALL_ELEMENTS, GROUP_COUNT } candidate_group;

static void list_candidates(const replay *copy, int operand, aicsim_dtype dtype, GArray *groups[GROUP_COUNT])
{
    const journal_entry *entry = copy->entry;
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        for (uint64_t row = 0; !box->write && box->operand == operand && row < box_row_count(box); row++) {
            int64_t row_offset = box_row_offset(box, row);
            for (uint64_t at = 0; at < box->run_bytes; at += aicsim_dtype_bytes(dtype)) {
                candidate next = candidate_at(copy, operand, dtype, row_offset + (int64_t)at);
                g_array_append_val(groups[ALL_ELEMENTS], next);
                if (!isfinite(next.value)) {
                    g_array_append_val(groups[isnan(next.value) ? NANS : INFINITIES], next);
                }
            }
        }
    }
}

// A result takes the largest tag of its sources. So with ascending tags, each round narrows the search 254-fold.
static const candidate *find_last(replay *copy, int operand, size_t element_bytes, const GArray *group)
{
    const candidate *first = (const void *)group->data;
    size_t count = group->len;
    while (count > 0) {
        size_t share = (count + TAG_COUNT - 1) / TAG_COUNT;
        tag_operand(copy, operand, REST_TAG);
        for (size_t i = 0; i < count; i++) {
            memset(copy->shadow.tags[operand] + first[i].offset_bytes, (int)(FIRST_TAG + i / share), element_bytes);
        }
        size_t tag = propagate(copy);
        if (tag < FIRST_TAG || (tag - FIRST_TAG) * share >= count) {
            return NULL;
        }
        first += (tag - FIRST_TAG) * share;
        count = MIN(share, count - (tag - FIRST_TAG) * share);
        if (count == 1) {
            return first;
        }
    }
    return NULL;
}

static bool has_others(replay *copy, int operand, size_t element_bytes, const candidate *found)
{
    tag_operand(copy, operand, FIRST_TAG);
    memset(copy->shadow.tags[operand] + found->offset_bytes, REST_TAG, element_bytes);
    return propagate(copy) == FIRST_TAG;
}

static element *add_source(source_list *list, const replay *copy, int operand, aicsim_dtype dtype, candidate found)
{
    const isa_operand *place = &copy->instruction.operands[operand];
    list->operands[list->count] = operand;
    list->elements[list->count] =
        (element){place->memory, place->region, place->address + found.offset_bytes, dtype, found.value, false};
    return &list->elements[list->count++];
}

static void search_operand(source_list *list, replay *copy, int operand, aicsim_dtype dtype)
{
    GArray *groups[GROUP_COUNT];
    for (int i = 0; i < GROUP_COUNT; i++) {
        groups[i] = g_array_new(FALSE, FALSE, sizeof(candidate));
    }
    list_candidates(copy, operand, dtype, groups);
    size_t element_bytes = aicsim_dtype_bytes(dtype);
    const candidate *found = NULL;
    for (int i = 0; i < GROUP_COUNT && !found; i++) {
        found = find_last(copy, operand, element_bytes, groups[i]);
    }
    if (found) {
        add_source(list, copy, operand, dtype, *found)->has_others = has_others(copy, operand, element_bytes, found);
    }
    for (int i = 0; i < GROUP_COUNT; i++) {
        g_array_unref(groups[i]);
    }
}

static void search(source_list *list, replay *copy, int target, const element *made)
{
    const isa_instruction *instruction = &copy->instruction;
    int64_t offset_bytes = (int64_t)(made->address - instruction->operands[target].address);
    copy->result_tag = copy->shadow.tags[target] + offset_bytes;
    copy->shadow.own_tag = 1;
    list->is_padding = propagate(copy) != 0;
    copy->shadow.own_tag = 0;
    for (int i = 0; i < instruction->operand_count; i++) {
        if (i == target && instruction->atomic.op != ISA_ATOMIC_NONE) {
            add_source(list, copy, i, made->dtype, candidate_at(copy, i, made->dtype, offset_bytes));
        } else if (only_moves(instruction) || instruction->operands[i].type == instruction->operands[target].type) {
            // Broadcasts and copies call any data unsigned, so the reader of the result knows the type better.
            search_operand(list, copy, i, made->dtype);
        } else {
            search_operand(list, copy, i, operand_dtype(&instruction->operands[i], AICSIM_UINT8));
        }
    }
}

source_list sources_of_result(const journal_entry *entry, int target, const element *made, uint8_t *scratch)
{
    source_list list = {0};
    if (entry->instruction.kind != ISA_DATA || !entry->instruction.behaviour->propagate) {
        return list;
    }
    replay copy = {.entry = entry, .instruction = entry->instruction};
    copy.context = (isa_context){.simd = isa_best_simd_level(), .results = &copy.vector};
    copy.context.scratch = scratch;
    if (entry->vector) {
        memcpy(copy.vector.compare_mask, entry->vector->compare_mask, sizeof copy.vector.compare_mask);
    }
    if (lay_out_operands(&copy)) {
        search(&list, &copy, target, made);
    }
    for (int i = 0; i < ISA_MAX_OPERANDS; i++) {
        g_free(copy.allocations[i]);
    }
    return list;
}
