// Arrivals are counted for each sender. Once every sender of a group has one, the receivers' counters rise.
#include "sim/timing/state.h"

static void wake(launch_clock *clock, clock_core *core)
{
    if (!core->is_woken) {
        core->is_woken = true;
        g_ptr_array_add(clock->woken, core);
    }
}

void cross_core_arrive(launch_clock *clock, clock_core *sender, const clock_op *arrival, moment when)
{
    const isa_topology *topology = clock->setup.topology;
    isa_core_group senders = arrival->route.senders;
    isa_core_group receivers = arrival->route.receivers;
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
