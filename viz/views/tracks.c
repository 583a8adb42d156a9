// The rows of one run: a heading for each core, and its lanes if it is unfolded.
#include "viz/views/parts.h"

#include <math.h>

enum { HEADING_HEIGHT = 22, LANE_HEIGHT = 22, THIN_LANE_HEIGHT = 4 };

static int list_lanes(const viewer *view, const stored_run *run, uint32_t core, aicsim_lane *lanes)
{
    int count = 0;
    for (int i = 0; i < AICSIM_LANE_COUNT; i++) {
        if (viewer_shows_lane(view, run, core, lane_order[i])) {
            lanes[count++] = lane_order[i];
        }
    }
    return count;
}

static float list_rows(const viewer *view, pane *shown)
{
    g_array_set_size(shown->rows, 0);
    float top = 0;
    for (uint32_t i = 0; i < shown->run->info->core_count; i++) {
        uint32_t core = shown->run->core_order[i];
        if (!shown->listed[core]) {
            continue;
        }
        track_row heading = {.core = core, .is_heading = true, .top = top, .height = HEADING_HEIGHT};
        g_array_append_val(shown->rows, heading);
        top += HEADING_HEIGHT;
        aicsim_lane lanes[AICSIM_LANE_COUNT];
        int count = shown->unfolded[core] ? list_lanes(view, shown->run, core, lanes) : 0;
        for (int j = 0; j < count; j++) {
            track_row row = {.core = core, .lane = lanes[j], .top = top, .height = LANE_HEIGHT};
            g_array_append_val(shown->rows, row);
            top += LANE_HEIGHT;
        }
    }
    return top;
}

// It points down if the core is unfolded, and otherwise to the right.
static void draw_fold_sign(scene *out, point at, bool unfolded)
{
    if (unfolded) {
        scene_triangle(out, (point){at.x, at.y + 3}, (point){at.x - 4, at.y - 3}, (point){at.x + 4, at.y - 3},
                       COLOUR_DIM);
    } else {
        scene_triangle(out, (point){at.x + 3, at.y}, (point){at.x - 3, at.y - 4}, (point){at.x - 3, at.y + 4},
                       COLOUR_DIM);
    }
}

static void lay_out_heading(viewer *view, int pane_index, uint32_t core, box row)
{
    scene *out = &view->frame;
    const pane *shown = &view->panes[pane_index];
    const aicsim_timeline_core *about = shown->run->info->cores[core];
    bool unfolded = shown->unfolded[core];
    scene_fill(out, cut_top(&row, 1), COLOUR_GRID);
    if (unfolded) {
        scene_fill(out, row, COLOUR_RAISED);
    }
    box name = cut_left(&row, GUTTER_WIDTH);
    clickable(view, name, ACTION_FOLD, pane_item(pane_index, core));
    draw_fold_sign(out, box_centre(cut_left(&name, 24)), unfolded);
    scene_text(out, name, unfolded ? FONT_BOLD : FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, about->name);
    if (unfolded) {
        label note =
            format_label("%s core, runs for %s", about->is_cube ? "cube" : "vector",
                         viewer_duration_label(view, pane_index, about->end_cycles - about->start_cycles).text);
        scene_text(out, box_inset(row, 5, 0), FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, note.text);
        return;
    }
    aicsim_lane lanes[AICSIM_LANE_COUNT];
    int count = list_lanes(view, shown->run, core, lanes);
    float height = fminf(THIN_LANE_HEIGHT, floorf((row.height - 3) / (float)MAX(count, 1)));
    cut_top(&row, floorf((row.height - height * (float)count) / 2));
    for (int i = 0; i < count; i++) {
        lay_out_lane(view, pane_index, core, lanes[i], cut_top(&row, height), true);
    }
}

static void lay_out_named_lane(viewer *view, int pane_index, const track_row *track, box row)
{
    static const char *const jobs[AICSIM_LANE_COUNT] = {
        [AICSIM_LANE_S] = "The scalar unit, which issues every instruction",
        [AICSIM_LANE_V] = "The vector unit",
        [AICSIM_LANE_M] = "The cube unit",
        [AICSIM_LANE_MTE1] = "Copies from L1 to L0",
        [AICSIM_LANE_MTE2] = "Copies from global memory",
        [AICSIM_LANE_MTE3] = "Copies to global memory",
        [AICSIM_LANE_FIX] = "The fixpipe, which takes results out of L0C",
    };
    scene *out = &view->frame;
    const stored_run *run = view->panes[pane_index].run;
    box name = cut_left(&row, GUTTER_WIDTH);
    tip_on(view, name,
           format_label("%s.\nThe figure is how much of the time in view it works.", jobs[track->lane]).text);
    cut_left(&name, 24);
    scene_rounded(out, box_inset(cut_left(&name, 8), 0, 7), 2, lane_colour(track->lane));
    name = box_inset(name, 7, 0);
    scene_text(out, name, FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, aicsim_lane_name(track->lane));
    double shown_cycles = span_us(view->view) * run->info->clock_mhz;
    aicsim_timeline_load load;
    aicsim_timeline_get_load(run->timeline, track->core, track->lane, view->view.begin_us * run->info->clock_mhz,
                             shown_cycles, &load, 1);
    scene_text(out, name, FONT_SMALL, COLOUR_DIM, ALIGN_RIGHT, percent_label(load.busy_cycles, shown_cycles).text);
    lay_out_lane(view, pane_index, track->core, track->lane, box_inset(row, 0, 2), false);
}

static void name_phase(viewer *view, box place, const char *name)
{
    place = box_overlap(place, view->time_area);
    if (place.width > scene_text_width(&view->frame, FONT_SMALL, name) + PAD) {
        scene_fill(&view->frame, (box){box_right(place), place.y, 1, place.height}, COLOUR_BORDER);
        scene_text(&view->frame, (box){place.x, place.y + HEADING_HEIGHT, place.width, LANE_HEIGHT}, FONT_SMALL,
                   COLOUR_FAINT, ALIGN_CENTRE, name);
    }
}

// A run begins with a stretch in which no lane shows anything, and which would otherwise be a riddle.
static void lay_out_launch(viewer *view, const stored_run *run, box area)
{
    double start_cycles = run->info->end_cycles;
    double work_cycles = run->info->end_cycles;
    for (uint32_t core = 0; core < run->info->core_count; core++) {
        start_cycles = fmin(start_cycles, run->info->cores[core]->start_cycles);
        for (aicsim_lane lane = AICSIM_LANE_V; lane < AICSIM_LANE_COUNT; lane++) {
            uint32_t first = work_from(run, core, lane, lane_first(run, core, lane));
            if (first != AICSIM_NO_INDEX) {
                work_cycles = fmin(work_cycles, run_event(run, first).start_cycles);
            }
        }
    }
    name_phase(view, box_of_cycles(view, run, area, 0, start_cycles), "launch");
    if (!view->shows_scalar) {
        name_phase(view, box_of_cycles(view, run, area, start_cycles, work_cycles), "scalar code");
    }
}

static void offer_tip(viewer *view, int pane_index)
{
    pick under = viewer_pick_at(view, view->pointer);
    if (under.kind == PICK_NONE) {
        return;
    }
    const stored_run *run = view->panes[pane_index].run;
    label duration = viewer_duration_label(view, pane_index, under.end_cycles - under.begin_cycles);
    if (under.kind == PICK_GAP) {
        g_string_printf(view->tip, "Gap of %s\n%s", duration.text, gap_label(run, under.event).text);
        return;
    }
    aicsim_timeline_event event = run_event(run, under.event);
    const aicsim_timeline_call *call = run_call(run, &event);
    g_autofree char *operands = aicsim_timeline_describe(run->timeline, under.event);
    const char *length = event.stuck ? "never released" : duration.text;
    g_string_printf(view->tip, "%s, %s\n%s%s%s", call->name, length, operands, *operands ? "\n" : "",
                    site_label(run, call->site).text);
}

void lay_out_tracks(viewer *view, int pane_index, box area)
{
    scene *out = &view->frame;
    pane *shown = &view->panes[pane_index];
    sheet page = sheet_begin(view, SCROLL_PANE + pane_index, area);
    box lanes = area;
    scene_fill(out, cut_left(&lanes, GUTTER_WIDTH), COLOUR_PANEL);
    scene_fill(out, lanes, COLOUR_BACKGROUND);
    cut_right(&lanes, SCROLLBAR_WIDTH);
    scene_hotspot(out, lanes, ACTION_LANES, pane_index);
    lay_out_grid(view, lanes);
    box rows = cut_top(&page.rest, list_rows(view, shown));
    lay_out_launch(view, shown->run, (box){lanes.x, rows.y, lanes.width, rows.height});
    const pick *picked = &view->selection;
    for (guint i = 0; i < shown->rows->len; i++) {
        const track_row *track = &g_array_index(shown->rows, track_row, i);
        box row = {rows.x, rows.y + track->top, rows.width, track->height};
        if (view->reveal_selection && picked->kind != PICK_NONE && picked->pane == pane_index &&
            picked->core == track->core && !track->is_heading && picked->lane == track->lane) {
            sheet_reveal(&page, row);
        } else if (track->is_heading && track->core == shown->core_to_reveal) {
            page.scroll_points = row.y - area.y;
        }
        if (scene_shows(out, row) && track->is_heading) {
            lay_out_heading(view, pane_index, track->core, row);
        } else if (scene_shows(out, row)) {
            lay_out_named_lane(view, pane_index, track, row);
        }
    }
    shown->core_to_reveal = AICSIM_NO_INDEX;
    if (shown->run->info->event_count == 0) {
        placeholder(view, lanes, "The kernel issued no instructions.");
    }
    box whole = scene_clip(out, lanes);
    lay_out_arrows(view, pane_index, rows.y);
    if (hovers(view, lanes)) {
        offer_tip(view, pane_index);
    }
    out->clip = whole;
    sheet_end(&page);
}
