// What sorts and merges share: records of a score and an index, in the order of falling score. Among equal scores the
// earlier comes first.
#pragma once

#include "isa/vector/formula.h"

#include <math.h>

// A record has its score in the low bytes and its index in the high four.
enum { RECORD_BYTES = 8 };

// The vendor gives NaN no place. Putting it first keeps the order total.
static inline bool outranks(uint64_t record, uint64_t other, isa_type type)
{
    float score = isa_real_value((uint32_t)record, type);
    float other_score = isa_real_value((uint32_t)other, type);
    return score > other_score || (isnan(score) && !isnan(other_score));
}

// An undefined score leaves the whole order open. An undefined index spoils only the indices, so that a kernel may
// sort scores without supplying any.
typedef struct {
    uint8_t score, index;
} record_tags;

static inline void tag_records(uint8_t *tags, size_t records, record_tags found)
{
    for (size_t i = 0; i < records; i++, tags += RECORD_BYTES) {
        memset(tags, found.score, RECORD_BYTES / 2);
        memset(tags + RECORD_BYTES / 2, isa_larger_tag(found.score, found.index), RECORD_BYTES / 2);
    }
}

static inline void count_work(isa_instruction *instruction, uint64_t records)
{
    instruction->work = (isa_work){.rate = "vector_sort", .steps = records, .bytes = records * RECORD_BYTES};
}
