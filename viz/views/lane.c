// One pipe of one core. While its events are fewer than its pixels they are drawn one by one. Beyond that it is a strip
// of columns, each shaded by how busy the pipe is, so the cost never passes that of the pixels.
#include "viz/views/parts.h"

#include <math.h>
#include <string.h>

enum { COLUMN_POINTS = 2, THIN_COLUMN_POINTS = 4, LEAST_LABEL_POINTS = 14, PROBE_POINTS = 40, CROWDED_POINTS = 6 };
// How much is left of the colour of what is not lit.
static const double UNLIT = 0.22;

typedef struct {
    viewer *view;
    const stored_run *run;
    const event_set *lit;
    uint32_t core;
    aicsim_lane lane;
    box area;
    bool is_thin;
    double begin_cycles, cycles_per_point;
} lane_view;

static bool is_dimmed(const lane_view *shown, uint32_t event)
{
    return shown->lit && !event_set_has(shown->lit, event);
}

static double strength_of(const lane_view *shown, bool dimmed)
{
    if (dimmed) {
        return UNLIT;
    }
    return shown->is_thin ? 0.85 : 1;
}

static colour work_colour(const lane_view *shown, const aicsim_timeline_call *call)
{
    return shown->view->colours_by_line ? shown->run->site_colours[call->site] : lane_colour(shown->lane);
}

// The part of the slice that is in view, so that a label stays readable while its slice scrolls away.
static box label_place(const lane_view *shown, box slice)
{
    box place = box_inset(box_overlap(slice, shown->area), 4, 0);
    if (shown->is_thin || place.width < LEAST_LABEL_POINTS) {
        place.width = 0;
    }
    return place;
}

static const char *without_prefix(const char *text, const char *prefix)
{
    return text + (g_str_has_prefix(text, prefix) ? strlen(prefix) : 0);
}

// The longest that fits whole of "copy_gm2ub_align (x)", "gm2ub (x)", "x" and "gm2ub".
static void label_work(const lane_view *shown, uint32_t event, const aicsim_timeline_call *call, box place, colour ink)
{
    scene *out = &shown->view->frame;
    const char *name = without_prefix(call->name, "asc_");
    const char *word = without_prefix(name, "copy_");
    const char *tensor = event_tensor_name(shown->run, event, call);
    label moved = tensor ? format_label(" (%s)", tensor) : (label){""};
    const label labels[] = {
        format_label("%s%s", name, moved.text), format_label("%.*s%s", (int)strcspn(word, "_"), word, moved.text),
        format_label("%s", tensor ? tensor : name), format_label("%.*s", (int)strcspn(word, "_"), word)};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (scene_text_width(out, FONT_SMALL, labels[i].text) <= place.width) {
            scene_text(out, place, FONT_SMALL, ink, ALIGN_LEFT, labels[i].text);
            return;
        }
    }
}

// Later work may start before this has ended, and covers it from `covered_x` on.
static void draw_work(const lane_view *shown, uint32_t index, const aicsim_timeline_event *event, box slice,
                      float covered_x)
{
    const aicsim_timeline_call *call = run_call(shown->run, event);
    bool dimmed = is_dimmed(shown, index);
    colour ink = colour_mix(COLOUR_BACKGROUND, work_colour(shown, call), strength_of(shown, dimmed));
    slice.width = fminf(slice.width, covered_x - slice.x);
    scene_fill(&shown->view->frame, slice, ink);
    if (slice.width >= 4 && !shown->is_thin) {
        scene_fill(&shown->view->frame, (box){slice.x, slice.y, 1, slice.height},
                   colour_mix(COLOUR_BACKGROUND, ink, 0.45));
    }
    box place = label_place(shown, slice);
    if (place.width > 0) {
        label_work(shown, index, call, place, dimmed ? COLOUR_FAINT : ink_on(ink));
    }
}

static strip_cell look_of_wait(const lane_view *shown, const aicsim_timeline_event *event, bool is_lit)
{
    if (event->stuck) {
        return (strip_cell){colour_mix(COLOUR_BACKGROUND, COLOUR_ERROR, 0.25), COLOUR_ERROR};
    }
    if (is_lit) {
        return (strip_cell){COLOUR_CHOSEN, COLOUR_ACCENT};
    }
    return (strip_cell){COLOUR_RAISED, shown->lit ? COLOUR_BORDER : COLOUR_WAITING};
}

static void draw_wait(const lane_view *shown, uint32_t index, const aicsim_timeline_event *event, box slice)
{
    scene *out = &shown->view->frame;
    bool is_lit = shown->lit && !is_dimmed(shown, index);
    strip_cell look = look_of_wait(shown, event, is_lit);
    if (event->stuck) {
        slice.width = box_right(shown->area) - slice.x;
    } else if (slice.width < 1 && !shown->view->shows_flags && !is_lit) {
        return;
    }
    slice = box_inset(slice, 0, shown->is_thin || event->stuck ? 0 : 2);
    scene_fill(out, slice, look.ground);
    if (!shown->is_thin || event->stuck) {
        scene_hatch(out, slice, look.stripe);
    }
    if (slice.width >= 8 && !shown->is_thin) {
        scene_fill(out, (box){slice.x, slice.y, 1, slice.height}, look.stripe);
    }
    if (shown->view->shows_flags && !shown->is_thin) {
        scene_fill(out, (box){box_right(slice) - 1, slice.y, 1, slice.height}, COLOUR_DIM);
    }
    box place = label_place(shown, slice);
    if (place.width > 0) {
        label caption = format_label("%s for %s", event->stuck ? "stuck waiting" : "waits",
                                     wait_cause_label(shown->run, event).text);
        float width = scene_text_width(out, FONT_SMALL, caption.text);
        if (width <= place.width || event->stuck) {
            scene_fill(out, box_inset((box){place.x, place.y, fminf(width, place.width), place.height}, -3, 1),
                       look.ground);
            scene_text(out, place, FONT_SMALL, event->stuck ? COLOUR_WHITE : COLOUR_DIM, ALIGN_LEFT, caption.text);
        }
    }
}

static void draw_set(const lane_view *shown, uint32_t index, box slice, bool is_crowded)
{
    float x = box_right(slice);
    colour ink = is_dimmed(shown, index) ? COLOUR_WAITING : COLOUR_WHITE;
    if (is_crowded) {
        scene_fill(&shown->view->frame, (box){x, slice.y - 2, 1, 5}, ink);
        return;
    }
    scene_triangle(&shown->view->frame, (point){x - 3.5F, slice.y - 2}, (point){x + 3.5F, slice.y - 2},
                   (point){x, slice.y + 5}, ink);
}

static box slice_of(const lane_view *shown, const aicsim_timeline_event *event)
{
    return box_of_cycles(shown->view, shown->run, shown->area, event->start_cycles, event->end_cycles);
}

// A wait shows only once the work ahead of it has ended, and the marks of sets lie over both.
static void draw_slices(const lane_view *shown, uint32_t first, uint32_t end)
{
    g_autofree aicsim_timeline_event *events = g_new(aicsim_timeline_event, end - first);
    float worked_until_x = -INFINITY;
    for (uint32_t index = first; index < end; index++) {
        aicsim_timeline_event *event = &events[index - first];
        *event = run_event(shown->run, index);
        box slice = slice_of(shown, event);
        if (call_works(run_call(shown->run, event))) {
            worked_until_x = fmaxf(worked_until_x, box_right(slice));
        } else if (call_waits(run_call(shown->run, event)) && !event->stuck) {
            cut_left(&slice, worked_until_x - slice.x);
            draw_wait(shown, index, event, slice);
        }
    }
    for (uint32_t index = first; index < end; index++) {
        const aicsim_timeline_event *event = &events[index - first];
        if (!call_works(run_call(shown->run, event))) {
            continue;
        }
        const aicsim_timeline_event *next = event + 1;
        while (next < events + (end - first) && !call_works(run_call(shown->run, next))) {
            next++;
        }
        bool covered = next < events + (end - first) && next->end_cycles >= event->end_cycles;
        draw_work(shown, index, event, slice_of(shown, event), covered ? slice_of(shown, next).x + 0.1F : INFINITY);
    }
    for (uint32_t index = first; index < end && shown->view->shows_flags && !shown->is_thin; index++) {
        const aicsim_timeline_call *call = run_call(shown->run, &events[index - first]);
        if (call_sets(call)) {
            draw_set(shown, index, slice_of(shown, &events[index - first]),
                     (float)(end - first) * CROWDED_POINTS > shown->area.width);
        }
    }
}

static strip_cell shade(const lane_view *shown, aicsim_timeline_load load, double step_cycles, colour ink, bool dimmed)
{
    double busy = load.busy_cycles / step_cycles;
    double waiting = load.waiting_cycles / step_cycles;
    double strength = strength_of(shown, dimmed) * (busy > 1e-9 ? 0.15 + 0.85 * busy : 0);
    colour ground = colour_mix(colour_mix(COLOUR_BACKGROUND, COLOUR_RAISED, waiting), ink, strength);
    return (strip_cell){ground,
                        shown->is_thin || dimmed ? ground : colour_mix(ground, COLOUR_WAITING, waiting * waiting)};
}

static colour colour_of_work_from(const lane_view *shown, uint32_t event)
{
    uint32_t work = work_from(shown->run, shown->core, shown->lane, event);
    return work == AICSIM_NO_INDEX ? lane_colour(shown->lane) : work_colour(shown, run_call_at(shown->run, work));
}

// Columns are fixed in time, not on the screen, or else they would shimmer as the view moves.
static void draw_columns(const lane_view *shown, bool any_lit)
{
    const stored_run *run = shown->run;
    int points = shown->is_thin ? THIN_COLUMN_POINTS : COLUMN_POINTS;
    double step_cycles = shown->cycles_per_point * points;
    double begin_cycles = floor(shown->begin_cycles / step_cycles) * step_cycles;
    uint32_t count = (uint32_t)(shown->area.width / (float)points) + 2;
    g_autofree aicsim_timeline_load *loads = g_new(aicsim_timeline_load, count);
    aicsim_timeline_get_load(run->timeline, shown->core, shown->lane, begin_cycles, step_cycles, loads, count);
    box place = box_of_cycles(shown->view, run, shown->area, begin_cycles, begin_cycles + count * step_cycles);
    strip_cell *cells = scene_strip(&shown->view->frame, place, count);
    bool by_line = shown->view->colours_by_line && !shown->is_thin;
    uint32_t end = aicsim_timeline_seek(run->timeline, shown->core, shown->lane, begin_cycles);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = end;
        if (any_lit || by_line) {
            end = aicsim_timeline_seek(run->timeline, shown->core, shown->lane, begin_cycles + (i + 1) * step_cycles);
        }
        uint32_t lit = any_lit ? event_set_first(shown->lit, first, end) : AICSIM_NO_INDEX;
        colour ink = lane_colour(shown->lane);
        if (by_line) {
            ink = colour_of_work_from(shown, lit == AICSIM_NO_INDEX ? first : lit);
        }
        cells[i] = lit != AICSIM_NO_INDEX ? (strip_cell){ink, ink}
                                          : shade(shown, loads[i], step_cycles, ink, shown->lit != NULL);
    }
}

// A crowded lane can still hold a few long slices, which deserve their labels.
static void draw_long_slices(const lane_view *shown, uint32_t end)
{
    uint32_t drawn = AICSIM_NO_INDEX;
    for (int x = 0; x < (int)shown->area.width; x += PROBE_POINTS) {
        double cycles = shown->begin_cycles + x * shown->cycles_per_point;
        uint32_t index = aicsim_timeline_seek(shown->run->timeline, shown->core, shown->lane, cycles);
        if (index < end && index != drawn) {
            aicsim_timeline_event event = run_event(shown->run, index);
            if (slice_of(shown, &event).width > PROBE_POINTS) {
                draw_slices(shown, index, index + 1);
                drawn = index;
            }
        }
    }
}

void lay_out_lane(viewer *view, int pane_index, uint32_t core, aicsim_lane lane, box area, bool is_thin)
{
    const stored_run *run = view->panes[pane_index].run;
    double begin_cycles = view->view.begin_us * run->info->clock_mhz;
    double end_cycles = view->view.end_us * run->info->clock_mhz;
    lane_view shown = {.view = view,
                       .run = run,
                       .lit = view->panes[pane_index].lit,
                       .core = core,
                       .lane = lane,
                       .area = area,
                       .is_thin = is_thin,
                       .begin_cycles = begin_cycles,
                       .cycles_per_point = (end_cycles - begin_cycles) / view->time_area.width};
    box outer = scene_clip(&view->frame, box_inset(area, 0, is_thin ? 0 : -2));
    uint32_t first = aicsim_timeline_seek(run->timeline, core, lane, begin_cycles);
    uint32_t end = MAX(first_start_after(run, core, lane, end_cycles), first);
    if ((float)(end - first) <= area.width / (is_thin ? THIN_COLUMN_POINTS : 1)) {
        draw_slices(&shown, first, end);
    } else {
        draw_columns(&shown, shown.lit && event_set_first(shown.lit, first, end) != AICSIM_NO_INDEX);
        if (!is_thin) {
            draw_long_slices(&shown, end);
        }
    }
    uint32_t stuck = run_stuck_wait(run, core, lane);
    if (stuck != AICSIM_NO_INDEX) {
        aicsim_timeline_event event = run_event(run, stuck);
        // Work that is still in flight stays on top.
        uint32_t last_work = work_before(run, core, lane, stuck);
        event.start_cycles =
            fmax(event.start_cycles, last_work == AICSIM_NO_INDEX ? 0 : run_event(run, last_work).end_cycles);
        draw_wait(&shown, stuck, &event, slice_of(&shown, &event));
    }
    view->frame.clip = outer;
}
