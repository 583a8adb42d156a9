// The scalar unit of one core. It runs the kernel's own code and its own ops, and puts the others into their queues.
#include "sim/timing/core.h"

// False while a pipe still holds an instruction.
static bool drain_time(const clock_core *core, moment *drained)
{
    for (const clock_pipe *pipe = core->pipes + 1; pipe < core->pipes + ISA_PIPE_COUNT; pipe++) {
        if (pipe->queued != 0) {
            return false;
        }
        *drained = moment_later(moment_later(*drained, pipe->done), pipe->free);
    }
    return true;
}

// False if what the scalar unit waits for is not known yet.
static bool scalar_release(launch_clock *clock, clock_core *core, const clock_op *op, moment *release)
{
    fifo *signals = NULL;
    switch (op->kind) {
    case ISA_BARRIER_ALL:
    case ISA_BLOCK_END:
        return drain_time(core, release);
    case ISA_POLL:
        return signal_release(clock, core, details_of(&core->pipes[ISA_PIPE_S], op)->signal, release);
    case ISA_WAIT_FLAG:
        signals = &core->flags[op->flag];
        break;
    case ISA_CROSS_WAIT:
        signals = &core->counters[op->flag % ISA_CROSS_COUNTERS];
        break;
    default:
        return true;
    }
    if (fifo_length(signals) == 0) {
        return false;
    }
    *release = moments_pop(signals);
    return true;
}

static double scalar_miss_cycles(launch_clock *clock, clock_core *core, uint32_t span_count)
{
    clock_pipe *scalar = &core->pipes[ISA_PIPE_S];
    double cycles = 0;
    for (uint32_t i = 0; i < span_count; i++) {
        const gm_span *span = fifo_at(&scalar->spans, i, sizeof(gm_span));
        cycles += memory_scalar_miss_cycles(&clock->memory, span, core->index, scalar->free.cycles);
    }
    fifo_drop(&scalar->spans, span_count);
    return cycles;
}

static void lower_flags(clock_core *core)
{
    for (fifo *flag = core->flags; flag < core->flags + FLAG_COUNT; flag++) {
        fifo_drop(flag, fifo_length(flag));
    }
}

// An op of the scalar unit's own. False if it has to wait.
G_GNUC_NO_INLINE static bool run_scalar(launch_clock *clock, clock_core *core, const clock_op *op)
{
    clock_pipe *scalar = &core->pipes[ISA_PIPE_S];
    const op_details *details = details_of(scalar, op);
    moment start = scalar->free;
    moment release = start;
    if (!scalar_release(clock, core, op, &release)) {
        return false;
    }
    double cycles = op->cycles + (details->span_count != 0 ? scalar_miss_cycles(clock, core, details->span_count) : 0);
    moment end = after(clock, op, op->assumed, start, cycles);
    tally_busy(clock, core, ISA_PIPE_S, start.cycles, end.cycles);
    passage times = {start.cycles, start.cycles, end.cycles, end.cycles, start.cause};
    if (release.cycles > end.cycles) {
        double held_cycles = release.cycles - end.cycles;
        if (op->kind == ISA_CROSS_WAIT || op->kind == ISA_POLL) {
            core->totals->cross_core_wait_cycles += held_cycles;
        } else {
            core->totals->pipes[ISA_PIPE_S].waiting_cycles += held_cycles;
        }
        tally_wait(clock, op, held_cycles, release);
        end = (moment){release.cycles, release.link, op->tag};
        times = (passage){start.cycles, start.cycles, end.cycles, end.cycles, release.cause};
    } else if (op->kind == ISA_SET_FLAG || op->kind == ISA_CROSS_ARRIVE) {
        signal_others(clock, core, op, end, &times);
    } else if (op->kind <= ISA_SCALAR_STORE || op->kind == ISA_CACHE_FLUSH) {
        clock_site_at(clock, op->site)->totals.cycles += cycles;
    }
    if (details->signal != 0 && op->kind != ISA_POLL) {
        signal_land(clock, details->signal, end);
    }
    report(clock, core, op, times);
    scalar->free = end;
    core->between_blocks = op->kind == ISA_BLOCK_END;
    if (core->between_blocks) {
        lower_flags(core);
    }
    drop_details(scalar, op);
    return true;
}

// Each of the next three moves the scalar unit on from `now`, and returns its time after that.

static inline moment restart_block(launch_clock *clock, const clock_op *first, moment now)
{
    uint32_t account = account_of(first->site, clock->constants->assumed[BLOCK_RESTART_US]);
    double cycles = clock->k[BLOCK_RESTART_US] * clock->constants->hardware.clock_mhz;
    return (moment){now.cycles + cycles, path_append(&clock->paths, now, account), now.cause};
}

static inline moment run_lead(launch_clock *clock, clock_core *core, const clock_op *op, moment now)
{
    double end_cycles = now.cycles + op->lead_cycles;
    tally_busy(clock, core, ISA_PIPE_S, now.cycles, end_cycles);
    clock_site_at(clock, op->lead_account / 2)->totals.cycles += op->lead_cycles;
    return (moment){end_cycles, path_append(&clock->paths, now, op->lead_account), now.cause};
}

static inline moment enqueue(launch_clock *clock, clock_core *core, const clock_op *op, moment now)
{
    clock_pipe *pipe = &core->pipes[op->pipe];
    queue_place *place = place_after_head(clock, pipe, pipe->queued++);
    __builtin_prefetch(place + PREFETCH_PLACES);
    if (place->when.cycles > now.cycles) {
        core->totals->pipes[op->pipe].queue_full_cycles += place->when.cycles - now.cycles;
        now = place->when;
    }
    moment issued = after(clock, op, false, now, clock->k[ISSUE_CYCLES]);
    place->when = (moment){issued.cycles, issued.link, now.cause};
    place->op = *op;
    tally_busy(clock, core, ISA_PIPE_S, now.cycles, issued.cycles);
    return issued;
}

bool scalar_unit_issue(launch_clock *clock, clock_core *core)
{
    if (fifo_length(&core->unissued) == 0) {
        return false;
    }
    clock_pipe *scalar = &core->pipes[ISA_PIPE_S];
    clock_op *first = fifo_at(&core->unissued, 0, sizeof(clock_op));
    clock_op *end = first + fifo_length(&core->unissued);
    clock_op *op = first;
    moment now = scalar->free;
    for (; op < end; op++) {
        __builtin_prefetch(op + PREFETCH_OPS);
        if (G_UNLIKELY(core->between_blocks)) {
            now = restart_block(clock, op, now);
            core->between_blocks = false;
        }
        if (op->lead_cycles > 0) {
            now = run_lead(clock, core, op, now);
        }
        if (op->pipe == ISA_PIPE_S) {
            scalar->free = now;
            if (!run_scalar(clock, core, op)) {
                break;
            }
            now = scalar->free;
        } else if (core->pipes[op->pipe].queued < clock->queue_depth) {
            now = enqueue(clock, core, op, now);
        } else {
            break;
        }
    }
    scalar->free = now;
    if (op < end) {
        op->lead_cycles = 0; // it has run
    }
    fifo_drop(&core->unissued, (uint32_t)(op - first));
    return op > first;
}
