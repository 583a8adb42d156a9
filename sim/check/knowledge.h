// A vector clock: for each lane, the sequence number below which every access is known to be over.
//
// Beside the true clock it keeps, for each sync that is still in doubt, the clock as it would be without that sync.
// A sync is needed once an access is ordered by the true clock and not by that one. Rows that are no different, or
// whose sync has proved needed, are dropped, so after a loop's first turns there is usually just the true one.
#pragma once

#include "sim/check/syncs.h"

typedef struct {
    uint64_t *rows;        // `width` lanes each: the true clock, then one for each doubt
    source_sync **without; // the sync of each doubt
    int width, doubt_count, doubt_capacity;
} knowledge;

void knowledge_init(knowledge *known, int width);
void knowledge_finish(knowledge *known);
void knowledge_clear(knowledge *known);

// Learns `count` lanes of `source` through the sync `via`, which may be NULL.
void knowledge_join_part(knowledge *known, int first, const knowledge *source, int source_first, int count,
                         source_sync *via);

// Without `sync`, no more would be known than `ceiling` knows.
void knowledge_limit(knowledge *known, source_sync *sync, const knowledge *ceiling);

// A lane's clock as it would be without the sync of that doubt.
static inline uint64_t knowledge_without(const knowledge *known, int doubt, int lane)
{
    return known->rows[(doubt + 1) * known->width + lane];
}

// The general forms of the next two, which take a short cut if no doubt is involved.
void knowledge_assign_rows(knowledge *known, const knowledge *source);
void knowledge_raise_rows(knowledge *known, int lane, uint64_t sequence, source_sync *via);

static inline void knowledge_assign(knowledge *known, const knowledge *source)
{
    if (source->doubt_count > 0 || source->width != LANE_COUNT) {
        knowledge_assign_rows(known, source);
        return;
    }
    known->doubt_count = 0;
    memcpy(known->rows, source->rows, sizeof(uint64_t[LANE_COUNT]));
}

// Learns, through `via`, that one lane has come as far as `sequence`.
static inline void knowledge_raise(knowledge *known, int lane, uint64_t sequence, source_sync *via)
{
    if (known->doubt_count > 0 || sync_is_in_doubt(via)) {
        knowledge_raise_rows(known, lane, sequence, via);
        return;
    }
    known->rows[lane] = MAX(known->rows[lane], sequence);
}

// For the clocks of one core.
static inline void knowledge_join(knowledge *known, const knowledge *source, source_sync *via)
{
    if (known->doubt_count > 0 || source->doubt_count > 0 || sync_is_in_doubt(via)) {
        knowledge_join_part(known, 0, source, 0, LANE_COUNT, via);
        return;
    }
    uint64_t *row = known->rows;
    const uint64_t *learnt = source->rows;
#pragma GCC unroll 9
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        row[lane] = MAX(row[lane], learnt[lane]);
    }
}

// Accesses below this are over whichever sync is removed.
static inline uint64_t knowledge_floor(const knowledge *known, int lane)
{
    uint64_t floor = known->rows[lane];
    for (int doubt = 0; doubt < known->doubt_count; doubt++) {
        if (sync_is_in_doubt(known->without[doubt])) {
            floor = MIN(floor, knowledge_without(known, doubt, lane));
        }
    }
    return floor;
}

// Whether that access is over. If so, the syncs that this rests on are needed.
bool knowledge_rely_on(const knowledge *known, int lane, uint64_t sequence);
// Whether `later` knows of all the pipes' work that `earlier` does. If so, the syncs that this rests on are needed.
bool knowledge_vouches_for(const knowledge *later, const knowledge *earlier);
