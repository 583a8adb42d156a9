// The accesses to one core's on-chip memories that a later one could race with.
// Each lane keeps its own in order, so a check looks only at the few that the clock does not yet know to be over.
#pragma once

#include "sim/check/order.h"
#include "sim/check/races.h"

typedef struct {
    touch *touches;    // oldest first
    byte_range *hulls; // of each group of touches, to pass over long unordered stretches
    uint32_t count, capacity;
    uint64_t newest_sequence;
} access_log;

typedef struct {
    access_log logs[ISA_MEMORY_COUNT][2 * LANE_COUNT]; // the reads of each lane, then its writes
    uint32_t used_logs[ISA_MEMORY_COUNT];
} chip_history;

void chip_history_finish(chip_history *history);
void chip_history_clear(chip_history *history);

// `ignored_lanes` has a bit for each lane that this access cannot race with.
void chip_history_check(chip_history *history, const viewpoint *view, const touch *access, unsigned ignored_lanes,
                        race_set *races);
void chip_history_add(chip_history *history, const touch *access);
