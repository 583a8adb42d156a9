// The pipes of one core, each of which runs its queue in order. An instruction's occupancy holds its pipe, and its
// latency delays only what waits for it to end.
#include "sim/timing/core.h"

static inline void leave_queue(const launch_clock *clock, clock_pipe *pipe, moment when)
{
    *head_place(pipe) = when;
    pipe->head = pipe->head + 1 == clock->queue_depth ? 0 : pipe->head + 1;
    pipe->queued--;
    __builtin_prefetch(&pipe->places[pipe->head] + PREFETCH_PLACES);
}

// A set does not hold its pipe: it fires once all earlier work has ended.
G_ALWAYS_INLINE static inline void run_signal(launch_clock *clock, clock_core *core, clock_pipe *pipe,
                                              const clock_op *op)
{
    moment head = head_time(pipe);
    moment fires = moment_later(pipe->done, head);
    passage times = {head_place(pipe)->cycles, fires.cycles, fires.cycles, 0, fires.cause};
    signal_others(clock, core, op, fires, &times);
    report(clock, core, op, times);
    pipe->free = head;
    leave_queue(clock, pipe, head);
    drop_details(pipe, op);
}

G_ALWAYS_INLINE static inline void run_wait(launch_clock *clock, clock_core *core, isa_pipe name, const clock_op *op,
                                            moment release)
{
    clock_pipe *pipe = &core->pipes[name];
    moment head = head_time(pipe);
    moment end = moment_later(head, release);
    if (release.cycles > head.cycles) {
        double empty_cycles = MAX(0, end.cycles - MAX(head.cycles, pipe->done.cycles));
        core->totals->pipes[name].waiting_cycles += empty_cycles;
        clock_site_at(clock, op->site)->totals.covered_cycles += end.cycles - head.cycles - empty_cycles;
        tally_wait(clock, op, end.cycles - head.cycles, release);
    }
    report(clock, core, op, (passage){head_place(pipe)->cycles, head.cycles, end.cycles, end.cycles, end.cause});
    pipe->free = (moment){end.cycles, end.link, op->tag};
    leave_queue(clock, pipe, pipe->free);
    drop_details(pipe, op);
    // On a vector core, no transfer after a wait overlaps the latency of one before it.
    if (name != ISA_PIPE_V && core->id.kind == ISA_AIV) {
        pipe->free = moment_later(pipe->free, pipe->done);
    }
}

// With the unit flag, fixpipe follows the last mmad block by block: it may start with it.
static inline moment data_start(clock_core *core, isa_pipe name, const op_details *details)
{
    moment head = head_time(&core->pipes[name]);
    if (details->unit_wait == 0 || name != ISA_PIPE_FIX) {
        return head;
    }
    return moment_later(head, other_unit_side(core, name)->starts[details->unit_wait % UNIT_HISTORY]);
}

G_ALWAYS_INLINE static inline passage occupy(launch_clock *clock, clock_core *core, isa_pipe name, moment start,
                                             double occupancy_cycles, double latency_cycles)
{
    clock_pipe *pipe = &core->pipes[name];
    const clock_op *op = pipe_head(pipe);
    const op_details *details = details_of(pipe, op);
    moment free = after(clock, op, op->assumed, start, occupancy_cycles);
    passage times = {head_place(pipe)->cycles, start.cycles, 0, 0, start.cause};
    if (details->unit_wait != 0) {
        // Neither side of the unit flag can overtake the other.
        const moment *partner_end = &other_unit_side(core, name)->ends[details->unit_wait % UNIT_HISTORY];
        if (partner_end->cycles > free.cycles) {
            free = after(clock, op, op->assumed, *partner_end, 0);
            times.start_cycles = free.cycles - occupancy_cycles;
            times.cause = partner_end->cause;
        }
        double idle_from_cycles = MAX(head_time(pipe).cycles, pipe->done.cycles);
        core->totals->pipes[name].waiting_cycles += MAX(0, times.start_cycles - idle_from_cycles);
    }
    moment end = {free.cycles + latency_cycles, free.link, op->tag};
    if (details->hands_over_unit) {
        unit_side *side = own_unit_side(core, name);
        side->timed++;
        side->starts[side->timed % UNIT_HISTORY] = (moment){start.cycles, start.link, op->tag};
        side->ends[side->timed % UNIT_HISTORY] = free;
    }
    times.free_cycles = free.cycles;
    times.end_cycles = end.cycles;
    tally_busy(clock, core, name, times.start_cycles, end.cycles);
    clock_site_at(clock, op->site)->totals.cycles += end.cycles - times.start_cycles;
    pipe->free = free;
    pipe->done = moment_later(end, pipe->done);
    leave_queue(clock, pipe, (moment){start.cycles, start.link, op->tag});
    return times;
}

void pipe_serve_transfer(launch_clock *clock, clock_core *core, isa_pipe name)
{
    clock_pipe *pipe = &core->pipes[name];
    const clock_op *op = pipe_head(pipe);
    const op_details *details = details_of(pipe, op);
    moment start = data_start(core, name, details);
    gm_transfer transfer = {
        .spans = fifo_at(&pipe->spans, 0, sizeof(gm_span)),
        .span_count = details->span_count,
        .access = details->access,
        .core = core->index,
        .core_kind = core->id.kind,
        .window = &core->window,
        .pair_port = &clock->pair_ports[core->ai_core],
        .start_cycles = start.cycles,
        .least_cycles = op->cycles,
        .nd_row_bytes = details->nd_row_bytes,
        .bytes_per_cycle = clock->k[details->port_rate],
        .latency_cycles = clock->k[op->latency],
    };
    transfer_time time = memory_serve(&clock->memory, &transfer);
    const l2_traffic *traffic = &time.traffic;
    fifo_drop(&pipe->spans, details->span_count);
    pipe->memory_cycles = INFINITY;
    tally_traffic(clock, core, op, details->access, traffic);
    passage times = occupy(clock, core, name, start, time.occupancy_cycles, time.latency_cycles);
    if (details->signal != 0) {
        signal_land(clock, details->signal, (moment){times.end_cycles, pipe->free.link, op->tag});
    }
    if (details->port_rate == ND2NZ_BYTES_PER_CYCLE || details->port_rate == L1_READ_BYTES_PER_CYCLE) {
        core->l1_fill_bytes_per_cycle = (double)traffic->sectors * L2_SECTOR_BYTES / time.occupancy_cycles;
        core->l1_fill_until_cycles = times.end_cycles;
    }
    if (clock->setup.on_event != NULL) {
        clock_event event = event_of(clock, core, op, times);
        event.hbm_read_bytes = traffic->hbm_read_sectors * L2_SECTOR_BYTES;
        event.hbm_write_bytes = traffic->hbm_write_sectors * L2_SECTOR_BYTES;
        event.l2_hit_bytes = (traffic->sectors - traffic->missed_sectors) * L2_SECTOR_BYTES;
        clock->setup.on_event(clock->setup.event_context, &event);
    }
    drop_details(pipe, op);
}

// MTE1 loses the cycles in which MTE2 writes L1.
static double contended_cycles(const launch_clock *clock, const clock_core *core, double start_cycles, double cycles)
{
    double overlap_cycles = CLAMP(core->l1_fill_until_cycles - start_cycles, 0, cycles);
    return cycles + overlap_cycles * core->l1_fill_bytes_per_cycle / L2_LINE_BYTES * clock->k[L1_CONTENTION_CYCLES];
}

static bool run_data(launch_clock *clock, clock_core *core, isa_pipe name, const clock_op *op)
{
    const op_details *details = details_of(&core->pipes[name], op);
    if (details->unit_wait != 0 && details->unit_wait > other_unit_side(core, name)->timed) {
        return false;
    }
    moment start = data_start(core, name, details);
    if (details->span_count != 0) {
        const gm_span *span = fifo_at(&core->pipes[name].spans, 0, sizeof(gm_span));
        core->pipes[name].memory_cycles = start.cycles;
        l2_expect(span);
        if (name == ISA_PIPE_MTE2) {
            channels_announce(&clock->memory.channels, core->index, span, start.cycles);
        }
        return false;
    }
    if (op->sets_mask) {
        start.cycles += clock->k[VECTOR_COUNT_CYCLES];
    }
    double cycles = op->cycles;
    if (name == ISA_PIPE_MTE1) {
        if (core->pipes[ISA_PIPE_MTE2].memory_cycles <= start.cycles) {
            return false;
        }
        cycles = contended_cycles(clock, core, start.cycles, cycles);
    }
    report(clock, core, op, occupy(clock, core, name, start, cycles, clock->k[op->latency]));
    drop_details(&core->pipes[name], op);
    return true;
}

static bool run_head(launch_clock *clock, clock_core *core, isa_pipe name)
{
    clock_pipe *pipe = &core->pipes[name];
    const clock_op *op = pipe_head(pipe);
    switch (op->kind) {
    case ISA_DATA:
        return run_data(clock, core, name, op);
    case ISA_WAIT_FLAG:
        if (fifo_length(&core->flags[op->flag]) == 0) {
            return false;
        }
        run_wait(clock, core, name, op, moments_pop(&core->flags[op->flag]));
        return true;
    case ISA_BARRIER:
        run_wait(clock, core, name, op, pipe->done);
        return true;
    default:
        run_signal(clock, core, pipe, op);
        return true;
    }
}

void core_advance(launch_clock *clock, clock_core *core)
{
    // MTE2 comes before MTE1, which needs to know whether it is filling L1.
    static const isa_pipe order[] = {ISA_PIPE_MTE2, ISA_PIPE_MTE1, ISA_PIPE_M, ISA_PIPE_FIX, ISA_PIPE_V, ISA_PIPE_MTE3};
    for (bool moved = true; moved;) {
        moved = scalar_unit_issue(clock, core);
        for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
            const clock_pipe *pipe = &core->pipes[order[i]];
            while (pipe->queued != 0 && pipe->memory_cycles == INFINITY && run_head(clock, core, order[i])) {
                moved = true;
            }
        }
    }
}
