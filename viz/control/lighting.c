// The slices that stand out: the critical path, a search's matches, or those of a line of source.
#include "viz/control/viewer.h"

enum { MOST_TRIES_IN_LANE = 16 };

// The path is seldom on the core that happens to be open.
static void unfold_critical_cores(pane *shown)
{
    const stored_run *run = shown->run;
    for (uint32_t i = run->info->core_count; i-- > 0;) {
        uint32_t core = run->core_order[i];
        if (shown->listed[core] && event_set_first(shown->lit, lane_first(run, core, AICSIM_LANE_V),
                                                   lane_first(run, core, AICSIM_LANE_COUNT)) != AICSIM_NO_INDEX) {
            shown->unfolded[core] = true;
            shown->core_to_reveal = core;
        }
    }
}

void viewer_light(viewer *view, lighting light)
{
    view->light = light == LIGHT_SEARCH && view->query->len == 0 ? LIGHT_NOTHING : light;
    if (light != LIGHT_SEARCH) {
        g_string_truncate(view->query, 0);
    }
    for (int i = 0; i < view->pane_count; i++) {
        pane *shown = &view->panes[i];
        g_clear_pointer(&shown->lit, g_free);
        if (view->light == LIGHT_CRITICAL_PATH) {
            shown->lit = events_of_critical_path(shown->run);
            unfold_critical_cores(shown);
        } else if (view->light == LIGHT_SEARCH) {
            shown->lit = events_matching(shown->run, view->query->str);
        } else if (view->light == LIGHT_LINE && i == view->selection.pane) {
            shown->lit = events_of_line(shown->run, view->source, view->source_line);
        }
    }
}

void viewer_unlight_line(viewer *view)
{
    if (view->light == LIGHT_LINE) {
        viewer_light(view, LIGHT_NOTHING);
    }
}

// The path is walked in time, across lanes and cores, whereas a search goes lane by lane.
static uint32_t step_on_critical_path(const viewer *view, int direction)
{
    const aicsim_timeline_info *info = viewer_run(view)->info;
    const event_set *lit = view->panes[view->selection.pane].lit;
    int64_t at = direction > 0 ? -1 : (int64_t)info->critical_count;
    for (uint32_t i = 0; view->selection.kind == PICK_SLICE && i < info->critical_count; i++) {
        if (info->critical_path[i] == view->selection.event) {
            at = i;
        }
    }
    for (at += direction; at >= 0 && at < info->critical_count; at += direction) {
        if (event_set_has(lit, info->critical_path[at])) {
            return info->critical_path[at];
        }
    }
    return AICSIM_NO_INDEX;
}

// The first that is in view on an unfolded core, work before flags.
static uint32_t first_in_view(const viewer *view, int pane_index)
{
    const pane *shown = &view->panes[pane_index];
    const stored_run *run = shown->run;
    uint32_t fallback = AICSIM_NO_INDEX;
    for (guint i = 0; i < shown->rows->len; i++) {
        const track_row *row = &g_array_index(shown->rows, track_row, i);
        if (row->is_heading) {
            continue;
        }
        uint32_t end = first_start_after(run, row->core, row->lane, view->goal.end_us * run->info->clock_mhz);
        uint32_t at = first_start_after(run, row->core, row->lane, view->goal.begin_us * run->info->clock_mhz);
        for (int tries = 0; tries < MOST_TRIES_IN_LANE; tries++, at++) {
            at = event_set_first(shown->lit, at, end);
            if (at == AICSIM_NO_INDEX) {
                break;
            }
            if (call_works(run_call_at(run, at))) {
                return at;
            }
            if (fallback == AICSIM_NO_INDEX) {
                fallback = at;
            }
        }
    }
    return fallback;
}

static uint32_t next_lit(const pane *shown, uint32_t event, int direction)
{
    if (direction > 0) {
        return event_set_first(shown->lit, event + 1, shown->run->info->event_count);
    }
    return event_set_last(shown->lit, 0, event);
}

// The first or the last that is lit in a pane, or failing that in the other.
static void wrap_round(viewer *view, int first_pane, int direction)
{
    for (int i = 0; i < view->pane_count; i++) {
        int pane_index = (first_pane + i) % view->pane_count;
        const pane *shown = &view->panes[pane_index];
        if (!shown->lit) {
            continue;
        }
        uint32_t count = shown->run->info->event_count;
        uint32_t to = direction > 0 ? event_set_first(shown->lit, 0, count) : event_set_last(shown->lit, 0, count);
        if (to != AICSIM_NO_INDEX) {
            viewer_go_to_event(view, pane_index, to);
            return;
        }
    }
}

void viewer_step_in_lit(viewer *view, int direction)
{
    int pane_index = view->selection.pane;
    const pane *shown = &view->panes[pane_index];
    if (!shown->lit) {
        return;
    }
    bool on_lit = view->selection.kind == PICK_SLICE && event_set_has(shown->lit, view->selection.event);
    uint32_t to;
    if (view->light == LIGHT_CRITICAL_PATH) {
        to = step_on_critical_path(view, direction);
    } else if (on_lit) {
        to = next_lit(shown, view->selection.event, direction);
    } else {
        to = first_in_view(view, pane_index);
    }
    if (to != AICSIM_NO_INDEX) {
        viewer_go_to_event(view, pane_index, to);
    } else if (view->light != LIGHT_CRITICAL_PATH) {
        wrap_round(view, on_lit ? pane_index + 1 : pane_index, direction);
    }
}
