// Keeps every instruction of a launch with its times. Readers use aicsim/timeline.h.
#pragma once

#include "sim/diagnostics/findings.h"
#include "sim/timing/clock.h"

typedef struct aicsim_timeline aicsim_timeline;
typedef struct timeline_recorder timeline_recorder;

timeline_recorder *recorder_create(const isa_topology *topology);
// With the same instructions, in the same order, as `clock_push`.
void recorder_issue(timeline_recorder *recorder, int core, const isa_instruction *instruction,
                    const isa_footprint *footprint);
// A clock_setup's `on_event`, with the recorder as its context.
void recorder_event(void *context, const clock_event *event);

typedef struct {
    const char *name, *chip;
    double clock_mhz;
    uint64_t memory_bytes[ISA_MEMORY_COUNT];
    site_table *sites;
    const region_table *regions;
    const finding_list *findings;
    const finding_list *traces; // shown as findings of the kind "trace"; may be NULL
    const timing_totals *totals;
} recorder_context;

// Consumes the recorder. The timeline borrows nothing.
aicsim_timeline *recorder_finish(timeline_recorder *recorder, const recorder_context *context);
void recorder_destroy(timeline_recorder *recorder);
