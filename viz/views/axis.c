// What belongs to the time axis as a whole: the overview, the ruler, its grid, and marked spans.
#include "viz/views/parts.h"

#include <math.h>

enum { TICK_POINTS = 90 };

box box_of_cycles(const viewer *view, const stored_run *run, box row, double begin_cycles, double end_cycles)
{
    float left = viewer_x_of(view, begin_cycles / run->info->clock_mhz);
    float right = viewer_x_of(view, end_cycles / run->info->clock_mhz);
    return (box){left, row.y, fmaxf(right - left, 0.1F), row.height};
}

static box time_part(const viewer *view, box area)
{
    return (box){view->time_area.x, area.y, view->time_area.width, area.height};
}

// With less than a point for each core, neighbours share a row.
static void lay_out_cores(viewer *view, const stored_run *run, box area)
{
    uint32_t core_count = run->info->core_count;
    uint32_t row_count = MIN(core_count, (uint32_t)area.height);
    area.width *= (float)(run->info->end_cycles / run->info->clock_mhz / viewer_whole_span(view).end_us);
    for (uint32_t row = 0; row < row_count; row++) {
        box place = {area.x, area.y + area.height * (float)row / (float)row_count, area.width,
                     area.height / (float)row_count};
        strip_cell *cells = scene_strip(&view->frame, place, OVERVIEW_COLUMNS);
        uint32_t first = row * core_count / row_count;
        for (uint32_t i = first; i < (row + 1) * core_count / row_count; i++) {
            const colour *sampled = run->overview + (size_t)run->overview_order[i] * OVERVIEW_COLUMNS;
            for (int x = 0; x < OVERVIEW_COLUMNS; x++) {
                colour ink = colour_blend(cells[x].ground, sampled[x], 256 / (i - first + 1));
                cells[x] = (strip_cell){ink, ink};
            }
        }
    }
}

void lay_out_overview(viewer *view, box area)
{
    scene *out = &view->frame;
    scene_fill(out, area, COLOUR_PANEL);
    box strip = box_inset(time_part(view, area), 0, 2);
    scene_fill(out, strip, COLOUR_BACKGROUND);
    box names = {PAD, strip.y, GUTTER_WIDTH - 2 * PAD, strip.height};
    box rest = strip;
    for (int i = 0; i < view->pane_count; i++) {
        const stored_run *run = view->panes[i].run;
        float height = strip.height / (float)view->pane_count;
        label name = format_label("%s%u core%s", viewer_pane_prefix(view, i), run->info->core_count,
                                  run->info->core_count == 1 ? "" : "s");
        scene_text(out, cut_top(&names, height), FONT_BODY, COLOUR_DIM, ALIGN_LEFT, name.text);
        lay_out_cores(view, run, box_inset(cut_top(&rest, height), 0, (float)view->pane_count - 1));
    }
    float points_per_us = (float)(strip.width / viewer_whole_span(view).end_us);
    rest = strip;
    scene_fill(out, cut_left(&rest, (float)view->view.begin_us * points_per_us), colour_fade(COLOUR_BACKGROUND, 0.65));
    box window = cut_left(&rest, fmaxf((float)span_us(view->view) * points_per_us, 1));
    scene_fill(out, rest, colour_fade(COLOUR_BACKGROUND, 0.65));
    if (window.width < strip.width - 1) {
        scene_outline(out, box_inset(window, -1, -1), 1, COLOUR_WHITE);
    }
    scene_hotspot(out, strip, ACTION_OVERVIEW, 0);
}

// In the ruler's unit.
typedef struct {
    double per_us, step;
    int64_t first, last; // multiples of the step
} ticks;

// The smallest of 1, 2, 5, 10, 20 and so on, at any power of ten, that is not below `least`.
static double round_step(double least)
{
    static const double factors[] = {1, 2, 5};
    double power = pow(10, floor(log10(least)));
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        if (least <= factors[i] * power) {
            return factors[i] * power;
        }
    }
    return 10 * power;
}

static const char *unit_name(const viewer *view)
{
    if (!view->in_cycles) {
        return "microseconds";
    }
    return view->pane_count == 2 ? "cycles of A" : "cycles";
}

static ticks ticks_of(const viewer *view)
{
    double per_us = view->in_cycles ? view->panes[0].run->info->clock_mhz : 1;
    double least = span_us(view->view) * per_us * TICK_POINTS / view->time_area.width;
    double step = round_step(view->in_cycles ? fmax(least, 1) : least);
    return (ticks){per_us, step, (int64_t)floor(view->view.begin_us * per_us / step),
                   (int64_t)floor(view->view.end_us * per_us / step)};
}

void lay_out_ruler(viewer *view, box area)
{
    scene *out = &view->frame;
    scene_fill(out, area, COLOUR_PANEL);
    scene_fill(out, cut_bottom(&area, 1), COLOUR_BORDER);
    box unit = {PAD, area.y, GUTTER_WIDTH - 2 * PAD, area.height};
    clickable(view, box_inset(unit, -4, 2), ACTION_KEY, 'u');
    scene_text(out, unit, FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, unit_name(view));
    area = time_part(view, area);
    box outer = scene_clip(out, area);
    ticks marks = ticks_of(view);
    int decimals = (int)fmax(ceil(-log10(marks.step) - 1e-9), 0);
    for (int64_t fifth = marks.first * 5; fifth < (marks.last + 1) * 5; fifth++) {
        double value = (double)fifth * marks.step / 5;
        float x = viewer_x_of(view, value / marks.per_us);
        float height = fifth % 5 == 0 ? area.height - 6 : 3;
        scene_fill(out, (box){x, box_bottom(area) - height, 1, height}, COLOUR_WAITING);
        label caption = decimals > 0 ? format_label("%.*f", decimals, value) : count_label(value);
        box place = {x + 5, area.y, scene_text_width(out, FONT_SMALL, caption.text), area.height};
        if (fifth % 5 == 0 && x >= area.x && box_right(place) <= box_right(area)) {
            scene_text(out, place, FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, caption.text);
        }
    }
    scene_hotspot(out, area, ACTION_AXIS, 0);
    out->clip = outer;
}

void lay_out_grid(viewer *view, box area)
{
    ticks marks = ticks_of(view);
    for (int64_t tick = marks.first; tick <= marks.last; tick++) {
        float x = viewer_x_of(view, (double)tick * marks.step / marks.per_us);
        if (x >= view->time_area.x) {
            scene_fill(&view->frame, (box){x, area.y, 1, area.height}, COLOUR_GRID);
        }
    }
}

// The range is measured along the top and marks along the bottom, so that the one never hides the other.
static void lay_out_span(viewer *view, box area, time_span span, bool is_mark)
{
    scene *out = &view->frame;
    colour ink = is_mark ? COLOUR_MARK : COLOUR_ACCENT;
    float left = viewer_x_of(view, span.begin_us);
    box place = {left, area.y, fmaxf(viewer_x_of(view, span.end_us) - left, 1), area.height};
    if (!scene_shows(out, place)) {
        return;
    }
    if (!is_mark) {
        scene_fill(out, place, colour_fade(ink, 0.12));
    }
    scene_fill(out, (box){place.x, area.y, 1, area.height}, ink);
    scene_fill(out, (box){box_right(place) - 1, area.y, 1, area.height}, ink);
    scene_fill(out, (box){place.x, is_mark ? box_bottom(area) - 2 : area.y, place.width, 2}, ink);
    label caption = viewer_duration_label(view, 0, span_us(span) * view->panes[0].run->info->clock_mhz);
    float width = scene_text_width(out, FONT_SMALL, caption.text) + PAD;
    float x = fmaxf(fminf(box_centre(box_overlap(place, area)).x - width / 2, box_right(area) - width), area.x);
    box tag = {x, is_mark ? box_bottom(area) - 17 : area.y, width, 17};
    scene_rounded(out, tag, 3, ink);
    scene_text(out, tag, FONT_SMALL, ink_on(ink), ALIGN_CENTRE, caption.text);
}

void lay_out_spans(viewer *view, box area)
{
    area = time_part(view, area);
    box outer = scene_clip(&view->frame, area);
    if (span_us(view->range) > 0) {
        lay_out_span(view, area, view->range, false);
    }
    for (guint i = 0; i < view->marks->len; i++) {
        lay_out_span(view, area, g_array_index(view->marks, time_span, i), true);
    }
    view->frame.clip = outer;
}
