// The toolbar above the view, and the status bar below it.
#include "viz/views/parts.h"

#include <SDL_keycode.h>
#include <math.h>

enum { BUTTON_GAP = 4, SEARCH_WIDTH = 190, LEAST_TITLE_WIDTH = 150, LEGEND_WIDTH = 232 };

label run_label(const stored_run *run)
{
    double task_us = json_number_in(run->report, "task_us");
    label outcome = duration_label(isnan(task_us) ? run->info->end_cycles / run->info->clock_mhz : task_us);
    return format_label("%s on %s, %s%s", run->info->name, run->info->chip,
                        run->report && isnan(task_us) ? "stopped at " : "", outcome.text);
}

static void key_button(viewer *view, box area, const char *caption, bool is_on, int32_t key, const char *tip)
{
    button(view, area, caption, is_on, ACTION_KEY, key);
    tip_on(view, area, tip);
}

// Returns its width.
static float put_match_count(viewer *view, box area)
{
    double count = 0;
    for (int i = 0; i < view->pane_count; i++) {
        count += view->panes[i].lit->count;
    }
    if (count == 0) {
        return scene_text(&view->frame, area, FONT_SMALL, COLOUR_ERROR, ALIGN_RIGHT, "none");
    }
    return scene_text(&view->frame, area, FONT_SMALL, COLOUR_DIM, ALIGN_RIGHT, count_label(count).text);
}

static void lay_out_search(viewer *view, box area)
{
    scene *out = &view->frame;
    scene_rounded(out, area, 4, view->typing ? COLOUR_ACCENT : COLOUR_BORDER);
    scene_rounded(out, box_inset(area, 1, 1), 3, COLOUR_BACKGROUND);
    clickable(view, area, ACTION_KEY, SDLK_SLASH);
    tip_on(view, area, "Find a call, a buffer or a line such as add.c:21  (/)");
    area = box_inset(area, 8, 0);
    if (view->light == LIGHT_SEARCH) {
        cut_right(&area, put_match_count(view, area) + 6);
    }
    if (view->query->len == 0 && !view->typing) {
        scene_text(out, area, FONT_BODY, COLOUR_FAINT, ALIGN_LEFT, "Search");
        return;
    }
    float width = scene_text(out, area, FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, view->query->str);
    if (view->typing) {
        scene_fill(out, (box){area.x + width + 1, area.y + 6, 1, area.height - 12}, COLOUR_TEXT);
    }
}

// A narrow window loses buttons before it loses the title. Their keys still work.
static void lay_out_switches(viewer *view, box *rest)
{
    float width = 0;
    int count = 0;
    for (; count < SWITCH_COUNT; count++) {
        float added = button_width(view, view_switches[count].caption) + BUTTON_GAP;
        if (width + added > rest->width - SEARCH_WIDTH - LEAST_TITLE_WIDTH) {
            break;
        }
        width += added;
    }
    box row = cut_right(rest, width);
    for (const view_switch *each = view_switches; each < view_switches + count; each++) {
        cut_left(&row, BUTTON_GAP);
        key_button(view, cut_left(&row, button_width(view, each->caption)), each->caption,
                   viewer_switch_is_on(view, each->key), each->key,
                   format_label("%s  (%c)", each->about, g_ascii_toupper(each->key)).text);
    }
    cut_right(rest, BUTTON_GAP);
    lay_out_search(view, cut_right(rest, SEARCH_WIDTH));
}

static label heading_of(const viewer *view)
{
    if (view->pane_count > 0) {
        return view->pane_count == 2 ? format_label("Two runs") : run_label(view->panes[0].run);
    }
    const aicsim_sweep_info *info = aicsim_sweep_get_info(view->sweep.stored);
    label points =
        format_label("%s point%s", count_label((double)info->row_count).text, info->row_count == 1 ? "" : "s");
    return format_label("Sweep of %s on %s, %s%s", info->name, info->chip, points.text,
                        info->finished ? "" : " so far");
}

void lay_out_toolbar(viewer *view, box area)
{
    scene *out = &view->frame;
    scene_fill(out, area, COLOUR_PANEL);
    scene_fill(out, cut_bottom(&area, 1), COLOUR_BORDER);
    box rest = box_inset(area, PAD, 6.5F);
    key_button(view, cut_right(&rest, 26), "?", view->shows_help, SDLK_QUESTION, "Keys and mouse");
    cut_right(&rest, BUTTON_GAP);
    if (view->pane_count > 0 && view->sweep.stored) {
        key_button(view, cut_left(&rest, button_width(view, "← Sweep")), "← Sweep", false, SDLK_b,
                   "Back to the sweep  (B)");
        cut_left(&rest, PAD);
    }
    if (view->pane_count > 0) {
        lay_out_switches(view, &rest);
    }
    cut_right(&rest, PAD);
    scene_text(out, rest, FONT_TITLE, COLOUR_WHITE, ALIGN_LEFT, heading_of(view).text);
}

static const char *hint_of(const viewer *view)
{
    if (view->pane_count == 0) {
        return "Click a point to simulate it and open its timeline  ·  X and Y change the parameters";
    }
    if (view->typing) {
        return "Enter goes to the first match  ·  Esc cancels";
    }
    if (view->light != LIGHT_NOTHING) {
        return "N and Shift+N step through what is lit  ·  Esc puts it out";
    }
    if (view->selection.kind != PICK_NONE) {
        return "[ and ] follow the arrows  ·  , and . step along the pipe  ·  F zooms to it  ·  M marks it";
    }
    return "W and S zoom  ·  A and D pan  ·  click a slice or a gap  ·  drag for totals  ·  ? for all keys";
}

void lay_out_status_bar(viewer *view, box area)
{
    scene *out = &view->frame;
    scene_fill(out, area, COLOUR_BACKGROUND);
    scene_fill(out, cut_top(&area, 1), COLOUR_BORDER);
    area = box_inset(area, PAD, 0);
    const char *notice = view->notice;
    if (view->pane_count > 0 && !notice) {
        box legend = cut_right(&area, LEGEND_WIDTH);
        box working = legend_entry(view, &legend, "working");
        scene_fill(out, cut_left(&working, 8), lane_colour(AICSIM_LANE_MTE2));
        scene_fill(out, working, lane_colour(AICSIM_LANE_M));
        waiting_fill(out, legend_entry(view, &legend, "waiting"));
        scene_outline(out, legend_entry(view, &legend, "idle"), 1, COLOUR_BORDER);
        notice = viewer_run(view)->info->truncated ? "The run was too long to keep whole: this is its start" : NULL;
    }
    if (notice) {
        scene_text(out, area, FONT_SMALL, COLOUR_WARNING, ALIGN_LEFT, notice);
    } else {
        scene_text(out, area, FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, hint_of(view));
    }
}
