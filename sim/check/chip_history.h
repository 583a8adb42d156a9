// The accesses to one on-chip memory of one core that a later one could race with.
//
// Each strand keeps its own in a log, so a check looks only at the few that the clock does not yet know to be over.
// A numbered box (see repeats.h) takes a short cut: its access only replaces the one before, and it needs no check if
// those of its rivals are over. The logs are the only judge of a race, and are brought up to date before they are read.
#pragma once

#include "sim/check/access_log.h"
#include "sim/check/order.h"
#include "sim/check/races.h"
#include "sim/check/repeats.h"

typedef struct {
    unsigned used_strands; // a bit for each log that is not empty
    access_log of_strand[STRAND_COUNT];
} strand_logs;

// The latest access to a numbered box. It is small, since each core has its own and they take turns in the host's
// cache.
typedef struct {
    uint64_t end;  // one past its sequence, or 0 if there is none
    uint64_t turn; // its stamp and its place in the footprint; 0 once the logs have it
    const repeat_caller *caller;
} latest_access;

typedef struct {
    repeat_table *repeats;
    bool logs_are_behind;
    int16_t core;
    uint32_t block;
    latest_access latest[MAX_REPEATS]; // by number
    strand_logs reads, writes;
} chip_history;

chip_history *chip_history_create(repeat_table *repeats, int core, uint32_t block);
void chip_history_destroy(chip_history *history);
void chip_history_begin_block(chip_history *history, uint32_t block);

// `floors` has the clock's floor of each strand, and `rival_strands` a bit for each strand that the access can race
// with.
void chip_history_check(chip_history *history, const viewpoint *view, const touch *access, const uint64_t *floors,
                        unsigned rival_strands, race_set *races);
// For an access without a number.
void chip_history_add(chip_history *history, const touch *access);

// If so, an access to the numbered box needs no check.
static inline bool chip_history_rivals_are_over(const chip_history *history, uint8_t number, const uint64_t *floors,
                                                unsigned rival_strands)
{
    const repeat *known = &history->repeats->items[number];
    for (const repeat_rival *rival = known->rivals; rival < known->rivals + known->rival_count; rival++) {
        if (history->latest[rival->number].end > floors[rival->strand] && (rival_strands & 1U << rival->strand)) {
            return false;
        }
    }
    return !history->repeats->has_given_up;
}

// Adds an access to a numbered box, which is the one at `position` in the footprint of the instruction `by`.
static inline void chip_history_replace(chip_history *history, uint8_t number, const repeat_caller *caller,
                                        const memory_access *by, int position)
{
    history->latest[number] = (latest_access){by->sequence + 1, by->stamp * ISA_MAX_BOXES + position, caller};
    history->logs_are_behind = true;
}
