#include "sim/check/knowledge.h"

enum { TRUE_CLOCK = -1 }; // stands in for a doubt that makes no difference

void knowledge_init(knowledge *known, int width)
{
    *known = (knowledge){.width = width};
    known->clock = width == STRAND_COUNT ? known->of_one_core : g_new0(uint64_t, width);
}

void knowledge_finish(knowledge *known)
{
    if (known->clock != known->of_one_core) {
        g_free(known->clock);
    }
    g_free(known->doubt_rows);
    g_free(known->without);
}

static uint64_t *row_of(const knowledge *known, int doubt)
{
    return doubt == TRUE_CLOCK ? known->clock : known->doubt_rows + (size_t)doubt * known->width;
}

static size_t row_bytes(const knowledge *known)
{
    return known->width * sizeof(uint64_t);
}

void knowledge_clear(knowledge *known)
{
    memset(known->clock, 0, row_bytes(known));
    known->doubt_count = 0;
}

static void reserve(knowledge *known, int doubt_count)
{
    if (doubt_count > known->doubt_capacity) {
        known->doubt_capacity = 2 * doubt_count;
        known->doubt_rows = g_realloc_n(known->doubt_rows, known->doubt_capacity, row_bytes(known));
        known->without = g_renew(source_sync *, known->without, known->doubt_capacity);
    }
}

void knowledge_assign_rows(knowledge *known, const knowledge *source)
{
    reserve(known, source->doubt_count);
    known->doubt_count = source->doubt_count;
    memcpy(known->clock, source->clock, row_bytes(known));
    for (int doubt = 0; doubt < source->doubt_count; doubt++) {
        known->without[doubt] = source->without[doubt];
        memcpy(row_of(known, doubt), row_of(source, doubt), row_bytes(known));
    }
}

// TRUE_CLOCK if there is none.
static int find_doubt(const knowledge *known, const source_sync *sync)
{
    int doubt = known->doubt_count - 1;
    while (doubt >= 0 && known->without[doubt] != sync) {
        doubt--;
    }
    return doubt;
}

static void add_doubt(knowledge *known, source_sync *sync)
{
    if (sync_is_in_doubt(sync) && find_doubt(known, sync) == TRUE_CLOCK) {
        reserve(known, known->doubt_count + 1);
        known->without[known->doubt_count] = sync;
        memcpy(row_of(known, known->doubt_count++), known->clock, row_bytes(known));
    }
}

static void drop_settled_doubts(knowledge *known)
{
    for (int doubt = known->doubt_count - 1; doubt >= 0; doubt--) {
        if (!sync_is_in_doubt(known->without[doubt]) ||
            memcmp(row_of(known, doubt), known->clock, row_bytes(known)) == 0) {
            int last = --known->doubt_count;
            known->without[doubt] = known->without[last];
            memmove(row_of(known, doubt), row_of(known, last), row_bytes(known));
        }
    }
}

static bool is_removed_with(const knowledge *known, int doubt, const source_sync *via)
{
    return doubt != TRUE_CLOCK && via != NULL && known->without[doubt]->leader == via->leader;
}

void knowledge_join_part(knowledge *known, int first, const knowledge *source, int source_first, int count,
                         source_sync *via)
{
    if (via != NULL) {
        add_doubt(known, via->leader);
    }
    for (int doubt = 0; doubt < source->doubt_count; doubt++) {
        add_doubt(known, source->without[doubt]);
    }
    for (int doubt = TRUE_CLOCK; doubt < known->doubt_count; doubt++) {
        if (is_removed_with(known, doubt, via)) {
            continue;
        }
        uint64_t *row = row_of(known, doubt) + first;
        const uint64_t *learnt =
            row_of(source, doubt == TRUE_CLOCK ? TRUE_CLOCK : find_doubt(source, known->without[doubt]));
        for (int strand = 0; strand < count; strand++) {
            row[strand] = MAX(row[strand], learnt[source_first + strand]);
        }
    }
    drop_settled_doubts(known);
}

void knowledge_raise_rows(knowledge *known, int strand, uint64_t sequence, source_sync *via)
{
    if (sync_is_in_doubt(via) && sequence > known->clock[strand]) {
        add_doubt(known, via->leader);
    }
    for (int doubt = TRUE_CLOCK; doubt < known->doubt_count; doubt++) {
        if (!is_removed_with(known, doubt, via)) {
            row_of(known, doubt)[strand] = MAX(row_of(known, doubt)[strand], sequence);
        }
    }
}

void knowledge_limit(knowledge *known, source_sync *sync, const knowledge *ceiling)
{
    if (!sync_is_in_doubt(sync)) {
        return;
    }
    add_doubt(known, sync);
    uint64_t *row = row_of(known, find_doubt(known, sync));
    const uint64_t *limits = row_of(ceiling, find_doubt(ceiling, sync));
    for (int strand = 0; strand < known->width; strand++) {
        row[strand] = MIN(row[strand], limits[strand]);
    }
}

void knowledge_list_floors(const knowledge *known, uint64_t floors[STRAND_COUNT])
{
    memcpy(floors, known->clock, sizeof(uint64_t[STRAND_COUNT]));
    for (int doubt = 0; doubt < known->doubt_count; doubt++) {
        for (int strand = 0; sync_is_in_doubt(known->without[doubt]) && strand < STRAND_COUNT; strand++) {
            floors[strand] = MIN(floors[strand], knowledge_without(known, doubt, strand));
        }
    }
}

bool knowledge_rely_on(const knowledge *known, int strand, uint64_t sequence)
{
    if (sequence >= known->clock[strand]) {
        return false;
    }
    for (int doubt = 0; doubt < known->doubt_count; doubt++) {
        if (sequence >= row_of(known, doubt)[strand]) {
            known->without[doubt]->leader->needed = true;
        }
    }
    return true;
}

static bool row_covers(const uint64_t *later, const uint64_t *earlier, int width)
{
    for (int strand = 0; strand < width; strand++) {
        if (later[strand] < earlier[strand] && strand % STRAND_COUNT != STRAND_ISSUE) {
            return false;
        }
    }
    return true;
}

bool knowledge_vouches_for(const knowledge *later, const knowledge *earlier)
{
    if (!row_covers(later->clock, earlier->clock, later->width)) {
        return false;
    }
    for (int doubt = 0; doubt < later->doubt_count; doubt++) {
        source_sync *sync = later->without[doubt];
        if (sync_is_in_doubt(sync) &&
            !row_covers(row_of(later, doubt), row_of(earlier, find_doubt(earlier, sync)), later->width)) {
            sync->leader->needed = true;
        }
    }
    return true;
}
