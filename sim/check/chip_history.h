// The accesses to one on-chip memory of one core that a later one could race with.
//
// Each lane keeps its own in a log, so a check looks only at the few that the clock does not yet know to be over.
// A numbered box (see repeats.h) takes a short cut: its access only replaces the one before, and it needs no check if
// those of its rivals are over. The logs are the only judge of a race, and are brought up to date before they are read.
#pragma once

#include "sim/check/access_log.h"
#include "sim/check/order.h"
#include "sim/check/races.h"
#include "sim/check/repeats.h"

typedef struct {
    unsigned used_lanes; // a bit for each log that is not empty
    access_log of_lane[LANE_COUNT];
} lane_logs;

typedef struct {
    uint64_t turn; // orders the accesses that the logs lack
    memory_access by;
} latest_access;

typedef struct {
    const repeat_table *repeats;
    uint64_t turn; // counts the short cuts since the logs were last up to date
    // By number: one past the sequence of the latest access, or 0, and that access, if the logs lack it.
    uint64_t ends[MAX_REPEATS];
    uint64_t unlogged[(MAX_REPEATS + 63) / 64]; // a bit for each
    latest_access latest[MAX_REPEATS];
    lane_logs reads, writes;
} chip_history;

chip_history *chip_history_create(const repeat_table *repeats);
void chip_history_destroy(chip_history *history);
void chip_history_clear(chip_history *history);

// The general forms of the next two.
void chip_history_check_logs(chip_history *history, const viewpoint *view, const touch *access, unsigned rival_lanes,
                             race_set *races);
void chip_history_add_to_logs(chip_history *history, const touch *access);

// `number` is the access's, or NO_REPEAT. `rival_lanes` has a bit for each lane that it can race with.
static inline void chip_history_check(chip_history *history, const viewpoint *view, const touch *access, uint8_t number,
                                      unsigned rival_lanes, race_set *races)
{
    if (number == NO_REPEAT) {
        chip_history_check_logs(history, view, access, rival_lanes, races);
        return;
    }
    const repeat *known = &history->repeats->items[number];
    for (int i = 0; i < known->rival_count; i++) {
        uint8_t rival = known->rivals[i];
        uint8_t lane = history->repeats->lanes[rival];
        if (history->ends[rival] > knowledge_floor(view->local, lane) && (rival_lanes & 1U << lane)) {
            chip_history_check_logs(history, view, access, rival_lanes, races);
            return;
        }
    }
}

static inline void chip_history_add(chip_history *history, const touch *access, uint8_t number)
{
    if (number == NO_REPEAT) {
        chip_history_add_to_logs(history, access);
        return;
    }
    history->ends[number] = access->by.sequence + 1;
    history->unlogged[number / 64] |= UINT64_C(1) << (number % 64);
    history->latest[number].turn = history->turn++;
    history->latest[number].by = access->by;
}
