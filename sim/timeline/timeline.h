// An open timeline: the file's bytes, its tables, and the indexes that are built from them.
#pragma once

#include "sim/timeline/format.h"

#include <cJSON.h>

typedef struct {
    aicsim_timeline_call call; // first, so that the public table can point here
    aicsim_timeline_operand *operands;
    uint32_t moving_operand;
} call_entry;

// The state of a lane before one of its events.
typedef struct {
    double latest_end_cycles; // of any event
    double held_until_cycles; // of work and waits
    aicsim_timeline_load load;
} lane_checkpoint;

enum { CHECKPOINT_EVENTS = 8 };

struct aicsim_timeline {
    GBytes *image;
    const stored_event *events;
    cJSON *tables; // owns the strings
    GPtrArray *allocations;
    aicsim_timeline_info info;
    uint32_t last_event; // where the critical path ends, or AICSIM_NO_INDEX

    lane_checkpoint **checkpoints;    // [core * AICSIM_LANE_COUNT + lane][position / CHECKPOINT_EVENTS]
    uint8_t *critical;                // a bit for each event
    aicsim_timeline_traffic *traffic; // running totals, at `traffic_steps` + 1 even times
    size_t traffic_steps;
};

// Zeroed, and freed with the timeline.
void *timeline_allocate(aicsim_timeline *timeline, size_t count, size_t item_bytes);
// Fills `info` from the JSON, checking every index in it.
bool timeline_read_tables(aicsim_timeline *timeline, char **error);
// Checks every event, and builds the indexes.
bool timeline_index(aicsim_timeline *timeline, char **error);

static inline const call_entry *timeline_call(const aicsim_timeline *timeline, const stored_event *event)
{
    return (const call_entry *)timeline->info.calls[event->call & ~STORED_STUCK];
}
