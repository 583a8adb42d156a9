// The mouse. It acts on the hotspots of the last layout.
#include "viz/control/viewer.h"

#include <math.h>

enum { DRAG_POINTS = 4, WHEEL_POINTS = 54 };
static const double WHEEL_ZOOM = 1.3;
static const double WHEEL_PAN = 0.08;

static time_span span_between(double a_us, double b_us, time_span within)
{
    return (time_span){fmax(fmin(a_us, b_us), within.begin_us), fmin(fmax(a_us, b_us), within.end_us)};
}

static double overview_time_at(const viewer *view, float x)
{
    return (x - view->time_area.x) / view->time_area.width * viewer_whole_span(view).end_us;
}

static void shift_view(viewer *view, double shift_us)
{
    viewer_go_to(view, (time_span){view->dragging.view.begin_us + shift_us, view->dragging.view.end_us + shift_us});
    view->view = view->goal;
}

// Inside the window onto the run it moves that window, and outside it draws a new one.
static void drag_overview(viewer *view)
{
    time_span whole = viewer_whole_span(view);
    time_span before = view->dragging.view;
    double from_us = overview_time_at(view, view->dragging.from.x);
    double to_us = overview_time_at(view, view->pointer.x);
    if (from_us >= before.begin_us && from_us <= before.end_us && span_us(before) < span_us(whole) * 0.99) {
        shift_view(view, to_us - from_us);
    } else {
        viewer_go_to(view, span_between(from_us, to_us, whole));
        view->view = view->goal;
    }
}

static void drag_time(viewer *view)
{
    const drag *held = &view->dragging;
    double from_us = viewer_time_at(view, held->from.x);
    double to_us = viewer_time_at(view, view->pointer.x);
    if (held->modifiers & (WITH_SHIFT | WITH_CONTROL)) {
        shift_view(view, from_us - to_us);
        return;
    }
    view->range = span_between(from_us, to_us, view->view);
    int pane_index = (int)held->spot.value;
    const track_row *row = held->spot.action == ACTION_LANES ? viewer_row_at(view, pane_index, held->from.y) : NULL;
    view->range_row = row ? (pick){.kind = PICK_GAP, .pane = pane_index, .core = row->core} : (pick){0};
    if (!(held->modifiers & WITH_ALT)) {
        view->tab = TAB_TOTALS;
    }
}

void viewer_move(viewer *view, point to)
{
    view->pointer = to;
    drag *held = &view->dragging;
    held->moved |= fabsf(to.x - held->from.x) + fabsf(to.y - held->from.y) > DRAG_POINTS;
    if (!held->held || !held->moved) {
        return;
    }
    if (held->spot.action == ACTION_LANES || held->spot.action == ACTION_AXIS) {
        drag_time(view);
    } else if (held->spot.action == ACTION_OVERVIEW) {
        drag_overview(view);
    } else if (held->spot.action == ACTION_SPLITTER) {
        view->panel_height = fmaxf(held->offset + held->from.y - to.y, 1);
    } else if (held->spot.action == ACTION_SCROLLBAR) {
        scroller *scrolled = &view->scrollers[held->spot.value];
        scrolled->offset = held->offset;
        viewer_scroll(view, held->spot.value,
                      (to.y - held->from.y) * scrolled->content_height / fmaxf(scrolled->area.height, 1));
    }
}

void viewer_press(viewer *view, unsigned modifiers)
{
    const hotspot *spot = scene_hit(&view->frame, view->pointer);
    view->typing = false;
    g_clear_pointer(&view->notice, g_free);
    if (spot) {
        float offset = spot->action == ACTION_SCROLLBAR ? view->scrollers[spot->value].offset : view->panel_area.height;
        view->dragging = (drag){.held = true,
                                .spot = *spot,
                                .modifiers = modifiers,
                                .from = view->pointer,
                                .view = view->view,
                                .offset = offset};
    }
}

static void toggle_fold(pane *shown, uint32_t core)
{
    shown->unfolded[core] = !shown->unfolded[core];
}

static void click_lanes(viewer *view, int pane_index)
{
    const track_row *row = viewer_row_at(view, pane_index, view->pointer.y);
    if (row && row->is_heading) {
        toggle_fold(&view->panes[pane_index], row->core);
        return;
    }
    view->range = (time_span){0};
    viewer_unlight_line(view);
    viewer_select(view, viewer_pick_at(view, view->pointer));
}

static void pick_line(viewer *view, uint32_t source, uint32_t line)
{
    bool was_lit = view->light == LIGHT_LINE && view->source == source && view->source_line == line;
    view->source = source;
    view->source_line = line;
    viewer_light(view, was_lit ? LIGHT_NOTHING : LIGHT_LINE);
    if (!was_lit) {
        viewer_select(view, (pick){.pane = view->selection.pane});
        viewer_step_in_lit(view, 1);
    }
}

static void click(viewer *view, const hotspot *spot)
{
    uint32_t high = (uint32_t)(spot->value >> 32);
    uint32_t low = (uint32_t)spot->value;
    switch (spot->action) {
    case ACTION_KEY:
        viewer_key(view, (int32_t)spot->value, 0);
        break;
    case ACTION_LANES:
        click_lanes(view, (int)spot->value);
        break;
    case ACTION_AXIS:
        view->range = (time_span){0};
        break;
    case ACTION_OVERVIEW:
        viewer_pan(view, (overview_time_at(view, view->pointer.x) - view->goal.begin_us) / span_us(view->goal) - 0.5);
        break;
    case ACTION_FOLD:
        toggle_fold(&view->panes[high], low);
        break;
    case ACTION_EVENT:
        viewer_go_to_event(view, (int)high, low);
        break;
    case ACTION_LOCATION:
        viewer_go_to_location(view, (int)high,
                              &view->panes[high].run->info->findings[low / MOST_LINKED]->locations[low % MOST_LINKED]);
        break;
    case ACTION_SHOW_LINE:
        viewer_unlight_line(view);
        viewer_show_line(view, high, low);
        view->tab = TAB_SOURCE;
        break;
    case ACTION_PICK_LINE:
        pick_line(view, high, low);
        break;
    case ACTION_TAB:
        view->tab = (panel_tab)spot->value;
        break;
    case ACTION_POINT:
        viewer_simulate(view, spot->value);
        break;
    default:
        break;
    }
}

void viewer_release(viewer *view)
{
    drag ended = view->dragging;
    view->dragging.held = false;
    bool on_time = ended.spot.action == ACTION_LANES || ended.spot.action == ACTION_AXIS;
    if (ended.held && !ended.moved) {
        click(view, &ended.spot);
    } else if (ended.held && on_time && ended.modifiers == WITH_ALT) {
        view->earlier_goal = view->goal;
        viewer_go_to(view, view->range);
        view->range = (time_span){0};
    }
}

void viewer_wheel(viewer *view, point notches, unsigned modifiers)
{
    const hotspot *spot = scene_hit(&view->frame, view->pointer);
    action under = spot ? (action)spot->action : ACTION_NOTHING;
    bool on_axis = under == ACTION_AXIS || under == ACTION_OVERVIEW;
    if (on_axis || under == ACTION_LANES) {
        viewer_pan(view, WHEEL_PAN * (notches.x - (modifiers & WITH_SHIFT ? notches.y : 0)));
        if (modifiers & WITH_SHIFT) {
            return;
        }
        if (on_axis || modifiers & WITH_CONTROL) {
            viewer_zoom(view, pow(WHEEL_ZOOM, notches.y), under == ACTION_OVERVIEW ? -1 : view->pointer.x);
            return;
        }
    }
    for (scroll_id id = 0; id < SCROLL_COUNT; id++) {
        if (box_holds(view->scrollers[id].area, view->pointer) && (id == SCROLL_HELP) == view->shows_help) {
            viewer_scroll(view, id, -notches.y * WHEEL_POINTS);
        }
    }
}
