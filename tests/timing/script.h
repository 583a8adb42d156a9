// Hand-written instruction streams for the clock, with no kernel or engine.
#pragma once

#include "sim/timing/clock.h"

#include <criterion/criterion.h>
#include <glib.h>

enum { SCRIPT_MAX_CORES = 72 };
// Two GM tensors of this size: the second bypasses L2.
#define SCRIPT_TENSOR_BYTES (UINT64_C(1) << 30)
#define CACHED SCRIPT_TENSOR_BYTES
#define BYPASSED (2 * SCRIPT_TENSOR_BYTES)

typedef struct {
    isa_instruction instruction;
    isa_box box;
} script_line;

typedef struct {
    aicsim_platform *platform;
    timing_model *model; // made by the first run, so a second finds L2 as the first left it
    isa_core_id cores[SCRIPT_MAX_CORES];
    int core_count;
    int core; // the one that lines are added to
    GArray *lines[SCRIPT_MAX_CORES];
    int rounds; // how often each core goes through its lines
    bool warm, drops_events;

    launch_clock *clock;
    uint64_t fed[SCRIPT_MAX_CORES];
    GArray *events[SCRIPT_MAX_CORES]; // by sequence
    timing_totals *totals;
} script;

// Cube cores come first. With both kinds, each cube core has two vector cores. The terms that depend on the load are
// set to 0, which leaves sums that can be worked by hand.
script *script_create(int cube_cores, int vector_cores);
void script_destroy(script *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(script, script_destroy)

double constant(const script *s, const char *name);
void set_constant(script *s, const char *name, double value);

// Each appends a line to the present core, whose site is its position counted from 1. The result may be edited.
script_line *add_line(script *s, isa_kind kind, isa_pipe pipe);
script_line *compute(script *s, isa_pipe pipe, const char *rate, uint64_t steps);
script_line *load(script *s, isa_memory to, uint64_t address, uint64_t run_bytes, uint32_t rows, uint64_t pitch_bytes);
script_line *store(script *s, isa_memory from, uint64_t address, uint64_t size_bytes);
void set_flag(script *s, isa_pipe source, isa_pipe target, int id);
void wait_flag(script *s, isa_pipe source, isa_pipe target, int id);
void hand_over(script *s, isa_pipe source, isa_pipe target, int id);
void arrive(script *s, isa_pipe pipe, isa_cross_mode mode, int id);
void wait_cross(script *s, int id);
void think(script *s, uint32_t cycles);

// Returns the time from the first core's start to the end of the task.
double script_run(script *s);
const clock_event *event_at(const script *s, int core, int line);
double duration_of(const script *s, int core, int line);

#define assert_cycles(got, want) cr_assert_float_eq(got, want, 1e-3, "%s is %.3f, not %.3f", #got, got, (double)(want))
