// What is drawn over the lanes: arrows from causes to effects, and outlines.
#include "viz/views/parts.h"

#include <math.h>

enum { CURVE_PIECES = 12, LEAST_LEVEL_POINTS = 30, MOST_ARROWS = 120, MOST_PATH_EVENTS = 1500, MOST_FLAG_EVENTS = 150 };

typedef struct {
    viewer *view;
    const pane *shown;
    float top;
} overlay;

// The core's heading stands in for a lane that is hidden. Empty if the core is not listed.
static box row_of(const overlay *over, uint32_t core, aicsim_lane lane)
{
    box found = {0};
    for (guint i = 0; i < over->shown->rows->len; i++) {
        const track_row *row = &g_array_index(over->shown->rows, track_row, i);
        if (row->core == core && (row->is_heading || row->lane == lane)) {
            found = (box){0, over->top + row->top + 2, 1, row->height - 4};
        }
    }
    return found;
}

static box box_of_event(const overlay *over, uint32_t index)
{
    aicsim_timeline_event event = run_event(over->shown->run, index);
    return box_of_cycles(over->view, over->shown->run, row_of(over, event.core, event.lane), event.start_cycles,
                         event.stuck ? INFINITY : event.end_cycles);
}

// It leaves one end and reaches the other along `heading`, which is as long as the curve holds to it.
static void draw_curve(scene *out, point from, point to, point heading, float thickness, colour ink)
{
    point last = from;
    for (int i = 1; i <= CURVE_PIECES; i++) {
        float t = (float)i / CURVE_PIECES;
        float eased = t * t * (3 - 2 * t);
        float swing = 3 * t * (1 - t) * (1 - 2 * t);
        point next = {from.x + (to.x - from.x) * eased + heading.x * swing,
                      from.y + (to.y - from.y) * eased + heading.y * swing};
        scene_line(out, last, next, thickness, ink);
        last = next;
    }
}

typedef struct {
    point from, to;
    point way; // of its head, with a length of 1
    float thickness;
} arrow;

// `edge` widens every part of it by so many points.
static void stroke_arrow(scene *out, const arrow *drawn, float edge, colour ink)
{
    point from = drawn->from, to = drawn->to, way = drawn->way;
    float head = 3 + 2.5F * drawn->thickness;
    point neck = {to.x - way.x * head, to.y - way.y * head};
    float reach = fminf(fabsf(way.x == 0 ? neck.y - from.y : neck.x - from.x) / 2, 80);
    float half_width = head / 1.8F + 1.5F * edge;
    point across = {way.y * half_width, way.x * half_width};
    point base = {neck.x - way.x * edge, neck.y - way.y * edge};
    draw_curve(out, from, neck, (point){way.x * reach, way.y * reach}, drawn->thickness + 1.5F * edge, ink);
    scene_line(out, from, from, 2 * (drawn->thickness + 1 + edge), ink);
    scene_triangle(out, (point){to.x + 2 * way.x * edge, to.y + 2 * way.y * edge},
                   (point){base.x - across.x, base.y - across.y}, (point){base.x + across.x, base.y + across.y}, ink);
}

// From the end of one event to the start of another, or to its end if it is a wait.
static void draw_arrow(const overlay *over, uint32_t from_event, uint32_t to_event, float thickness, colour ink)
{
    if (from_event == AICSIM_NO_INDEX || to_event == AICSIM_NO_INDEX) {
        return;
    }
    scene *out = &over->view->frame;
    const stored_run *run = over->shown->run;
    box source = box_of_event(over, from_event);
    box target = box_of_event(over, to_event);
    float x = call_waits(run_call_at(run, to_event)) ? box_right(target) : target.x;
    point to = {x, box_centre(target).y};
    point from = {fmaxf(fminf(box_right(source), x), source.x), box_centre(source).y};
    if (source.height == 0 || target.height == 0 || (from.y == to.y && to.x - from.x < 8)) {
        return;
    }
    // Most effects follow their cause at once, and then the arrow is upright.
    bool is_upright = from.y != to.y && to.x - from.x < LEAST_LEVEL_POINTS;
    arrow drawn = {from, to, is_upright ? (point){0, copysignf(1, to.y - from.y)} : (point){1, 0}, thickness};
    stroke_arrow(out, &drawn, 1, COLOUR_BACKGROUND); // a dark edge keeps it visible over the brightest slice
    stroke_arrow(out, &drawn, 0, ink);
}

// The first step of the critical path that ends after that time.
static uint32_t path_step_after(const stored_run *run, double time_us)
{
    uint32_t low = 0;
    for (uint32_t high = run->info->critical_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (run_event(run, run->info->critical_path[middle]).end_cycles <= time_us * run->info->clock_mhz) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Where it changes lanes. Too many arrows would hide the path, so then there are none.
static void draw_critical_path(const overlay *over)
{
    const stored_run *run = over->shown->run;
    uint32_t first = path_step_after(run, over->view->view.begin_us);
    uint32_t end = MIN(path_step_after(run, over->view->view.end_us) + 1, run->info->critical_count);
    uint32_t hops[MOST_ARROWS][2];
    int count = 0;
    uint32_t last = AICSIM_NO_INDEX;
    for (uint32_t step = first; step < end && end - first <= MOST_PATH_EVENTS && count < MOST_ARROWS; step++) {
        uint32_t index = run->info->critical_path[step];
        aicsim_timeline_event event = run_event(run, index);
        if (!event_set_has(over->shown->lit, index) || !viewer_shows_lane(over->view, run, event.core, event.lane)) {
            continue;
        }
        if (last != AICSIM_NO_INDEX && box_of_event(over, last).y != box_of_event(over, index).y) {
            hops[count][0] = last;
            hops[count++][1] = index;
        }
        last = index;
    }
    for (int i = 0; i < count && count < MOST_ARROWS; i++) {
        draw_arrow(over, hops[i][0], hops[i][1], 1, COLOUR_TEXT);
    }
}

// From each set to the wait that it released, on lanes that are zoomed in far enough.
static void draw_flags(const overlay *over)
{
    const stored_run *run = over->shown->run;
    const viewer *view = over->view;
    int count = 0;
    for (guint i = 0; i < over->shown->rows->len; i++) {
        const track_row *row = &g_array_index(over->shown->rows, track_row, i);
        if (row->is_heading ||
            !scene_shows(&view->frame, (box){view->time_area.x, over->top + row->top, 1, row->height})) {
            continue;
        }
        uint32_t first =
            aicsim_timeline_seek(run->timeline, row->core, row->lane, view->view.begin_us * run->info->clock_mhz);
        uint32_t end = first_start_after(run, row->core, row->lane, view->view.end_us * run->info->clock_mhz);
        for (uint32_t index = first; index < end && end - first <= MOST_FLAG_EVENTS && count < MOST_ARROWS; index++) {
            aicsim_timeline_event event = run_event(run, index);
            if (call_waits(run_call(run, &event)) && event.cause != AICSIM_NO_INDEX &&
                call_sets(run_call_at(run, event.cause))) {
                draw_arrow(over, event.cause, index, 1, COLOUR_DIM);
                count++;
            }
        }
    }
}

static void outline(const overlay *over, box area, float thickness, colour ink)
{
    area = box_inset(area, -fmaxf(3 - area.width, 0) / 2, 0);
    if (area.height > 0) {
        scene_outline(&over->view->frame, area, 1, COLOUR_BACKGROUND);
        scene_outline(&over->view->frame, box_inset(area, -thickness, -thickness), thickness, ink);
    }
}

static void outline_findings(const overlay *over)
{
    const aicsim_timeline_info *info = over->shown->run->info;
    for (uint32_t i = info->finding_count; i-- > 0;) {
        const aicsim_timeline_finding *finding = info->findings[i];
        for (uint32_t j = 0; j < finding->location_count && !g_str_equal(finding->severity, "note"); j++) {
            uint32_t event = finding->locations[j].event;
            // A stuck wait stands out as it is.
            if (event != AICSIM_NO_INDEX && !run_event(over->shown->run, event).stuck) {
                outline(over, box_of_event(over, event), 1, severity_colour(finding->severity));
            }
        }
    }
}

static void draw_selection(const overlay *over)
{
    viewer *view = over->view;
    const pick *picked = &view->selection;
    box place = box_of_cycles(view, over->shown->run, row_of(over, picked->core, picked->lane), picked->begin_cycles,
                              picked->end_cycles);
    if (picked->kind == PICK_GAP) {
        scene_fill(&view->frame, place, colour_fade(COLOUR_ACCENT, 0.2));
    }
    if (view->selection_cause.producer != AICSIM_NO_INDEX) {
        outline(over, box_of_event(over, view->selection_cause.producer), 1, COLOUR_WHITE);
    }
    outline(over, place, 2, picked->kind == PICK_GAP ? COLOUR_ACCENT : COLOUR_WHITE);
    draw_arrow(over, picked->event, view->selection_consumer, 1, COLOUR_TEXT);
    draw_arrow(over, view->selection_cause.producer, picked->event, 2, COLOUR_WHITE);
}

void lay_out_arrows(viewer *view, int pane_index, float top)
{
    overlay over = {view, &view->panes[pane_index], top};
    outline_findings(&over);
    if (view->light == LIGHT_CRITICAL_PATH) {
        draw_critical_path(&over);
    } else if (view->shows_flags) {
        draw_flags(&over);
    }
    if (view->selection.kind != PICK_NONE && view->selection.pane == pane_index) {
        draw_selection(&over);
    }
}
