// What the clock adds up over a launch. Its size follows the kernel's source, not the length of the run.
#pragma once

#include "isa/table.h"
#include "sim/chip/accuracy.h"
#include "sim/timing/counters.h"

enum { TIMING_BINS = 256 };

typedef struct {
    double busy_cycles;       // as the profiler counts: any instruction in flight, latency included, waits excluded
    double waiting_cycles;    // held by a flag or barrier and not busy; on PIPE_S, by a wait within the core
    double queue_full_cycles; // the scalar unit stalled on this pipe's queue
    uint64_t instructions;    // of ISA_DATA; on PIPE_S, every instruction issued
    uint64_t bytes;
    float busy_bins[TIMING_BINS]; // busy cycles in each stretch of `bin_cycles` from the start of the task
} pipe_totals;

typedef struct {
    double start_cycles, end_cycles; // from the start of the task
    pipe_totals pipes[ISA_PIPE_COUNT];
    uint64_t path_bytes[ISA_MEMORY_COUNT][ISA_MEMORY_COUNT]; // [from][to]
    CORE_COUNTERS(COUNTER_FIELD)
} core_totals;

typedef struct {
    uint64_t groups, blocks_per_row; // a row is one bank of every group
    double turnaround_cycles;
} bank_layout;

// How one vector instruction goes through UB.
typedef struct {
    isa_operand operands[ISA_MAX_OPERANDS];
    int operand_count;
    uint64_t repeats;
    double repeat_cycles; // without conflicts
} bank_walk;

// The instructions of one site on one pipe, over all cores.
typedef struct {
    uint32_t site;
    const isa_form *form; // or NULL
    isa_kind kind;
    isa_pipe pipe;
    isa_core_kind core_kind;
    isa_sync sync;
    uint64_t count, bytes;
    double cycles;          // the sum of durations; for a wait or a barrier, of the time that it held its pipe
    double critical_cycles; // on the critical path; over all sites these add up to the last core's end minus the
                            // start of the core where the path begins
    double covered_cycles;  // of a wait: the part of `cycles` in which earlier work of its pipe was still in flight
    SITE_COUNTERS(COUNTER_FIELD)
    uint32_t releasing_site;     // for a wait: the set or arrival that it waited for longest
    uint32_t nd_row_bytes;       // of the latest ND-to-NZ copy
    double walk_conflict_cycles; // those of `walk`
    bank_walk walk;              // of the vector instruction that lost most to conflicts, or else of the first
} site_totals;

typedef struct {
    double task_cycles;
    workload_kind kind;
    error_figures kind_error; // what the profile states for it
    double bin_cycles;
    core_totals *cores; // in the launch's order
    int core_count;
    site_totals *sites;
    int site_count;
    int critical_core;                              // the one that ends last
    double critical_start_cycles;                   // where the critical path begins
    double assumed_critical_cycles;                 // the part of the path priced by constants that are only assumed
    double hbm_bytes_per_cycle, l2_bytes_per_cycle; // the model's chip-wide limits, for the roofline
    double block_restart_cycles;                    // between two blocks on one core
    double plain_load_cycles, plain_load_bytes_per_cycle; // the latency and the rate of a plain copy to L1
    bank_layout banks;
} timing_totals;

void timing_totals_destroy(timing_totals *totals);
