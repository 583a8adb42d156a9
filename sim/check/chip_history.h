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

typedef struct {
    uint64_t turn; // orders the accesses that the logs lack; 0 if they have this one
    memory_access by;
} latest_access;

typedef struct {
    const repeat_table *repeats;
    uint64_t turn;                     // counts the short cuts since the logs were last up to date
    uint64_t ends[MAX_REPEATS];        // by number: one past the sequence of the latest access, or 0
    latest_access latest[MAX_REPEATS]; // by number
    strand_logs reads, writes;
} chip_history;

chip_history *chip_history_create(const repeat_table *repeats);
void chip_history_destroy(chip_history *history);
void chip_history_clear(chip_history *history);

// `floors` has the clock's floor of each strand, and `rival_strands` a bit for each strand that the access can race
// with.
void chip_history_check(chip_history *history, const viewpoint *view, const touch *access, const uint64_t *floors,
                        unsigned rival_strands, race_set *races);
// `number` is the access's, or NO_REPEAT.
void chip_history_add(chip_history *history, const touch *access, uint8_t number);

// If so, an access to the numbered box needs no check.
static inline bool chip_history_rivals_are_over(const chip_history *history, uint8_t number, const uint64_t *floors,
                                                unsigned rival_strands)
{
    const repeat *known = &history->repeats->items[number];
    for (const repeat_rival *rival = known->rivals; rival < known->rivals + known->rival_count; rival++) {
        if (history->ends[rival->number] > floors[rival->strand] && (rival_strands & 1U << rival->strand)) {
            return false;
        }
    }
    return !history->repeats->has_given_up;
}

// Adds an access to a numbered box. The caller fills it in.
static inline memory_access *chip_history_replace(chip_history *history, uint8_t number, uint64_t sequence)
{
    history->ends[number] = sequence + 1;
    history->latest[number].turn = ++history->turn;
    return &history->latest[number].by;
}
