// The instructions that led up to one element. A first launch, which needs no values, lists those that write. A second
// keeps the bytes that were read by the few which can have reached the element. Both are bounded in memory.
#pragma once

#include "sim/report/result.h"
#include "sim/trace/effect.h"
#include "sim/trace/elements.h"

typedef struct {
    uint64_t number; // among the launch's instructions that write
    uint64_t sequence;
    int core;
    uint32_t block;
    uint32_t mask_site; // where the vector mask that it obeys was set, or SITE_NONE
    bool is_wanted;
    GByteArray *read_bytes;     // the rows of each box that it reads, in turn; NULL unless they were kept
    isa_vector_results *vector; // with `read_bytes`, if it `picks_by_values`
    isa_instruction instruction;
    int box_count;
    isa_box boxes[];
} journal_entry;

typedef struct {
    const aicsim_result *result;         // of the launch that is being repeated
    const finding_location *last_writer; // of the element, or NULL
    GPtrArray *entries;                  // the latest up to that one, in the order of their effect
    bool lacks_oldest, is_closed;
    bool *tensors_written;
    uint32_t *mask_sites; // of each core
    uint64_t size_bytes, listed, repeated;
} journal;

journal *journal_create(const aicsim_result *result, const finding_location *last_writer);
void journal_destroy(journal *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(journal, journal_destroy)

// The three steps, in order. The first and the last are an effect_tap's `see`.
void journal_list(void *context, const effect *next);
// False if there is nothing to keep.
bool journal_choose(journal *log, const element *target);
void journal_keep_bytes(void *context, const effect *next);
