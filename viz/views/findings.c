// The run's findings, each with links to its instructions.
#include "viz/views/parts.h"

static label location_label(const stored_run *run, const aicsim_timeline_location *location)
{
    label lane = {""};
    if (location->core != AICSIM_NO_INDEX) {
        lane = format_label(" on %s %s", run->info->cores[location->core]->name, aicsim_lane_name(location->lane));
    }
    return format_label("%s%s%s%s", site_label(run, location->site).text, lane.text, *location->what ? ": " : "",
                        location->what);
}

static void put_finding(sheet *page, int pane_index, uint32_t number)
{
    const stored_run *run = page->view->panes[pane_index].run;
    const aicsim_timeline_finding *finding = run->info->findings[number];
    box row = cut_top(&page->rest, 24);
    if (finding->location_count > 0) {
        clickable(page->view, row, ACTION_LOCATION, location_item(pane_index, number, 0));
    }
    colour ink = severity_colour(finding->severity);
    box tag = box_inset(cut_left(&row, scene_text_width(page->out, FONT_SMALL, finding->severity) + 12), 0, 4);
    scene_rounded(page->out, tag, 3, ink);
    scene_text(page->out, tag, FONT_SMALL, ink_on(ink), ALIGN_CENTRE, finding->severity);
    cut_left(&row, 8);
    label kind = format_label("%s%s", viewer_pane_prefix(page->view, pane_index), finding->kind);
    cut_left(&row, scene_text(page->out, row, FONT_BOLD, COLOUR_WHITE, ALIGN_LEFT, kind.text) + 8);
    if (finding->count > 1) {
        scene_text(page->out, row, FONT_BODY, COLOUR_DIM, ALIGN_LEFT,
                   format_label("%s times", count_label((double)finding->count).text).text);
    }
    sheet_text(page, COLOUR_TEXT, finding->message);
    for (uint32_t i = 0; i < MIN(finding->location_count, MOST_LINKED); i++) {
        sheet_link(page, i == 0 ? "Where" : "", location_label(run, &finding->locations[i]).text, ACTION_LOCATION,
                   location_item(pane_index, number, i));
    }
    if (*finding->fix) {
        sheet_pair(page, "Fix", finding->fix);
    }
    cut_top(&page->rest, PAD);
}

void lay_out_findings(viewer *view, box area)
{
    sheet page = sheet_begin_page(view, SCROLL_TAB + TAB_FINDINGS, area);
    bool any = false;
    bool checked = true;
    for (int i = 0; i < view->pane_count; i++) {
        const stored_run *run = view->panes[i].run;
        for (uint32_t number = 0; number < MIN(run->info->finding_count, MOST_LINKED); number++) {
            put_finding(&page, i, number);
            any = true;
        }
        checked &= !cJSON_IsFalse(json_member(run->report, "checks"));
    }
    if (!any) {
        placeholder(view, area, checked ? "No findings." : "No findings, but the checks were off.");
    }
    sheet_end(&page);
}
