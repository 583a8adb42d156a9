// The one clock that all cores share. It pulls instructions from each core as it needs them.
#pragma once

#include "isa/table.h"
#include "sim/chip/chip.h"
#include "sim/diagnostics/regions.h"
#include "sim/timing/totals.h"

// The profile's constants and the contents of L2, which last from one launch to the next.
typedef struct timing_model timing_model;

// The platform must outlive the model.
timing_model *timing_model_create(const aicsim_platform *platform, char **error);
void timing_model_destroy(timing_model *model);
// The instructions that a pipe holds before the scalar unit stalls.
int timing_model_queue_depth(const timing_model *model);

typedef enum {
    FEED_MORE, // it pushed at least one instruction
    FEED_DONE, // this core will push no more
    FEED_STOP, // a fault ended the launch: time what can still run, and ask no core for more
} clock_feed_status;

// Runs a core on, which calls `clock_push` some hundreds of times. A batch may end at an ISA_CROSS_WAIT. The clock asks
// again only once its scalar unit has passed all that was pushed, by when that wait is released for the core too.
typedef clock_feed_status (*clock_feed)(void *context, int core);

// One instruction's passage, in cycles from the start of the task.
typedef struct {
    int core;
    uint64_t sequence; // the count of earlier pushes on its core
    double issue_cycles;
    double start_cycles; // for a wait or a barrier: when it reached the head of its pipe
    double free_cycles;  // when the pipe could start its next instruction
    double end_cycles;   // latency included
    // The instruction that decided the start, or for a wait or barrier the end. A core of -1: the launch did.
    int cause_core;
    uint64_t cause_sequence;
    uint64_t hbm_read_bytes, hbm_write_bytes, l2_hit_bytes;
    double bank_conflict_cycles;
    bool stuck; // a wait that was never released; it ends with the launch
} clock_event;

typedef struct {
    timing_model *model;
    const isa_topology *topology;
    const region_table *regions;
    bool warm; // an earlier launch has left its code and data in the caches
    clock_feed feed;
    void *feed_context;
    // Optional. Called once for each instruction that ran or stuck at the head of its pipe, in its pipe's order.
    void (*on_event)(void *context, const clock_event *event);
    void *event_context;
} clock_setup;

typedef struct launch_clock launch_clock;

launch_clock *clock_create(const clock_setup *setup);
void clock_destroy(launch_clock *clock);

// In program order. `footprint` is NULL unless the kind is ISA_DATA or a scalar access. Nothing is kept of either.
void clock_push(launch_clock *clock, int core, const isa_instruction *instruction, const isa_footprint *footprint);
// Returns when no core can go on: all are done, or the rest wait for ever.
void clock_run(launch_clock *clock);
// The time that a core's scalar unit has reached, of what the clock has timed so far.
double clock_core_cycles(const launch_clock *clock, int core);
// NULL, or why the launch was cut short: an instruction whose rate the profile lacks. Its times then mean nothing.
const char *clock_fault(const launch_clock *clock);
// After `clock_run`. The caller frees them with `timing_totals_destroy`.
timing_totals *clock_take_totals(launch_clock *clock);
