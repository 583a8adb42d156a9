// What a timeline is told of each instruction.
#include "sim/timing/core.h"

static uint64_t sequence_of(const clock_core *core, uint32_t tag)
{
    return core->pushed - ((core->pushed - tag) & TAG_SEQUENCE_MASK);
}

clock_event event_of(const launch_clock *clock, const clock_core *core, const clock_op *op, passage times)
{
    int cause_core = (int)(times.cause >> TAG_SEQUENCE_BITS) - 1;
    return (clock_event){
        .core = core->index,
        .sequence = sequence_of(core, op->tag),
        .issue_cycles = times.issue_cycles,
        .start_cycles = times.start_cycles,
        .free_cycles = times.free_cycles,
        .end_cycles = times.end_cycles,
        .cause_core = cause_core,
        .cause_sequence = cause_core < 0 ? 0 : sequence_of(&clock->cores[cause_core], times.cause),
        .bank_conflict_cycles = details_of(&core->pipes[op->pipe], op)->conflict_cycles,
    };
}

void send_event(const launch_clock *clock, const clock_core *core, const clock_op *op, passage times)
{
    clock_event event = event_of(clock, core, op, times);
    clock->setup.on_event(clock->setup.event_context, &event);
}

static void send_stuck(const launch_clock *clock, const clock_core *core, const clock_op *op, double issue_cycles,
                       moment head, double end_cycles)
{
    passage times = {issue_cycles, head.cycles, end_cycles, end_cycles, head.cause};
    clock_event event = event_of(clock, core, op, times);
    event.stuck = true;
    clock->setup.on_event(clock->setup.event_context, &event);
}

void core_report_stuck(launch_clock *clock, clock_core *core, double end_cycles)
{
    if (fifo_length(&core->unissued) != 0) {
        const clock_op *next = fifo_at(&core->unissued, 0, sizeof(clock_op));
        moment now = core->pipes[ISA_PIPE_S].free;
        if (next->pipe == ISA_PIPE_S) {
            send_stuck(clock, core, next, now.cycles, now, end_cycles);
        }
    }
    for (clock_pipe *pipe = core->pipes; pipe < core->pipes + ISA_PIPE_COUNT; pipe++) {
        if (pipe->queued != 0) {
            send_stuck(clock, core, pipe_head(pipe), head_place(pipe)->cycles, head_time(pipe), end_cycles);
        }
    }
}
