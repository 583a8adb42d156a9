// The panel under the tracks: the selection's details, and tabs beside them.
#include "viz/views/parts.h"

#include <math.h>

enum { TABS_HEIGHT = 30, SPLITTER_REACH = 3, MOST_DETAILS_WIDTH = 470 };

static label tab_label(const viewer *view, panel_tab tab)
{
    uint32_t count = 0;
    for (int i = 0; i < view->pane_count && tab == TAB_FINDINGS; i++) {
        count += view->panes[i].run->info->finding_count;
    }
    return count > 0 ? format_label("%s (%u)", tab_names[tab], count) : format_label("%s", tab_names[tab]);
}

static void lay_out_tabs(viewer *view, box row)
{
    scene *out = &view->frame;
    scene_fill(out, (box){row.x, box_bottom(row) - 1, row.width, 1}, COLOUR_BORDER);
    for (panel_tab tab = 0; tab < viewer_tab_count(view); tab++) {
        label caption = tab_label(view, tab);
        box place = cut_left(&row, button_width(view, caption.text) + 6);
        clickable(view, place, ACTION_TAB, tab);
        scene_text(out, place, FONT_BODY, tab == view->tab ? COLOUR_WHITE : COLOUR_DIM, ALIGN_CENTRE, caption.text);
        if (tab == view->tab) {
            scene_fill(out, cut_bottom(&place, 2), COLOUR_ACCENT);
        }
    }
    if (view->pane_count == 2 && (view->tab == TAB_SOURCE || view->tab == TAB_MEMORY)) {
        scene_text(out, box_inset(row, PAD, 0), FONT_SMALL, COLOUR_DIM, ALIGN_RIGHT,
                   view->selection.pane == 0 ? "of run A" : "of run B");
    }
}

void lay_out_panel(viewer *view, box area)
{
    static void (*const tabs[TAB_COUNT])(viewer *, box) = {
        [TAB_SOURCE] = lay_out_source,     [TAB_MEMORY] = lay_out_memory,           [TAB_TOTALS] = lay_out_totals,
        [TAB_FINDINGS] = lay_out_findings, [TAB_DIFFERENCES] = lay_out_differences,
    };
    scene *out = &view->frame;
    box outer = scene_clip(out, area);
    scene_fill(out, area, COLOUR_PANEL);
    box splitter = cut_top(&area, 2);
    box reach = box_inset(splitter, 0, -SPLITTER_REACH);
    scene_fill(out, splitter, hovers(view, reach) ? COLOUR_ACCENT : COLOUR_BORDER);
    lay_out_details(view, cut_left(&area, roundf(fminf(area.width * 0.36F, MOST_DETAILS_WIDTH))));
    scene_fill(out, cut_left(&area, 1), COLOUR_BORDER);
    lay_out_tabs(view, cut_top(&area, TABS_HEIGHT));
    tabs[view->tab](view, area);
    out->clip = outer;
    scene_hotspot(out, reach, ACTION_SPLITTER, 0);
}
