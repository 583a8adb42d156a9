// Arrivals are counted for each sender. Once every sender of a group has one, the receivers' counters rise.
#include "sim/timing/state.h"

static bool sends_with(const clock_core *core, const clock_core *sender, isa_cross_mode mode)
{
    return core->id.kind == sender->id.kind && (mode == ISA_CROSS_ALL_CORES || core->id.ai_core == sender->id.ai_core);
}

static bool receives_from(const clock_core *core, const clock_core *sender, isa_cross_mode mode)
{
    if (mode == ISA_CROSS_CUBE_VECTOR) {
        return core->id.kind != sender->id.kind && core->id.ai_core == sender->id.ai_core;
    }
    return sends_with(core, sender, mode);
}

void cross_core_arrive(launch_clock *clock, clock_core *sender, unsigned flag, moment when)
{
    isa_cross_mode mode = flag / ISA_CROSS_CORE_IDS;
    clock_core *end = clock->cores + clock->core_count;
    moments_push(clock, &sender->arrivals[flag], when);
    for (const clock_core *core = clock->cores; core < end; core++) {
        if (sends_with(core, sender, mode) && fifo_length(&core->arrivals[flag]) == 0) {
            return;
        }
    }
    moment last = {.cycles = -1};
    for (clock_core *core = clock->cores; core < end; core++) {
        if (sends_with(core, sender, mode)) {
            last = moment_later(last, moments_pop(&core->arrivals[flag]));
        }
    }
    for (clock_core *core = clock->cores; core < end; core++) {
        if (receives_from(core, sender, mode)) {
            moments_push(clock, &core->counters[flag % ISA_CROSS_CORE_IDS], last);
            if (!core->is_woken) {
                core->is_woken = true;
                g_ptr_array_add(clock->woken, core);
            }
        }
    }
}
