#include "viz/model/wording.h"

#include "viz/model/causes.h"

phrase awaited_phrase(const stored_run *run, const aicsim_timeline_event *wait)
{
    const aicsim_timeline_call *call = run_call(run, wait);
    return call->role == AICSIM_ROLE_WAIT ? phrase_of("%s flag %u", aicsim_lane_name(call->flag_source), call->flag_id)
           : call->role == AICSIM_ROLE_CROSS_WAIT ? phrase_of("cross-core flag %u", call->flag_id)
                                                  : phrase_of("a barrier");
}

static phrase work_phrase(const stored_run *run, const aicsim_timeline_event *after, cause found)
{
    aicsim_timeline_event producer = run_event(run, found.producer);
    phrase work = phrase_of("%s on %s%s%s", run_call(run, &producer)->name,
                            producer.core == after->core ? "" : run->info->cores[producer.core]->name,
                            producer.core == after->core ? "" : " ", aicsim_lane_name(producer.lane));
    if (found.wait == AICSIM_NO_INDEX) {
        return phrase_of("It waited for %s.", work.text);
    }
    aicsim_timeline_event wait = run_event(run, found.wait);
    return phrase_of(
        "%s waited for %s, through %s.",
        wait.lane == AICSIM_LANE_S && after->lane != AICSIM_LANE_S ? "The scalar unit, which issues its work," : "It",
        work.text, awaited_phrase(run, &wait).text);
}

phrase gap_phrase(const stored_run *run, uint32_t event)
{
    if (event == AICSIM_NO_INDEX) {
        return phrase_of("This pipe has no more work.");
    }
    aicsim_timeline_event after = run_event(run, event);
    cause found = cause_of(run, event);
    if (found.kind == CAUSE_WORK) {
        return work_phrase(run, &after, found);
    }
    if (found.kind == CAUSE_STUCK) {
        return phrase_of("Its next instruction waits for %s, which never comes.", awaited_phrase(run, &after).text);
    }
    if (found.kind == CAUSE_LAUNCH) {
        return phrase_of("The launch had not yet started this core.");
    }
    return phrase_of("The scalar unit had not yet issued %s.",
                     found.wait == AICSIM_NO_INDEX ? run_call(run, &after)->name : "the instruction that releases it");
}

phrase operand_phrase(const stored_run *run, const aicsim_timeline_operand *operand)
{
    bool named = operand->buffer != AICSIM_NO_INDEX && !run->info->buffers[operand->buffer]->whole_memory;
    phrase buffer = named ? phrase_of("“%s” in ", run->info->buffers[operand->buffer]->name) : (phrase){""};
    phrase spread = operand->touched_bytes < operand->span_bytes
                        ? phrase_of(" over %s", bytes_phrase((double)operand->span_bytes).text)
                        : (phrase){""};
    return phrase_of("%s%s, %s%s%s%s from byte %s", buffer.text, aicsim_space_name(operand->space),
                     bytes_phrase((double)operand->touched_bytes).text, *operand->type ? " of " : "", operand->type,
                     spread.text, count_phrase((double)operand->offset_bytes).text);
}

const char *point_value(const aicsim_sweep *sweep, size_t rank, int axis)
{
    return aicsim_sweep_get_axis(sweep, axis)->values[aicsim_sweep_position(sweep, rank, axis)];
}

char *point_settings(const aicsim_sweep *sweep, size_t rank)
{
    GString *text = g_string_new(NULL);
    for (int axis = 0; axis < aicsim_sweep_get_info(sweep)->axis_count; axis++) {
        g_string_append_printf(text, "%s%s=%s", axis > 0 ? " " : "", aicsim_sweep_get_axis(sweep, axis)->name,
                               point_value(sweep, rank, axis));
    }
    return g_string_free(text, false);
}

const char *point_reason(const aicsim_sweep_row *row)
{
    return row->message ? row->message : "unusable";
}
