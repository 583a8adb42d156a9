// Arrivals are counted for each sender. Once every sender of a group has one, the receivers' counters rise.
// A signal is a small store to GM, and a poll that has seen it ends no sooner than it lands.
#include "sim/timing/state.h"

enum { KEPT_TURNS = 16384 };

static void wake(launch_clock *clock, clock_core *core)
{
    if (!core->is_woken) {
        core->is_woken = true;
        g_ptr_array_add(clock->woken, core);
    }
}

// Cores run ahead of each other, so flags do not come in order of time. The server's time is therefore cut into turns,
// and a flag takes the first that is free.
double cross_core_queue_cycles(launch_clock *clock, double now_cycles)
{
    double turn_cycles = clock->k[CROSS_CORE_SERVICE_NS] * clock->memory.cycles_per_ns;
    if (turn_cycles == 0) {
        return 0;
    }
    if (clock->flag_turns == NULL) {
        clock->flag_turns = g_new0(uint64_t, KEPT_TURNS);
    }
    uint64_t turn = (uint64_t)(now_cycles / turn_cycles);
    while (clock->flag_turns[turn % KEPT_TURNS] == turn + 1) {
        turn++;
    }
    clock->flag_turns[turn % KEPT_TURNS] = turn + 1;
    return MAX(0, (double)turn * turn_cycles - now_cycles);
}

void cross_core_arrive(launch_clock *clock, clock_core *sender, const clock_op *arrival, moment when)
{
    const isa_topology *topology = clock->setup.topology;
    isa_cross_route route = details_of(&sender->pipes[arrival->pipe], arrival)->route;
    isa_core_group senders = route.senders;
    isa_core_group receivers = route.receivers;
    moments_push(clock, &sender->arrivals[arrival->flag], when);
    for (int core = senders.first; core < senders.end; core++) {
        if (isa_group_has(senders, topology, core) && fifo_length(&clock->cores[core].arrivals[arrival->flag]) == 0) {
            return;
        }
    }
    moment last = {.cycles = -1};
    for (int core = senders.first; core < senders.end; core++) {
        if (isa_group_has(senders, topology, core)) {
            last = moment_later(last, moments_pop(&clock->cores[core].arrivals[arrival->flag]));
        }
    }
    for (int core = receivers.first; core < receivers.end; core++) {
        if (isa_group_has(receivers, topology, core)) {
            moments_push(clock, &clock->cores[core].counters[arrival->flag % ISA_CROSS_COUNTERS], last);
            wake(clock, &clock->cores[core]);
        }
    }
}

static moment *signal_moment(const launch_clock *clock, uint32_t signal)
{
    return fifo_at(&clock->signals, signal - clock->landed_signals - 1, sizeof(moment));
}

// Cores are fed in order of time, so no poll that is still to come is earlier than the sender is now.
void signal_expect(launch_clock *clock, const clock_core *sender, uint32_t signal)
{
    double past_cycles = sender->pipes[ISA_PIPE_S].free.cycles - clock->k[READ_LATENCY_CYCLES];
    while (fifo_length(&clock->signals) > 0 && signal_moment(clock, clock->landed_signals + 1)->cycles < past_cycles) {
        fifo_drop(&clock->signals, 1);
        clock->landed_signals++;
    }
    while (clock->landed_signals + fifo_length(&clock->signals) < signal) {
        moments_push(clock, &clock->signals, (moment){.cycles = INFINITY});
    }
}

void signal_land(launch_clock *clock, uint32_t signal, moment when)
{
    *signal_moment(clock, signal) = when;
    for (clock_core *core = clock->cores; core < clock->cores + clock->core_count; core++) {
        if (core->awaits_signal) {
            wake(clock, core);
        }
    }
}

bool signal_release(launch_clock *clock, clock_core *poller, uint32_t signal, moment *release)
{
    poller->awaits_signal = false;
    if (signal <= clock->landed_signals) {
        return true;
    }
    bool is_expected = signal <= clock->landed_signals + fifo_length(&clock->signals);
    if (!is_expected || signal_moment(clock, signal)->cycles == INFINITY) {
        poller->awaits_signal = true;
        return false;
    }
    *release = *signal_moment(clock, signal);
    release->cycles += clock->k[READ_LATENCY_CYCLES];
    return true;
}
