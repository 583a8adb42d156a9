#include "viz/views/parts.h"

#include <SDL_keycode.h>
#include <math.h>

enum { KEYS_WIDTH = 150, LIST_WIDTH = 450, CARD_HEIGHT = 560 };

// An entry with no keys is a heading, and one with nothing ends the list.
typedef struct {
    const char *keys, *does;
} help_entry;

static const help_entry moving[] = {
    {NULL, "Move"},
    {"W  S  Ctrl+wheel", "Zoom at the pointer"},
    {"A  D  Shift+drag", "Pan; so do ← → and Shift+wheel"},
    {"↑  ↓  wheel", "Scroll the cores"},
    {"F  Alt+drag", "Zoom to the selection or a range"},
    {"0  Home", "Show the whole run"},
    {"Backspace", "Go back to the view before"},
    {NULL, "Select"},
    {"click", "A slice, or a gap to see what it waited for"},
    {"drag", "A range, for its totals"},
    {"[  ]", "Follow the arrow back, or forward"},
    {",  .", "The slice before, or after"},
    {"M  Shift+M", "Mark the selection; keep the mark"},
    {"/  Ctrl+F", "Find a call, a buffer or a line (add.c:21)"},
    {"N  Shift+N", "The next slice that is lit; the one before"},
    {"Esc", "Clear the selection, the light, the marks"},
    {NULL, "In a sweep"},
    {"click  Enter", "Simulate a point and open its timeline"},
    {"↑  ↓", "Choose a point by rank"},
    {"X  Y", "Change the parameter across, or down"},
    {"B", "Go back from the timeline to the sweep"},
    {0},
};

static const help_entry showing[] = {
    {"E", "Unfold or fold every core"}, {"1 to 5", "The panel's tabs"}, {"?  F1", "This page"}, {"Ctrl+Q", "Quit"}, {0},
};

static void put_entries(sheet *page, const help_entry *entries)
{
    for (; entries->does; entries++) {
        if (!entries->keys) {
            sheet_heading(page, entries->does);
            continue;
        }
        box row = cut_top(&page->rest, ROW_HEIGHT + 2);
        scene_text(page->out, cut_left(&row, KEYS_WIDTH), FONT_CODE, COLOUR_ACCENT, ALIGN_LEFT, entries->keys);
        scene_text(page->out, row, FONT_BODY, COLOUR_TEXT, ALIGN_LEFT, entries->does);
    }
}

void lay_out_help(viewer *view)
{
    scene *out = &view->frame;
    scene_fill(out, out->bounds, colour_fade(0xff000000, 0.6));
    scene_hotspot(out, out->bounds, ACTION_KEY, SDLK_ESCAPE);
    bool has_two = out->bounds.width >= 2 * LIST_WIDTH + 8 * PAD;
    box card =
        box_inset(out->bounds, roundf(fmaxf((out->bounds.width - (has_two ? 2 : 1) * LIST_WIDTH) / 2 - 3 * PAD, PAD)),
                  roundf(fmaxf((out->bounds.height - CARD_HEIGHT) / 2, PAD)));
    scene_rounded(out, box_inset(card, -1, -1), 9, COLOUR_BORDER);
    scene_rounded(out, card, 8, COLOUR_PANEL);
    sheet page = sheet_begin_page(view, SCROLL_HELP, box_inset(card, PAD, PAD));
    sheet_title(&page, 0, "Keys and mouse");
    box right = page.rest;
    if (has_two) {
        page.rest = cut_left(&right, LIST_WIDTH + PAD);
    }
    put_entries(&page, moving);
    float bottom = page.rest.y;
    if (has_two) {
        page.rest = right;
    }
    sheet_heading(&page, "Show");
    for (const view_switch *each = view_switches; each < view_switches + SWITCH_COUNT; each++) {
        put_entries(&page, (help_entry[]){{(char[]){g_ascii_toupper(each->key), '\0'}, each->about}, {0}});
    }
    put_entries(&page, showing);
    sheet_heading(&page, "Reading a pipe");
    sheet_text(
        &page, COLOUR_TEXT,
        "A coloured slice is work. Hatching is a pipe that a flag or a barrier holds, and bare ground is a pipe with "
        "nothing queued. Where slices are too small to draw, the brighter the colour, the busier the pipe.");
    page.rest.y = fmaxf(page.rest.y, bottom);
    sheet_end(&page);
}
