// Running totals over lanes and over time, built in the one pass that checks the events, and the queries that use them.
#include "sim/base/error.h"
#include "sim/timeline/timeline.h"

#include <inttypes.h>

// A step of the traffic totals is shorter than any transfer, up to runs of several milliseconds.
enum { MAX_TRAFFIC_STEPS = 1 << 16, LEAST_TRAFFIC_STEP_CYCLES = 8 };

// Adds the part of an event before `until_cycles` that no earlier event covers.
static void pass_event(const aicsim_timeline *timeline, lane_checkpoint *state, const stored_event *event,
                       double until_cycles)
{
    double end_cycles = MIN(stored_end_cycles(event), until_cycles);
    state->latest_end_cycles = MAX(state->latest_end_cycles, end_cycles);
    aicsim_role role = timeline_call(timeline, event)->call.role;
    if (role == AICSIM_ROLE_SET || role == AICSIM_ROLE_CROSS_SET || end_cycles <= state->held_until_cycles) {
        return;
    }
    double added_cycles = end_cycles - MAX(event->start_cycles, state->held_until_cycles);
    if (role == AICSIM_ROLE_WORK) {
        state->load.busy_cycles += added_cycles;
    } else {
        state->load.waiting_cycles += added_cycles;
    }
    state->held_until_cycles = end_cycles;
}

static void add_scaled(aicsim_timeline_traffic *sum, aicsim_timeline_traffic added, double scale)
{
    sum->hbm_read_bytes += added.hbm_read_bytes * scale;
    sum->hbm_write_bytes += added.hbm_write_bytes * scale;
    sum->l2_hit_bytes += added.l2_hit_bytes * scale;
}

static double traffic_position(const aicsim_timeline *timeline, double cycles)
{
    double end_cycles = MAX(timeline->info.end_cycles, 1);
    return (cycles > 0 ? MIN(cycles / end_cycles, 1) : 0) * (double)timeline->traffic_steps;
}

// Records where the rate of traffic rises and falls. Summing that twice gives the running totals.
static void note_traffic(aicsim_timeline *timeline, const stored_event *event)
{
    if ((event->hbm_read_bytes | event->hbm_write_bytes | event->l2_hit_bytes) == 0) {
        return;
    }
    size_t first = MIN((size_t)traffic_position(timeline, event->start_cycles), timeline->traffic_steps - 1);
    size_t end = MAX((size_t)traffic_position(timeline, stored_end_cycles(event)), first + 1);
    aicsim_timeline_traffic bytes = {event->hbm_read_bytes, event->hbm_write_bytes, event->l2_hit_bytes};
    add_scaled(&timeline->traffic[first + 1], bytes, 1 / (double)(end - first));
    add_scaled(&timeline->traffic[end + 1], bytes, -1 / (double)(end - first));
}

static bool is_span(float cycles)
{
    return cycles >= 0 && cycles <= TIMELINE_MAX_CYCLES;
}

static bool event_is_sound(const aicsim_timeline_info *info, const stored_event *event, double earliest_cycles)
{
    return event->start_cycles >= earliest_cycles && stored_end_cycles(event) <= info->end_cycles &&
           is_span(event->queued_cycles) && is_span(event->occupied_cycles) && is_span(event->duration_cycles) &&
           is_span(event->bank_conflict_cycles) && (event->call & ~STORED_STUCK) < info->call_count &&
           (event->cause < info->event_count || event->cause == AICSIM_NO_INDEX);
}

static bool index_lane(aicsim_timeline *timeline, uint32_t core, aicsim_lane lane, char **error)
{
    uint32_t first = timeline->info.cores[core]->first_event[lane];
    uint32_t count = timeline->info.cores[core]->first_event[lane + 1] - first;
    lane_checkpoint *checkpoints = timeline_allocate(timeline, count / CHECKPOINT_EVENTS + 1, sizeof *checkpoints);
    timeline->checkpoints[core * AICSIM_LANE_COUNT + lane] = checkpoints;
    lane_checkpoint state = {0};
    for (uint32_t i = 0; i < count; i++) {
        const stored_event *event = &timeline->events[first + i];
        if (!event_is_sound(&timeline->info, event, i > 0 ? event[-1].start_cycles : 0)) {
            return fail(error, "event %" PRIu32 " makes no sense", first + i);
        }
        pass_event(timeline, &state, event, TIMELINE_MAX_CYCLES);
        note_traffic(timeline, event);
        if ((i + 1) % CHECKPOINT_EVENTS == 0) {
            checkpoints[(i + 1) / CHECKPOINT_EVENTS] = state;
        }
    }
    return true;
}

static void trace_critical_path(aicsim_timeline *timeline)
{
    uint8_t *marks = timeline->critical = timeline_allocate(timeline, timeline->info.event_count / 8 + 1, 1);
    uint32_t count = 0;
    for (uint32_t at = timeline->last_event; at != AICSIM_NO_INDEX && !(marks[at / 8] >> at % 8 & 1);
         at = timeline->events[at].cause) {
        marks[at / 8] |= 1 << at % 8;
        count++;
    }
    uint32_t *path = timeline_allocate(timeline, count, sizeof *path);
    timeline->info.critical_path = path;
    timeline->info.critical_count = count;
    for (uint32_t at = timeline->last_event; count > 0; at = timeline->events[at].cause) {
        path[--count] = at;
    }
}

static void accumulate_traffic(aicsim_timeline *timeline)
{
    for (size_t i = 1; i <= timeline->traffic_steps; i++) {
        add_scaled(&timeline->traffic[i], timeline->traffic[i - 1], 1);
    }
}

bool timeline_index(aicsim_timeline *timeline, char **error)
{
    const aicsim_timeline_info *info = &timeline->info;
    timeline->traffic_steps = (size_t)MIN(info->end_cycles / LEAST_TRAFFIC_STEP_CYCLES + 1, MAX_TRAFFIC_STEPS);
    timeline->traffic = timeline_allocate(timeline, timeline->traffic_steps + 2, sizeof *timeline->traffic);
    timeline->checkpoints = timeline_allocate(timeline, (size_t)info->core_count * AICSIM_LANE_COUNT, sizeof(void *));
    for (uint32_t core = 0; core < info->core_count; core++) {
        for (aicsim_lane lane = 0; lane < AICSIM_LANE_COUNT; lane++) {
            if (!index_lane(timeline, core, lane, error)) {
                return false;
            }
        }
    }
    accumulate_traffic(timeline); // changes of rate become rates
    accumulate_traffic(timeline); // rates become running totals
    trace_critical_path(timeline);
    return true;
}

typedef struct {
    const lane_checkpoint *checkpoints;
    uint32_t first, end; // events
    uint32_t at;         // a checkpoint
} lane_cursor;

static lane_cursor open_lane(const aicsim_timeline *timeline, uint32_t core, aicsim_lane lane)
{
    const uint32_t *first_event = timeline->info.cores[core]->first_event;
    return (lane_cursor){timeline->checkpoints[core * AICSIM_LANE_COUNT + lane], first_event[lane],
                         first_event[lane + 1], 0};
}

// Moves on to the last checkpoint before which every event has ended, and returns the event that follows it.
// The steps grow and then shrink, so a short move is cheap.
static uint32_t advance(lane_cursor *cursor, double cycles)
{
    uint32_t last = (cursor->end - cursor->first) / CHECKPOINT_EVENTS;
    bool growing = true;
    for (uint32_t step = 1; step > 0; step = growing ? step * 2 : step / 2) {
        if (step <= last - cursor->at && cursor->checkpoints[cursor->at + step].latest_end_cycles <= cycles) {
            cursor->at += step;
        } else {
            growing = false;
        }
    }
    return cursor->first + cursor->at * CHECKPOINT_EVENTS;
}

uint32_t aicsim_timeline_seek(const aicsim_timeline *timeline, uint32_t core, aicsim_lane lane, double cycles)
{
    lane_cursor cursor = open_lane(timeline, core, lane);
    uint32_t event = advance(&cursor, cycles);
    while (event < cursor.end && stored_end_cycles(&timeline->events[event]) <= cycles) {
        event++;
    }
    return event;
}

static aicsim_timeline_load load_until(const aicsim_timeline *timeline, lane_cursor *cursor, double cycles)
{
    uint32_t event = advance(cursor, cycles);
    lane_checkpoint state = cursor->checkpoints[cursor->at];
    for (; event < cursor->end && timeline->events[event].start_cycles < cycles && state.held_until_cycles < cycles;
         event++) {
        pass_event(timeline, &state, &timeline->events[event], cycles);
    }
    return state.load;
}

void aicsim_timeline_get_load(const aicsim_timeline *timeline, uint32_t core, aicsim_lane lane, double begin_cycles,
                              double step_cycles, aicsim_timeline_load *bins, size_t bin_count)
{
    lane_cursor cursor = open_lane(timeline, core, lane);
    aicsim_timeline_load before = load_until(timeline, &cursor, begin_cycles);
    for (size_t i = 0; i < bin_count; i++) {
        aicsim_timeline_load after = load_until(timeline, &cursor, begin_cycles + (double)(i + 1) * step_cycles);
        bins[i].busy_cycles = after.busy_cycles - before.busy_cycles;
        bins[i].waiting_cycles = after.waiting_cycles - before.waiting_cycles;
        before = after;
    }
}

static aicsim_timeline_traffic traffic_until(const aicsim_timeline *timeline, double cycles)
{
    double position = traffic_position(timeline, cycles);
    size_t step = MIN((size_t)position, timeline->traffic_steps - 1);
    aicsim_timeline_traffic total = {0};
    add_scaled(&total, timeline->traffic[step], (double)step + 1 - position);
    add_scaled(&total, timeline->traffic[step + 1], position - (double)step);
    return total;
}

void aicsim_timeline_get_traffic(const aicsim_timeline *timeline, double begin_cycles, double step_cycles,
                                 aicsim_timeline_traffic *bins, size_t bin_count)
{
    for (size_t i = 0; i < bin_count; i++) {
        aicsim_timeline_traffic bytes = traffic_until(timeline, begin_cycles + (double)(i + 1) * step_cycles);
        add_scaled(&bytes, traffic_until(timeline, begin_cycles + (double)i * step_cycles), -1);
        // Rounding can leave a quiet stretch a hair below zero.
        bins[i] = (aicsim_timeline_traffic){MAX(bytes.hbm_read_bytes, 0), MAX(bytes.hbm_write_bytes, 0),
                                            MAX(bytes.l2_hit_bytes, 0)};
    }
}
