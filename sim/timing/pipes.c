// One core: its scalar unit issues in order into a queue for each pipe, and each pipe runs its queue in order.
// An instruction's occupancy holds its pipe, and its latency delays only what waits for it to end.
#include "sim/timing/state.h"

enum { PREFETCH_OPS = 8 };

// When one instruction passed each stage.
typedef struct {
    double issue_cycles, start_cycles, free_cycles, end_cycles;
    uint32_t cause;
} passage;

static uint64_t sequence_of(const clock_core *core, uint32_t tag)
{
    return core->pushed - ((core->pushed - tag) & TAG_SEQUENCE_MASK);
}

static clock_event event_of(const launch_clock *clock, const clock_core *core, const clock_op *op, passage times)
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

G_GNUC_NO_INLINE static void send_event(const launch_clock *clock, const clock_core *core, const clock_op *op,
                                        passage times)
{
    clock_event event = event_of(clock, core, op, times);
    clock->setup.on_event(clock->setup.event_context, &event);
}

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

static inline void leave_queue(const launch_clock *clock, clock_pipe *pipe, moment when)
{
    *head_place(pipe) = when;
    pipe->head = pipe->head + 1 == clock->queue_depth ? 0 : pipe->head + 1;
    pipe->queued--;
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

static inline const unit_side *unit_partner(const clock_core *core, isa_pipe name)
{
    return &core->units[name != ISA_PIPE_FIX];
}

// With the unit flag, fixpipe follows the last mmad block by block: it may start with it.
static inline moment data_start(clock_core *core, isa_pipe name, const op_details *details)
{
    moment head = head_time(&core->pipes[name]);
    if (details->unit_wait == 0 || name != ISA_PIPE_FIX) {
        return head;
    }
    return moment_later(head, unit_partner(core, name)->starts[details->unit_wait % UNIT_HISTORY]);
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
        const moment *partner_end = &unit_partner(core, name)->ends[details->unit_wait % UNIT_HISTORY];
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
        unit_side *side = &core->units[name == ISA_PIPE_FIX];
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
    if (details->unit_wait != 0 && details->unit_wait > unit_partner(core, name)->timed) {
        return false;
    }
    moment start = data_start(core, name, details);
    if (details->span_count != 0) {
        core->pipes[name].memory_cycles = start.cycles;
        if (name == ISA_PIPE_MTE2) {
            channels_announce(&clock->memory.channels, core->index,
                              fifo_at(&core->pipes[name].spans, 0, sizeof(gm_span)), start.cycles);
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
    for (int flag = 0; core->between_blocks && flag < FLAG_COUNT; flag++) {
        fifo_drop(&core->flags[flag], fifo_length(&core->flags[flag]));
    }
    drop_details(scalar, op);
    return true;
}

static bool enqueue(launch_clock *clock, clock_core *core, const clock_op *op)
{
    clock_pipe *pipe = &core->pipes[op->pipe];
    if (pipe->queued == clock->queue_depth) {
        return false;
    }
    queue_place *place = place_after_head(clock, pipe, pipe->queued++);
    moment start = core->pipes[ISA_PIPE_S].free;
    if (place->when.cycles > start.cycles) {
        core->totals->pipes[op->pipe].queue_full_cycles += place->when.cycles - start.cycles;
        start = place->when;
    }
    moment issued = after(clock, op, false, start, clock->k[ISSUE_CYCLES]);
    *place = (queue_place){{issued.cycles, issued.link, start.cause}, *op};
    core->pipes[ISA_PIPE_S].free = issued;
    tally_busy(clock, core, ISA_PIPE_S, start.cycles, issued.cycles);
    return true;
}

static void restart_block(launch_clock *clock, clock_core *core, const clock_op *first)
{
    moment *now = &core->pipes[ISA_PIPE_S].free;
    now->link = path_append(&clock->paths, *now, account_of(first->site, clock->constants->assumed[BLOCK_RESTART_US]));
    now->cycles += clock->k[BLOCK_RESTART_US] * clock->constants->hardware.clock_mhz;
    core->between_blocks = false;
}

static void run_lead(launch_clock *clock, clock_core *core, clock_op *op)
{
    moment *now = &core->pipes[ISA_PIPE_S].free;
    tally_busy(clock, core, ISA_PIPE_S, now->cycles, now->cycles + op->lead_cycles);
    clock_site_at(clock, op->lead_account / 2)->totals.cycles += op->lead_cycles;
    now->link = path_append(&clock->paths, *now, op->lead_account);
    now->cycles += op->lead_cycles;
    op->lead_cycles = 0;
}

// True if it issued any.
G_GNUC_NO_INLINE static bool issue(launch_clock *clock, clock_core *core)
{
    if (fifo_length(&core->unissued) == 0) {
        return false;
    }
    clock_op *first = fifo_at(&core->unissued, 0, sizeof(clock_op));
    clock_op *end = first + fifo_length(&core->unissued);
    clock_op *op = first;
    for (; op < end; op++) {
        __builtin_prefetch(op + PREFETCH_OPS);
        if (G_UNLIKELY(core->between_blocks)) {
            restart_block(clock, core, op);
        }
        if (op->lead_cycles > 0) {
            run_lead(clock, core, op);
        }
        if (!(op->pipe == ISA_PIPE_S ? run_scalar(clock, core, op) : enqueue(clock, core, op))) {
            break;
        }
    }
    fifo_drop(&core->unissued, (uint32_t)(op - first));
    return op > first;
}

void core_advance(launch_clock *clock, clock_core *core)
{
    // MTE2 comes before MTE1, which needs to know whether it is filling L1.
    static const isa_pipe order[] = {ISA_PIPE_MTE2, ISA_PIPE_MTE1, ISA_PIPE_M, ISA_PIPE_FIX, ISA_PIPE_V, ISA_PIPE_MTE3};
    for (bool moved = true; moved;) {
        moved = issue(clock, core);
        for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
            const clock_pipe *pipe = &core->pipes[order[i]];
            while (pipe->queued != 0 && pipe->memory_cycles == INFINITY && run_head(clock, core, order[i])) {
                moved = true;
            }
        }
    }
}

// NULL if the scalar unit has nothing to run, or stalls on a full queue.
static const clock_op *held_scalar_op(const clock_core *core)
{
    if (fifo_length(&core->unissued) == 0) {
        return NULL;
    }
    const clock_op *op = fifo_at(&core->unissued, 0, sizeof(clock_op));
    return op->pipe == ISA_PIPE_S ? op : NULL;
}

void core_report_stuck(launch_clock *clock, clock_core *core, double end_cycles)
{
    for (isa_pipe name = 0; name < ISA_PIPE_COUNT; name++) {
        clock_pipe *pipe = &core->pipes[name];
        bool is_scalar = name == ISA_PIPE_S;
        const clock_op *op = is_scalar ? held_scalar_op(core) : pipe_head(pipe);
        if (is_scalar ? op == NULL : pipe->queued == 0) {
            continue;
        }
        moment head = is_scalar ? pipe->free : head_time(pipe);
        double issue_cycles = is_scalar ? head.cycles : head_place(pipe)->cycles;
        clock_event event =
            event_of(clock, core, op, (passage){issue_cycles, head.cycles, end_cycles, end_cycles, head.cause});
        event.stuck = true;
        clock->setup.on_event(clock->setup.event_context, &event);
    }
}
