// Buttons, scrolled areas, and sheets of text and tables, which every view is made from.
#pragma once

#include "viz/control/viewer.h"

enum { PAD = 10, ROW_HEIGHT = 20, SCROLLBAR_WIDTH = 10 };

bool hovers(const viewer *view, box area);
// Shown by the pointer while it rests on the area.
void tip_on(viewer *view, box area, const char *text);
// Highlights the area under the pointer, and makes it clickable. Call it before drawing the area's contents.
void clickable(viewer *view, box area, action does, int64_t value);

float button_width(viewer *view, const char *caption);
void button(viewer *view, box area, const char *caption, bool is_on, action does, int64_t value);
// The look of a pipe that is held.
void waiting_fill(scene *out, box area);
// Cuts a sample and its name off the left of `rest`, and returns the sample's place.
box legend_entry(viewer *view, box *rest, const char *name);
// Text in the middle of an area that has nothing else to show.
void placeholder(viewer *view, box area, const char *text);

// Contents are laid out by cutting them off the top of `rest`, which has no bottom.
typedef struct {
    viewer *view;
    scene *out;
    box rest;
    scroll_id id;
    box outer_clip;
    float scroll_points; // how much further to scroll once it is laid out
} sheet;

sheet sheet_begin(viewer *view, scroll_id id, box area);
// The same with margins, for text.
sheet sheet_begin_page(viewer *view, scroll_id id, box area);
void sheet_end(sheet *page);
// Scrolls so that a part of the contents is in view.
void sheet_reveal(sheet *page, box part);

void sheet_title(sheet *page, colour swatch, const char *text); // no swatch if it is 0
void sheet_heading(sheet *page, const char *text);
void sheet_text(sheet *page, colour ink, const char *text);
void sheet_pair(sheet *page, const char *caption, const char *value);
void sheet_link(sheet *page, const char *caption, const char *value, action does, int64_t target);

// A width of 0 takes what the other columns leave. A list of them ends with one that has no title.
typedef struct {
    const char *title;
    float width;
    alignment align;
} column;

box table_cell(box row, const column *columns, int index);
void table_titles(scene *out, box row, const column *columns);
// There is a text for each column.
void table_row(scene *out, box row, const column *columns, colour ink, const char *const *texts);
#define TEXTS(...) ((const char *const[]){__VA_ARGS__})
