// One event at a time: its times, operands and causes.
#include "isa/machine.h"
#include "sim/base/c_locale.h"
#include "sim/timeline/timeline.h"

#include <inttypes.h>
#include <string.h>

G_STATIC_ASSERT((int)AICSIM_LANE_COUNT == ISA_PIPE_COUNT && (int)AICSIM_SPACE_COUNT == ISA_MEMORY_COUNT);

const char *aicsim_lane_name(aicsim_lane lane)
{
    return isa_pipe_name((isa_pipe)lane) + strlen("PIPE_");
}

const char *aicsim_space_name(aicsim_space space)
{
    return isa_memory_name((isa_memory)space);
}

static uint32_t core_of(const aicsim_timeline_info *info, uint32_t event)
{
    uint32_t low = 0;
    for (uint32_t high = info->core_count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (info->cores[middle]->first_event[AICSIM_LANE_COUNT] <= event) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

aicsim_timeline_event aicsim_timeline_get_event(const aicsim_timeline *timeline, uint32_t event)
{
    const stored_event *stored = &timeline->events[event];
    aicsim_timeline_event found = {
        .core = core_of(&timeline->info, event),
        .sequence = stored->sequence,
        .call = stored->call & ~STORED_STUCK,
        .issue_cycles = stored->start_cycles - stored->queued_cycles,
        .start_cycles = stored->start_cycles,
        .free_cycles = stored->start_cycles + stored->occupied_cycles,
        .end_cycles = stored_end_cycles(stored),
        .cause = stored->cause,
        .critical = timeline->critical[event / 8] >> event % 8 & 1,
        .stuck = stored->call & STORED_STUCK,
        .hbm_read_bytes = stored->hbm_read_bytes,
        .hbm_write_bytes = stored->hbm_write_bytes,
        .l2_hit_bytes = stored->l2_hit_bytes,
        .bank_conflict_cycles = stored->bank_conflict_cycles,
    };
    while (timeline->info.cores[found.core]->first_event[found.lane + 1] <= event) {
        found.lane++;
    }
    return found;
}

aicsim_timeline_operand aicsim_timeline_get_operand(const aicsim_timeline *timeline, uint32_t event, uint32_t operand)
{
    const stored_event *stored = &timeline->events[event];
    const call_entry *entry = timeline_call(timeline, stored);
    aicsim_timeline_operand found = entry->operands[operand];
    found.address += operand == entry->moving_operand ? stored->address : 0;
    found.offset_bytes =
        found.address - (found.buffer == AICSIM_NO_INDEX ? 0 : timeline->info.buffers[found.buffer]->address);
    return found;
}

static const char *verb_of(aicsim_timeline_operand operand)
{
    if (!operand.writes) {
        return "reads";
    }
    return operand.reads ? "updates" : "writes";
}

static void describe_operand(GString *text, const aicsim_timeline *timeline, aicsim_timeline_operand operand)
{
    g_string_append_printf(text, "%s%s %s", text->len > 0 ? ", " : "", verb_of(operand),
                           aicsim_space_name(operand.space));
    if (operand.buffer != AICSIM_NO_INDEX && !timeline->info.buffers[operand.buffer]->whole_memory) {
        g_string_append_printf(text, " %s", timeline->info.buffers[operand.buffer]->name);
    }
    g_string_append_printf(text, " %" PRIu64 "..%" PRIu64, operand.offset_bytes,
                           operand.offset_bytes + operand.span_bytes);
    if (operand.touched_bytes < operand.span_bytes) {
        g_string_append_printf(text, " (%" PRIu64 " bytes)", operand.touched_bytes);
    }
}

char *aicsim_timeline_describe(const aicsim_timeline *timeline, uint32_t event)
{
    USE_C_LOCALE;
    const aicsim_timeline_call *call = &timeline_call(timeline, &timeline->events[event])->call;
    if (call->role == AICSIM_ROLE_SET || call->role == AICSIM_ROLE_WAIT) {
        return g_strdup_printf("%s to %s, flag %" PRIu32, aicsim_lane_name(call->flag_source),
                               aicsim_lane_name(call->flag_target), call->flag_id);
    }
    if (call->role == AICSIM_ROLE_CROSS_SET || call->role == AICSIM_ROLE_CROSS_WAIT) {
        if (call->flag_id > ISA_DISPATCH_COUNTER) {
            return g_strdup("a Matmul message");
        }
        return g_strdup_printf("cross-core flag %" PRIu32, call->flag_id);
    }
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        aicsim_timeline_operand operand = aicsim_timeline_get_operand(timeline, event, i);
        if (operand.span_bytes > 0) {
            describe_operand(text, timeline, operand);
        }
    }
    return g_string_free(text, false);
}

uint32_t aicsim_timeline_producer(const aicsim_timeline *timeline, uint32_t event)
{
    // The bound is for a damaged file whose causes form a ring.
    for (uint32_t steps = 0; steps < timeline->info.event_count; steps++) {
        event = timeline->events[event].cause;
        if (event == AICSIM_NO_INDEX ||
            timeline_call(timeline, &timeline->events[event])->call.role == AICSIM_ROLE_WORK) {
            return event;
        }
    }
    return AICSIM_NO_INDEX;
}
