#include "viz/model/causes.h"

// Bounds on walks, so that a lane of nothing but flags costs no more than any other.
enum { MOST_STEPS = 4096, MOST_CANDIDATES = 8 };

// The file keeps durations as floats.
static const double SAME_TIME_CYCLES = 0.25;
// A wait that is released at once still takes the scalar unit a few cycles.
static const double SCALAR_HELD_CYCLES = 32;

uint32_t work_from(const stored_run *run, uint32_t core, aicsim_lane lane, uint32_t event)
{
    for (int steps = 0; steps < MOST_STEPS && event < lane_end(run, core, lane); steps++, event++) {
        if (call_works(run_call_at(run, event))) {
            return event;
        }
    }
    return AICSIM_NO_INDEX;
}

uint32_t work_before(const stored_run *run, uint32_t core, aicsim_lane lane, uint32_t event)
{
    for (int steps = 0; steps < MOST_STEPS && event > lane_first(run, core, lane); steps++) {
        event--;
        if (call_works(run_call_at(run, event))) {
            return event;
        }
    }
    return AICSIM_NO_INDEX;
}

uint32_t first_start_after(const stored_run *run, uint32_t core, aicsim_lane lane, double cycles)
{
    uint32_t low = lane_first(run, core, lane);
    for (uint32_t high = lane_end(run, core, lane); low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (run_event(run, middle).start_cycles <= cycles) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// The wait that last held a core's scalar unit between two times, or AICSIM_NO_INDEX.
static uint32_t scalar_wait_within(const stored_run *run, uint32_t core, double from_cycles, double to_cycles)
{
    uint32_t event = first_start_after(run, core, AICSIM_LANE_S, to_cycles - SCALAR_HELD_CYCLES);
    for (int steps = 0; steps < MOST_STEPS && event > lane_first(run, core, AICSIM_LANE_S); steps++) {
        aicsim_timeline_event found = run_event(run, --event);
        if (found.end_cycles <= from_cycles) {
            break;
        }
        double held_cycles = found.end_cycles - MAX(found.start_cycles, from_cycles);
        // If the code that followed took longer than the wait, that code is the better answer.
        if (call_waits(run_call(run, &found)) && held_cycles > MAX(SCALAR_HELD_CYCLES, to_cycles - found.end_cycles)) {
            return event;
        }
    }
    return AICSIM_NO_INDEX;
}

// Whether nothing but the scalar unit's progress decided its time.
static bool follows_issue(const stored_run *run, const aicsim_timeline_event *event)
{
    if (!call_waits(run_call(run, event))) {
        return event->start_cycles <= event->issue_cycles + SAME_TIME_CYCLES;
    }
    return event->end_cycles <=
           event->issue_cycles + (event->lane == AICSIM_LANE_S ? SCALAR_HELD_CYCLES : SAME_TIME_CYCLES);
}

static double idle_since_cycles(const stored_run *run, uint32_t index, const aicsim_timeline_event *event)
{
    uint32_t before = work_before(run, event->core, event->lane, index);
    return before == AICSIM_NO_INDEX ? 0 : run_event(run, before).free_cycles;
}

cause cause_of(const stored_run *run, uint32_t event)
{
    cause found = {CAUSE_ISSUE, AICSIM_NO_INDEX, AICSIM_NO_INDEX};
    aicsim_timeline_event at = run_event(run, event);
    if (at.stuck) {
        return (cause){CAUSE_STUCK, AICSIM_NO_INDEX, event};
    }
    double idle_cycles = idle_since_cycles(run, event, &at);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        bool issued_late = follows_issue(run, &at);
        uint32_t next = issued_late ? scalar_wait_within(run, at.core, idle_cycles, at.issue_cycles) : at.cause;
        if (next == AICSIM_NO_INDEX) {
            double core_start_cycles = run->info->cores[at.core]->start_cycles;
            bool mostly_launch = core_start_cycles - idle_cycles > at.issue_cycles - core_start_cycles;
            found.kind = mostly_launch ? CAUSE_LAUNCH : CAUSE_ISSUE;
            break;
        }
        at = run_event(run, next);
        const aicsim_timeline_call *call = run_call(run, &at);
        if (call_works(call)) {
            found.kind = CAUSE_WORK;
            found.producer = next;
            break;
        }
        if (found.wait == AICSIM_NO_INDEX && call_waits(call) && at.end_cycles > at.start_cycles) {
            found.wait = next;
        }
    }
    return found;
}

static uint32_t consumer_in_lane(const stored_run *run, uint32_t core, aicsim_lane lane, uint32_t producer)
{
    aicsim_timeline_event made = run_event(run, producer);
    // A unit flag lets the consumer start with its producer. Any other starts after it.
    double from_cycles[2] = {made.start_cycles - SAME_TIME_CYCLES, made.end_cycles - SAME_TIME_CYCLES};
    for (int i = 0; i < 2; i++) {
        uint32_t event = first_start_after(run, core, lane, from_cycles[i]);
        for (int tried = 0; tried < MOST_CANDIDATES; tried++, event++) {
            event = work_from(run, core, lane, event);
            if (event == AICSIM_NO_INDEX) {
                break;
            }
            if (cause_of(run, event).producer == producer) {
                return event;
            }
        }
    }
    return AICSIM_NO_INDEX;
}

uint32_t consumer_of(const stored_run *run, uint32_t event)
{
    aicsim_timeline_event made = run_event(run, event);
    uint32_t best = AICSIM_NO_INDEX;
    for (uint32_t core = 0; core < run->info->core_count; core++) {
        for (aicsim_lane lane = AICSIM_LANE_V; lane < AICSIM_LANE_COUNT; lane++) {
            bool own_lane = core == made.core && lane == made.lane;
            uint32_t found = own_lane ? AICSIM_NO_INDEX : consumer_in_lane(run, core, lane, event);
            if (found != AICSIM_NO_INDEX &&
                (best == AICSIM_NO_INDEX || run_event(run, found).start_cycles < run_event(run, best).start_cycles)) {
                best = found;
            }
        }
    }
    return best != AICSIM_NO_INDEX ? best : consumer_in_lane(run, made.core, made.lane, event);
}
