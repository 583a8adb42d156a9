#include "viz/views/widgets.h"

#include <math.h>

enum { LABEL_WIDTH = 88, LEAST_THUMB_HEIGHT = 24, CELL_GAP = 5 };
static const float BOTTOMLESS = 1e9F;

bool hovers(const viewer *view, box area)
{
    bool covered = view->shows_help || (view->dragging.held && view->dragging.moved);
    return !covered && box_holds(box_overlap(area, view->frame.clip), view->pointer);
}

void tip_on(viewer *view, box area, const char *text)
{
    if (hovers(view, area)) {
        g_string_assign(view->tip, text);
    }
}

void clickable(viewer *view, box area, action does, int64_t value)
{
    if (hovers(view, area)) {
        scene_rounded(&view->frame, area, 3, colour_fade(COLOUR_WHITE, 0.08));
    }
    scene_hotspot(&view->frame, area, does, value);
}

float button_width(viewer *view, const char *caption)
{
    return ceilf(scene_text_width(&view->frame, FONT_BODY, caption)) + 2 * PAD;
}

void button(viewer *view, box area, const char *caption, bool is_on, action does, int64_t value)
{
    scene_rounded(&view->frame, area, 4, is_on ? COLOUR_CHOSEN : COLOUR_RAISED);
    clickable(view, area, does, value);
    scene_text(&view->frame, box_inset(area, 4, 0), FONT_BODY, is_on ? COLOUR_WHITE : COLOUR_DIM, ALIGN_CENTRE,
               caption);
}

void waiting_fill(scene *out, box area)
{
    scene_fill(out, area, COLOUR_RAISED);
    scene_hatch(out, area, COLOUR_WAITING);
}

box legend_entry(viewer *view, box *rest, const char *name)
{
    box sample = cut_left(rest, 16);
    cut_left(rest, 5);
    cut_left(rest, scene_text(&view->frame, *rest, FONT_SMALL, COLOUR_DIM, ALIGN_LEFT, name) + 14);
    return box_inset(sample, 0, (sample.height - 10) / 2);
}

void placeholder(viewer *view, box area, const char *text)
{
    area = box_inset(area, 2 * PAD, 0);
    cut_top(&area, (area.height - scene_paragraph_height(&view->frame, area.width, FONT_BODY, text)) / 2);
    scene_paragraph(&view->frame, area, FONT_BODY, COLOUR_DIM, ALIGN_CENTRE, text);
}

sheet sheet_begin(viewer *view, scroll_id id, box area)
{
    view->scrollers[id].area = area;
    box rest = {area.x, area.y - roundf(view->scrollers[id].offset), fmaxf(area.width - SCROLLBAR_WIDTH, 0),
                BOTTOMLESS};
    return (sheet){view, &view->frame, rest, id, scene_clip(&view->frame, area), 0};
}

sheet sheet_begin_page(viewer *view, scroll_id id, box area)
{
    sheet page = sheet_begin(view, id, area);
    cut_left(&page.rest, PAD);
    cut_right(&page.rest, 2);
    cut_top(&page.rest, 6);
    return page;
}

void sheet_end(sheet *page)
{
    viewer *view = page->view;
    scroller *scrolled = &view->scrollers[page->id];
    float offset = scrolled->offset;
    box area = scrolled->area;
    scrolled->content_height = page->rest.y + roundf(offset) - area.y;
    viewer_scroll(view, page->id, page->scroll_points);
    view->layout_is_stale |= scrolled->offset != offset;
    if (scrolled->content_height > area.height) {
        box track = cut_right(&area, SCROLLBAR_WIDTH);
        float height = fmaxf(track.height * track.height / scrolled->content_height, LEAST_THUMB_HEIGHT);
        float top = (track.height - height) * offset / (scrolled->content_height - track.height);
        scene_rounded(page->out, (box){track.x + 2, track.y + top, track.width - 4, height}, 3,
                      hovers(view, track) ? COLOUR_DIM : COLOUR_WAITING);
        scene_hotspot(page->out, track, ACTION_SCROLLBAR, page->id);
    }
    page->out->clip = page->outer_clip;
}

void sheet_reveal(sheet *page, box part)
{
    box area = page->view->scrollers[page->id].area;
    if (part.y < area.y || box_bottom(part) > box_bottom(area)) {
        page->scroll_points = box_centre(part).y - box_centre(area).y;
    }
}

void sheet_title(sheet *page, colour swatch, const char *text)
{
    box row = cut_top(&page->rest, 26);
    if (swatch) {
        scene_rounded(page->out, (box){row.x, box_centre(row).y - 6, 12, 12}, 3, swatch);
        cut_left(&row, 19);
    }
    scene_text(page->out, row, FONT_TITLE, COLOUR_WHITE, ALIGN_LEFT, text);
}

void sheet_heading(sheet *page, const char *text)
{
    cut_top(&page->rest, 6);
    scene_text(page->out, cut_top(&page->rest, ROW_HEIGHT), FONT_BOLD, COLOUR_TEXT, ALIGN_LEFT, text);
}

void sheet_text(sheet *page, colour ink, const char *text)
{
    cut_top(&page->rest, scene_paragraph(page->out, page->rest, FONT_BODY, ink, ALIGN_LEFT, text) + 3);
}

void sheet_link(sheet *page, const char *caption, const char *value, action does, int64_t target)
{
    box rest = page->rest;
    box name = cut_left(&rest, LABEL_WIDTH);
    rest.height = fmaxf(scene_paragraph_height(page->out, rest.width, FONT_BODY, value), LINE_HEIGHT);
    if (does != ACTION_NOTHING) {
        clickable(page->view, box_inset(rest, -3, 0), does, target);
    }
    cut_right(&name, 4);
    scene_text(page->out, cut_top(&name, LINE_HEIGHT), FONT_BODY, COLOUR_DIM, ALIGN_LEFT, caption);
    scene_paragraph(page->out, rest, FONT_BODY, does == ACTION_NOTHING ? COLOUR_TEXT : COLOUR_ACCENT, ALIGN_LEFT,
                    value);
    cut_top(&page->rest, rest.height);
}

void sheet_pair(sheet *page, const char *caption, const char *value)
{
    sheet_link(page, caption, value, ACTION_NOTHING, 0);
}

box table_cell(box row, const column *columns, int index)
{
    float spare = row.width;
    for (const column *each = columns; each->title; each++) {
        spare -= each->width;
    }
    box cell = {0};
    for (int i = 0; i <= index; i++) {
        cell = cut_left(&row, columns[i].width > 0 ? columns[i].width : spare);
    }
    return box_inset(cell, CELL_GAP, 0);
}

void table_titles(scene *out, box row, const column *columns)
{
    for (int i = 0; columns[i].title; i++) {
        scene_text(out, table_cell(row, columns, i), FONT_SMALL, COLOUR_DIM, columns[i].align, columns[i].title);
    }
    scene_fill(out, cut_bottom(&row, 1), COLOUR_BORDER);
}

void table_row(scene *out, box row, const column *columns, colour ink, const char *const *texts)
{
    for (int i = 0; columns[i].title && scene_shows(out, row); i++) {
        scene_text(out, table_cell(row, columns, i), FONT_BODY, ink, columns[i].align, texts[i]);
    }
}
