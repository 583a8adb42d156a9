// A vector clock: for each strand, the sequence number below which every access is known to be over.
//
// Beside the true clock it keeps, for each sync that is still in doubt, the clock as it would be without that sync.
// A sync is needed once an access is ordered by the true clock and not by that one. Rows that are no different, or
// whose sync has proved needed, are dropped, so after a loop's first turns there is usually just the true one.
#pragma once

#include "sim/check/syncs.h"

// It must not move once it is initialised.
typedef struct {
    int width, doubt_count;             // the width is in strands
    uint64_t of_one_core[STRAND_COUNT]; // the true clock's storage, if that is its width
    uint64_t *clock;                    // the true one
    uint64_t *doubt_rows;               // a clock for each doubt
    source_sync **without;              // the sync of each doubt
    int doubt_capacity;
} knowledge;

void knowledge_init(knowledge *known, int width);
void knowledge_finish(knowledge *known);
void knowledge_clear(knowledge *known);

// Learns `count` strands of `source` through the sync `via`, which may be NULL.
void knowledge_join_part(knowledge *known, int first, const knowledge *source, int source_first, int count,
                         source_sync *via);

// Without `sync`, no more would be known than `ceiling` knows.
void knowledge_limit(knowledge *known, source_sync *sync, const knowledge *ceiling);

// A strand's clock as it would be without the sync of that doubt.
static inline uint64_t knowledge_without(const knowledge *known, int doubt, int strand)
{
    return known->doubt_rows[doubt * known->width + strand];
}

// The general forms of the next two, which take a short cut if no doubt is involved.
void knowledge_assign_rows(knowledge *known, const knowledge *source);
void knowledge_raise_rows(knowledge *known, int strand, uint64_t sequence, source_sync *via);

static inline void knowledge_assign(knowledge *known, const knowledge *source)
{
    if (source->doubt_count > 0 || source->width != STRAND_COUNT) {
        knowledge_assign_rows(known, source);
        return;
    }
    known->doubt_count = 0;
    memcpy(known->of_one_core, source->of_one_core, sizeof(uint64_t[STRAND_COUNT]));
}

// Learns, through `via`, that one strand of its own core has come as far as `sequence`.
static inline void knowledge_raise(knowledge *known, int strand, uint64_t sequence, source_sync *via)
{
    if (known->doubt_count > 0 || sync_is_in_doubt(via)) {
        knowledge_raise_rows(known, strand, sequence, via);
        return;
    }
    known->of_one_core[strand] = MAX(known->of_one_core[strand], sequence);
}

// For the clocks of one core.
static inline void knowledge_join(knowledge *known, const knowledge *source, source_sync *via)
{
    if (known->doubt_count > 0 || source->doubt_count > 0 || sync_is_in_doubt(via)) {
        knowledge_join_part(known, 0, source, 0, STRAND_COUNT, via);
        return;
    }
    uint64_t *row = known->of_one_core;
    const uint64_t *learnt = source->of_one_core;
#pragma GCC unroll 9
    for (int strand = 0; strand < STRAND_COUNT; strand++) {
        row[strand] = MAX(row[strand], learnt[strand]);
    }
}

void knowledge_list_floors(const knowledge *known, uint64_t floors[STRAND_COUNT]);

// For each strand of one core, the sequence below which accesses are over whichever sync is removed.
static inline const uint64_t *knowledge_floors(const knowledge *known, uint64_t storage[STRAND_COUNT])
{
    if (known->doubt_count == 0) {
        return known->of_one_core;
    }
    knowledge_list_floors(known, storage);
    return storage;
}

// Whether that access is over. If so, the syncs that this rests on are needed.
bool knowledge_rely_on(const knowledge *known, int strand, uint64_t sequence);
// Whether `later` knows of all the pipes' work that `earlier` does. If so, the syncs that this rests on are needed.
bool knowledge_vouches_for(const knowledge *later, const knowledge *earlier);
