// How the window is divided.
#include "viz/views/layout.h"

#include "viz/views/parts.h"

#include <math.h>

enum {
    TOOLBAR_HEIGHT = 40,
    STATUS_HEIGHT = 24,
    OVERVIEW_HEIGHT = 52,
    RULER_HEIGHT = 24,
    RUN_NAME_HEIGHT = 24,
    TRAFFIC_HEIGHT = 60,
    LEAST_TRACKS_HEIGHT = 90,
    LEAST_PANEL_HEIGHT = 90,
    TIP_WIDTH = 440,
};

static void lay_out_pane(viewer *view, int pane_index, box area)
{
    scene *out = &view->frame;
    if (view->pane_count == 2) {
        box row = cut_top(&area, RUN_NAME_HEIGHT);
        scene_fill(out, row, COLOUR_CHOSEN);
        row = box_inset(row, PAD, 0);
        label name = format_label("%c: %s", 'A' + pane_index, view->paths[pane_index]);
        cut_left(&row, scene_text(out, row, FONT_BOLD, COLOUR_WHITE, ALIGN_LEFT, name.text) + PAD);
        scene_text(out, row, FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, run_label(view->panes[pane_index].run).text);
    }
    if (view->shows_traffic && area.height >= TRAFFIC_HEIGHT + LEAST_TRACKS_HEIGHT) {
        lay_out_traffic(view, pane_index, cut_bottom(&area, TRAFFIC_HEIGHT));
    }
    lay_out_tracks(view, pane_index, area);
}

static void lay_out_runs(viewer *view, box area)
{
    view->time_area = (box){GUTTER_WIDTH, area.y, fmaxf(area.width - GUTTER_WIDTH - SCROLLBAR_WIDTH, 1), area.height};
    float usual_share = view->pane_count == 2 ? 0.3F : 0.38F;
    float panel_height = view->panel_height > 0 ? view->panel_height : area.height * usual_share;
    float most_height = area.height - OVERVIEW_HEIGHT - RULER_HEIGHT - LEAST_TRACKS_HEIGHT;
    panel_height = roundf(fminf(fmaxf(panel_height, LEAST_PANEL_HEIGHT), most_height));
    box panel = cut_bottom(&area, view->shows_panel ? panel_height : 0);
    view->panel_area = panel;

    lay_out_overview(view, cut_top(&area, OVERVIEW_HEIGHT));
    lay_out_ruler(view, cut_top(&area, RULER_HEIGHT));
    box timeline = area;
    for (int i = 0; i < view->pane_count; i++) {
        lay_out_pane(view, i, cut_top(&area, roundf(area.height / (float)(view->pane_count - i))));
    }
    lay_out_spans(view, timeline);
    if (panel.height > 0) {
        lay_out_panel(view, panel);
    }
}

static void lay_out_tip(viewer *view)
{
    scene *out = &view->frame;
    g_auto(GStrv) lines = g_strsplit(view->tip->str, "\n", -1);
    float width = 0;
    for (char **line = lines; *line; line++) {
        width = fmaxf(width, ceilf(scene_text_width(out, FONT_BODY, *line)));
    }
    width = fminf(width, fminf(TIP_WIDTH, out->bounds.width - 2 * PAD));
    box card = {view->pointer.x + 14, view->pointer.y + 18, width + 2 * PAD,
                scene_paragraph_height(out, width, FONT_BODY, view->tip->str) + PAD};
    card.x = fmaxf(fminf(card.x, out->bounds.width - card.width - 2), 0);
    if (box_bottom(card) > out->bounds.height) {
        card.y = view->pointer.y - card.height - 8;
    }
    scene_rounded(out, box_inset(card, -1, -1), 5, COLOUR_WAITING);
    scene_rounded(out, card, 4, COLOUR_BACKGROUND);
    scene_paragraph(out, box_inset(card, PAD, PAD / 2.0F), FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, view->tip->str);
}

static void lay_out_once(viewer *view, font_set *fonts, float width, float height)
{
    scene *out = &view->frame;
    scene_begin(out, fonts, width, height);
    g_string_truncate(view->tip, 0);
    view->layout_is_stale = false;
    for (scroll_id id = 0; id < SCROLL_COUNT; id++) {
        view->scrollers[id].area = (box){0};
    }
    box area = out->bounds;
    lay_out_toolbar(view, cut_top(&area, TOOLBAR_HEIGHT));
    lay_out_status_bar(view, cut_bottom(&area, STATUS_HEIGHT));
    if (view->pane_count > 0) {
        lay_out_runs(view, area);
    } else {
        lay_out_sweep(view, area);
    }
    view->reveal_selection = false;
    if (view->shows_help) {
        lay_out_help(view);
    } else if (view->tip->len > 0) {
        lay_out_tip(view);
    }
}

void viewer_layout(viewer *view, font_set *fonts, float width, float height)
{
    lay_out_once(view, fonts, width, height);
    if (view->layout_is_stale) {
        lay_out_once(view, fonts, width, height);
    }
}

label viewer_title(const viewer *view)
{
    if (view->pane_count == 0) {
        return format_label("sweep of %s - aicsim", aicsim_sweep_get_info(view->sweep.stored)->name);
    }
    label picked = pick_label(view, &view->selection);
    return format_label("%s%s%s - aicsim", viewer_run(view)->info->name, *picked.text ? ": " : "", picked.text);
}
