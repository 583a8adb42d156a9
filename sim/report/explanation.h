// Where the time of a finished launch went, worked out from the clock's totals. The summary and the JSON both show it.
#pragma once

#include "sim/report/names.h"

// Means over the cores of a side, but for `critical_cycles`.
typedef struct {
    isa_core_kind side;
    isa_pipe pipe;
    double busy_cycles, waiting_cycles, idle_cycles, queue_full_cycles;
    double instructions, bytes;
    double critical_cycles;
} pipe_figures;

// The cube cores of a launch, or its vector cores.
typedef struct {
    isa_core_kind kind;
    int core_count, chip_core_count;
    double mean_cycles, min_cycles, max_cycles; // from a core's start to its end
    int slowest_core;                           // the one that ends last
    double cross_core_wait_cycles;              // a mean
    double ideal_compute_cycles;                // a sum
} side_figures;

// What one line of the source does on one pipe. Sums over all cores.
typedef struct {
    const source_frame *frame;         // or NULL
    const source_frame *library_frame; // or NULL; scalar code is not split by it, or it would crumble to dust
    const pipe_figures *pipe;
    const site_totals *main; // its instruction with the most cycles on the critical path, or else in all
    uint64_t count, bytes;
    uint64_t transfers, burst_bytes; // of copies from and to GM
    double busy_cycles, waiting_cycles, critical_cycles;
    site_totals sum; // only its counters
} line_figures;

typedef struct {
    const site_totals *wait;
    const pipe_figures *pipe; // the one that it holds
    const source_frame *frame, *set_frame;
    const source_frame *library_frame, *set_library_frame; // or NULL
    uint64_t count;
    // Means over the cores of its side: holding the pipe with nothing in flight, and holding it at all.
    double cycles, held_cycles;
} wait_figures;

typedef enum { ROOF_CUBE, ROOF_VECTOR, ROOF_HBM, ROOF_L2, ROOF_COUNT } roof_kind;

typedef struct {
    const char *kind; // "no-overlap"
    char *message;
    double stake_cycles; // about how much of the task's time it concerns
} advice;

enum { MAX_SIDES = 2, MAX_PIPES = MAX_SIDES * ISA_PIPE_COUNT };

typedef struct {
    const aicsim_result *result;
    double task_cycles, launch_cycles, critical_cycles;

    side_figures sides[MAX_SIDES]; // the cube side first
    int side_count;
    pipe_figures pipes[MAX_PIPES]; // side by side, in the order that data flows
    int pipe_count;
    const pipe_figures *limiting_pipe; // has the largest part of the critical path
    const pipe_figures *busiest_pipe;  // the scalar unit counts only if it is the limiting pipe too

    GArray *lines; // line_figures, by their part of the critical path
    GArray *waits; // wait_figures, longest first

    core_totals sum; // of the paths and the counters, over all cores
    uint64_t gm_read_bytes, gm_write_bytes;
    double roof_cycles[ROOF_COUNT]; // the time that each of the whole chip's limits would allow
    roof_kind roof;                 // the largest

    const char *bound; // "launch", "compute", "memory", "pipe" or "latency"
    char *verdict;
    GArray *advice; // largest stake first
} explanation;

// NULL unless the launch finished.
explanation *explanation_create(const aicsim_result *result);
void explanation_destroy(explanation *explained);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(explanation, explanation_destroy)

// Two steps of explanation_create. The first fills `lines`, `waits` and the critical cycles, once the pipes are there.
void explanation_add_lines(explanation *explained);
// Fills `bound`, `verdict` and `advice` from the figures.
void explanation_advise(explanation *explained);

const side_figures *explanation_side(const explanation *explained, isa_core_kind kind);
const char *roof_name(roof_kind roof);
// The share of the bytes read from GM that L2 had.
double explanation_l2_hit_rate(const explanation *explained);
// "a flag from PIPE_MTE2"
label awaited_label(const site_totals *wait);
// "PIPE_MTE2", or "aic PIPE_MTE2" in a launch with both sides.
label pipe_label(const explanation *explained, const pipe_figures *pipe);
// Decimal gigabytes a second, over the whole task.
double explanation_gb_per_s(const explanation *explained, uint64_t bytes);
// The share of the critical path that rests on assumed constants, if it is large enough to mention; else 0.
double explanation_notable_assumed_share(const explanation *explained);
