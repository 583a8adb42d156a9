// The flags and barriers of the kernel's source, and whether each has been needed yet.
// A flag is every notify and wait that ever matched one another, since these can only be removed together.
#pragma once

#include "sim/check/access.h"
#include "sim/check/checker.h"

typedef struct source_sync source_sync;
struct source_sync {
    source_sync *leader; // of the calls that make up this flag
    bool needed;         // in a leader: without it, some access would have gone unordered
    bool in_high_level_call;
    uint8_t kind; // isa_kind
    isa_sync operands;
    memory_access first_use;
};

typedef struct {
    const checker_setup *setup;
    GPtrArray *all;        // in order of first use
    source_sync **by_site; // the last one looked up at each site
    uint32_t site_count;
} sync_table;

void syncs_init(sync_table *table, const checker_setup *setup);
void syncs_finish(sync_table *table);

source_sync *syncs_look_up(sync_table *table, const isa_instruction *instruction, const memory_access *use);
void syncs_merge(sync_table *table, source_sync *left, source_sync *right);
void syncs_note_needless(const sync_table *table);

// The flags and the barrier that one call such as asc_sync_mte2 implies are one sync.
static inline bool sync_matches(const source_sync *sync, const isa_instruction *instruction)
{
    if (sync->operands.implied || instruction->sync.implied) {
        return sync->operands.implied && instruction->sync.implied && sync->first_use.form == instruction->form;
    }
    return sync->kind == instruction->kind && sync->first_use.strand == instruction->pipe &&
           sync->operands.source == instruction->sync.source && sync->operands.target == instruction->sync.target;
}

static inline source_sync *syncs_find(sync_table *table, const isa_instruction *instruction, const memory_access *use)
{
    source_sync *sync = instruction->site < table->site_count ? table->by_site[instruction->site] : NULL;
    return sync != NULL && sync_matches(sync, instruction) ? sync : syncs_look_up(table, instruction, use);
}

static inline void sync_keep(source_sync *sync)
{
    if (sync != NULL) {
        sync->leader->needed = true;
    }
}

// NULL stands for ordering that is not up for removal.
static inline bool sync_is_in_doubt(const source_sync *sync)
{
    return sync != NULL && !sync->leader->needed;
}
