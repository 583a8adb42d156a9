// What is under the pointer, and the ways from one selection to the next.
#include "viz/control/viewer.h"

#include <math.h>

enum { REACH_POINTS = 2, NEIGHBOURS = 64, LEAST_REVEALED_POINTS = 12 };

bool viewer_shows_lane(const viewer *view, const stored_run *run, uint32_t core, aicsim_lane lane)
{
    if (lane == AICSIM_LANE_S && !view->shows_scalar) {
        return run_stuck_wait(run, core, lane) != AICSIM_NO_INDEX;
    }
    return lane_end(run, core, lane) > lane_first(run, core, lane);
}

bool viewer_shows_event(const viewer *view, const stored_run *run, const aicsim_timeline_event *event)
{
    const aicsim_timeline_call *call = run_call(run, event);
    return view->shows_flags || event->stuck || call_works(call) || (event->lane == AICSIM_LANE_S && call_waits(call));
}

static pick pick_of_event(const viewer *view, int pane_index, uint32_t index)
{
    const stored_run *run = view->panes[pane_index].run;
    aicsim_timeline_event event = run_event(run, index);
    double end_cycles = event.stuck ? viewer_whole_span(view).end_us * run->info->clock_mhz : event.end_cycles;
    return (pick){PICK_SLICE, pane_index, event.core, event.lane, index, event.start_cycles, end_cycles};
}

// Among slices that hold the time, the one drawn on top: a set's mark, then the latest work, then a wait.
static uint32_t slice_near(const viewer *view, const stored_run *run, const pick *lane, uint32_t next, double cycles)
{
    double reach_cycles = REACH_POINTS * span_us(view->view) * run->info->clock_mhz / view->time_area.width;
    uint32_t first = MAX(next, lane_first(run, lane->core, lane->lane) + NEIGHBOURS) - NEIGHBOURS;
    uint32_t best = AICSIM_NO_INDEX;
    double best_score = INFINITY;
    for (uint32_t index = first; index < MIN(next + NEIGHBOURS, lane_end(run, lane->core, lane->lane)); index++) {
        aicsim_timeline_event event = run_event(run, index);
        const aicsim_timeline_call *call = run_call(run, &event);
        bool is_mark = call_sets(call);
        double begin_cycles = is_mark ? event.end_cycles : event.start_cycles;
        double end_cycles = event.stuck ? INFINITY : event.end_cycles;
        double away_cycles = fmax(fmax(begin_cycles - cycles, cycles - end_cycles), 0);
        bool needs_reach = end_cycles - begin_cycles < 2 * reach_cycles;
        double score = away_cycles;
        if (is_mark) {
            score -= 2 * reach_cycles;
        } else if (!call_works(call)) {
            score += 1e-6;
        }
        if (away_cycles <= (needs_reach ? reach_cycles : 0) && score <= best_score &&
            viewer_shows_event(view, run, &event)) {
            best = index;
            best_score = score;
        }
    }
    return best;
}

pick viewer_pick_in_lane(const viewer *view, int pane_index, uint32_t core, aicsim_lane lane, double time_us)
{
    const stored_run *run = view->panes[pane_index].run;
    double cycles = time_us * run->info->clock_mhz;
    pick gap = {.kind = PICK_GAP, .pane = pane_index, .core = core, .lane = lane};
    uint32_t next = first_start_after(run, core, lane, cycles);
    uint32_t slice = slice_near(view, run, &gap, next, cycles);
    if (slice != AICSIM_NO_INDEX) {
        return pick_of_event(view, pane_index, slice);
    }
    uint32_t before = work_before(run, core, lane, next);
    gap.event = work_from(run, core, lane, next);
    if (gap.event == AICSIM_NO_INDEX) {
        gap.event = run_stuck_wait(run, core, lane);
    }
    gap.begin_cycles = before == AICSIM_NO_INDEX ? 0 : run_event(run, before).end_cycles;
    gap.end_cycles = gap.event == AICSIM_NO_INDEX ? run->info->end_cycles : run_event(run, gap.event).start_cycles;
    if (cycles < gap.begin_cycles && before != AICSIM_NO_INDEX) {
        return pick_of_event(view, pane_index, before);
    }
    return cycles <= gap.end_cycles ? gap : (pick){.pane = pane_index};
}

const track_row *viewer_row_at(const viewer *view, int pane_index, float y)
{
    const scroller *scrolled = &view->scrollers[SCROLL_PANE + pane_index];
    const GArray *rows = view->panes[pane_index].rows;
    y += scrolled->offset - scrolled->area.y;
    for (guint i = 0; i < rows->len; i++) {
        const track_row *row = &g_array_index(rows, track_row, i);
        if (y >= row->top && y < row->top + row->height) {
            return row;
        }
    }
    return NULL;
}

pick viewer_pick_at(const viewer *view, point at)
{
    const hotspot *spot = scene_hit(&view->frame, at);
    bool on_lanes = spot && spot->action == ACTION_LANES && spot->value < view->pane_count;
    const track_row *row = on_lanes ? viewer_row_at(view, (int)spot->value, at.y) : NULL;
    if (!row || row->is_heading) {
        return (pick){.pane = view->selection.pane};
    }
    return viewer_pick_in_lane(view, (int)spot->value, row->core, row->lane, viewer_time_at(view, at.x));
}

void viewer_show_line(viewer *view, uint32_t source, uint32_t line)
{
    view->source = source;
    view->source_line = line;
    view->reveal_line = true;
}

static void show_site(viewer *view, uint32_t site)
{
    const aicsim_timeline_site *place = viewer_run(view)->info->sites[site];
    const aicsim_timeline_frame *shown = place->own_frame;
    // Whoever is reading a library's file stays in it.
    for (uint32_t i = place->frame_count; i-- > 0;) {
        if (place->frames[i].source == view->source) {
            shown = &place->frames[i];
        }
    }
    if (shown) {
        viewer_show_line(view, shown->source, shown->line);
    }
}

void viewer_select(viewer *view, pick picked)
{
    if (picked.pane != view->selection.pane) {
        viewer_unlight_line(view);
        viewer_show_line(view, 0, 0);
    }
    view->selection = picked;
    view->scrollers[SCROLL_DETAILS].offset = 0;
    g_array_set_size(view->trail, 0);
    view->selection_cause = (cause){CAUSE_ISSUE, AICSIM_NO_INDEX, AICSIM_NO_INDEX};
    view->selection_consumer = AICSIM_NO_INDEX;
    if (picked.kind == PICK_NONE || picked.event == AICSIM_NO_INDEX) {
        return;
    }
    const stored_run *run = viewer_run(view);
    view->selection_cause = cause_of(run, picked.event);
    view->selection_consumer = picked.kind == PICK_SLICE ? consumer_of(run, picked.event) : AICSIM_NO_INDEX;
    uint32_t wait = picked.kind == PICK_GAP ? view->selection_cause.wait : AICSIM_NO_INDEX;
    if (view->light != LIGHT_LINE) {
        show_site(view, run_call_at(run, wait != AICSIM_NO_INDEX ? wait : picked.event)->site);
    }
}

static void reveal_selection(viewer *view)
{
    const pick *picked = &view->selection;
    view->panes[picked->pane].listed[picked->core] = view->panes[picked->pane].unfolded[picked->core] = true;
    view->shows_scalar |= !viewer_shows_lane(view, viewer_run(view), picked->core, picked->lane);
    view->reveal_selection = true;

    time_span span = pick_span(view, picked);
    double width_us = span_us(view->goal);
    double readable_us =
        fmax(span_us(span), 16 / viewer_run(view)->info->clock_mhz) * view->time_area.width / LEAST_REVEALED_POINTS;
    if (width_us > readable_us) {
        width_us = readable_us / 4;
    }
    if (width_us < span_us(view->goal) || span.end_us < view->goal.begin_us + width_us / 20 ||
        span.begin_us > view->goal.end_us - width_us / 20) {
        double middle_us = span.begin_us + fmin(span_us(span), width_us / 2) / 2;
        viewer_go_to(view, (time_span){middle_us - width_us / 2, middle_us + width_us / 2});
    }
}

void viewer_go_to_event(viewer *view, int pane_index, uint32_t event)
{
    viewer_select(view, pick_of_event(view, pane_index, event));
    aicsim_timeline_event found = run_event(viewer_run(view), event);
    view->shows_flags |= !viewer_shows_event(view, viewer_run(view), &found);
    reveal_selection(view);
}

void viewer_go_to_location(viewer *view, int pane_index, const aicsim_timeline_location *location)
{
    if (location->event != AICSIM_NO_INDEX) {
        viewer_go_to_event(view, pane_index, location->event);
        return;
    }
    viewer_select(view, (pick){.pane = pane_index});
    show_site(view, location->site);
    view->tab = TAB_SOURCE;
}

void viewer_step_in_lane(viewer *view, int direction)
{
    pick from = view->selection;
    if (from.kind == PICK_NONE) {
        return;
    }
    const stored_run *run = viewer_run(view);
    int64_t end = lane_end(run, from.core, from.lane);
    int64_t at = from.event == AICSIM_NO_INDEX ? end : from.event;
    // The event of a gap is the one that ends it, which is already the next.
    if (from.kind != PICK_GAP || direction < 0) {
        at += direction;
    }
    for (; at >= lane_first(run, from.core, from.lane) && at < end; at += direction) {
        aicsim_timeline_event event = run_event(run, (uint32_t)at);
        if (viewer_shows_event(view, run, &event)) {
            viewer_go_to_event(view, from.pane, (uint32_t)at);
            return;
        }
    }
}

static bool has_arrows(const pick *picked)
{
    return picked->kind != PICK_NONE && picked->event != AICSIM_NO_INDEX;
}

// Selecting forgets the trail, which here must last.
void viewer_follow_arrow_back(viewer *view)
{
    pick from = view->selection;
    if (!has_arrows(&from)) {
        return;
    }
    if (view->selection_cause.producer == AICSIM_NO_INDEX) {
        viewer_notify(view, "It waited for no other work");
        return;
    }
    g_autoptr(GArray) trail = g_array_copy(view->trail);
    viewer_go_to_event(view, from.pane, view->selection_cause.producer);
    g_array_append_vals(view->trail, trail->data, trail->len);
    g_array_append_val(view->trail, from);
}

static void retrace_trail(viewer *view)
{
    g_autoptr(GArray) trail = g_array_copy(view->trail);
    viewer_select(view, g_array_index(trail, pick, trail->len - 1));
    reveal_selection(view);
    g_array_append_vals(view->trail, trail->data, trail->len - 1);
}

void viewer_follow_arrow_forward(viewer *view)
{
    pick from = view->selection;
    if (!has_arrows(&from)) {
        return;
    }
    uint32_t next = from.kind == PICK_GAP ? from.event : view->selection_consumer;
    if (view->trail->len > 0) {
        retrace_trail(view);
    } else if (next != AICSIM_NO_INDEX) {
        viewer_go_to_event(view, from.pane, next);
    } else {
        viewer_notify(view, "No other work waited for it");
    }
}

label pick_label(const viewer *view, const pick *picked)
{
    if (picked->kind == PICK_NONE) {
        return (label){""};
    }
    const stored_run *run = view->panes[picked->pane].run;
    label lane = format_label("%s%s %s", viewer_pane_prefix(view, picked->pane), run->info->cores[picked->core]->name,
                              aicsim_lane_name(picked->lane));
    if (picked->event == AICSIM_NO_INDEX) {
        return format_label("%s gap at the end", lane.text);
    }
    aicsim_timeline_event event = run_event(run, picked->event);
    return format_label("%s %s%s #%u", lane.text, picked->kind == PICK_GAP ? "gap before " : "",
                        run_call(run, &event)->name, event.sequence);
}
