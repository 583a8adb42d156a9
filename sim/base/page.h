// Text for a terminal. Whatever a user's names and source lines hold, no control character gets through.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { PLAIN, BOLD, DIM, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN } page_style;

// Rows have a heading in this many columns, and their text beside it.
enum { HEADING_COLUMNS = 10 };

typedef struct {
    GString *text;
    int columns;
    bool colour;
    int column; // where the next character goes
} page;

// `columns` is the terminal's width, or 0. The caller frees `text`.
page page_begin(int columns, bool colour);
void page_put(page *out, page_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Cuts the text where the line is full, and ends the line.
void page_put_clipped(page *out, page_style style, const char *text);
// Breaks the text between words, going on below the present column, and ends the line.
void page_put_wrapped(page *out, page_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Adds to a list with commas, for page_put_wrapped, an item that it will not break.
void page_add_item(GString *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
void page_pad(page *out, int column);
void page_heading(page *out, const char *heading);
