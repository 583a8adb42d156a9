// What the parts of one core share: scalar_unit.c issues ops, pipes.c runs them, and events.c tells a timeline.
#pragma once

#include "sim/timing/state.h"

// Other cores have run since this one did, so its state is no longer in the host's nearest cache.
enum { PREFETCH_OPS = 8, PREFETCH_PLACES = 2 };

// When one instruction passed each stage.
typedef struct {
    double issue_cycles, start_cycles, free_cycles, end_cycles;
    uint32_t cause;
} passage;

// scalar_unit.c
// Issues ops in order, for as long as their queues have places and its own waits are released. True if it issued any.
bool scalar_unit_issue(launch_clock *clock, clock_core *core);

// events.c. The op is the next to run on its pipe.
clock_event event_of(const launch_clock *clock, const clock_core *core, const clock_op *op, passage times);
void send_event(const launch_clock *clock, const clock_core *core, const clock_op *op, passage times);

static inline void report(const launch_clock *clock, const clock_core *core, const clock_op *op, passage times)
{
    if (G_UNLIKELY(clock->setup.on_event != NULL)) {
        send_event(clock, core, op, times);
    }
}

static inline moment *head_place(clock_pipe *pipe)
{
    return &pipe->places[pipe->head].when;
}

static inline const clock_op *pipe_head(const clock_pipe *pipe)
{
    return &pipe->places[pipe->head].op;
}

static inline moment head_time(clock_pipe *pipe)
{
    return moment_later(pipe->free, *head_place(pipe));
}

// Once nothing more is wanted of an op.
static inline void drop_details(clock_pipe *pipe, const clock_op *op)
{
    if (op->has_details) {
        fifo_drop(&pipe->details, 1);
    }
}

G_ALWAYS_INLINE static inline void signal_others(launch_clock *clock, clock_core *core, const clock_op *op, moment when,
                                                 passage *times)
{
    timing_constant latency = op->kind == ISA_SET_FLAG ? FLAG_CYCLES : CROSS_CORE_CYCLES;
    double cycles = clock->k[latency] + (op->kind == ISA_SET_FLAG ? 0 : cross_core_queue_cycles(clock, when.cycles));
    moment raised = after(clock, op, clock->constants->assumed[latency], when, cycles);
    times->end_cycles = raised.cycles;
    clock_site_at(clock, op->site)->totals.cycles += cycles;
    if (op->kind == ISA_SET_FLAG) {
        moments_push(clock, &core->flags[op->flag], raised);
    } else {
        cross_core_arrive(clock, core, op, raised);
    }
}
