#include "viz/model/wording.h"

#include "viz/model/causes.h"

label wait_cause_label(const stored_run *run, const aicsim_timeline_event *wait)
{
    const aicsim_timeline_call *call = run_call(run, wait);
    switch (call->role) {
    case AICSIM_ROLE_WAIT:
        return format_label("%s flag %u", aicsim_lane_name(call->flag_source), call->flag_id);
    case AICSIM_ROLE_CROSS_WAIT:
        return format_label("cross-core flag %u", call->flag_id);
    default:
        return format_label("a barrier");
    }
}

static label work_label(const stored_run *run, const aicsim_timeline_event *after, cause found)
{
    aicsim_timeline_event producer = run_event(run, found.producer);
    label core = {""};
    if (producer.core != after->core) {
        core = format_label("%s ", run->info->cores[producer.core]->name);
    }
    label work = format_label("%s on %s%s", run_call(run, &producer)->name, core.text, aicsim_lane_name(producer.lane));
    if (found.wait == AICSIM_NO_INDEX) {
        return format_label("It waited for %s.", work.text);
    }
    aicsim_timeline_event wait = run_event(run, found.wait);
    bool holds_scalar_unit = wait.lane == AICSIM_LANE_S && after->lane != AICSIM_LANE_S;
    const char *subject = holds_scalar_unit ? "The scalar unit, which issues its work," : "It";
    return format_label("%s waited for %s, through %s.", subject, work.text, wait_cause_label(run, &wait).text);
}

label gap_label(const stored_run *run, uint32_t event)
{
    if (event == AICSIM_NO_INDEX) {
        return format_label("This pipe has no more work.");
    }
    aicsim_timeline_event after = run_event(run, event);
    cause found = cause_of(run, event);
    if (found.kind == CAUSE_WORK) {
        return work_label(run, &after, found);
    }
    if (found.kind == CAUSE_STUCK) {
        return format_label("Its next instruction waits for %s, which never comes.",
                            wait_cause_label(run, &after).text);
    }
    if (found.kind == CAUSE_LAUNCH) {
        return format_label("The launch had not yet started this core.");
    }
    if (found.wait != AICSIM_NO_INDEX) {
        return format_label("The scalar unit had not yet issued the instruction that releases it.");
    }
    return format_label("The scalar unit had not yet issued %s.", run_call(run, &after)->name);
}

label operand_label(const stored_run *run, const aicsim_timeline_operand *operand)
{
    const char *name = operand_buffer_name(run, operand);
    label buffer = name ? format_label("“%s” in ", name) : (label){""};
    label spread = operand->touched_bytes < operand->span_bytes
                       ? format_label(" over %s", size_label((double)operand->span_bytes).text)
                       : (label){""};
    return format_label("%s%s, %s%s%s%s from byte %s", buffer.text, aicsim_space_name(operand->space),
                        size_label((double)operand->touched_bytes).text, *operand->type ? " of " : "", operand->type,
                        spread.text, count_label((double)operand->offset_bytes).text);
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
