#include "sim/base/page.h"

#include <string.h>

static const char *const escapes[] = {
    [BOLD] = "\033[1m",    [DIM] = "\033[2m",   [RED] = "\033[1;31m",     [GREEN] = "\033[1;32m",
    [YELLOW] = "\033[33m", [BLUE] = "\033[34m", [MAGENTA] = "\033[1;35m", [CYAN] = "\033[36m",
};

page page_begin(int columns, bool colour)
{
    enum { MIN_COLUMNS = 72, MAX_COLUMNS = 132, DEFAULT_COLUMNS = 100 };
    return (page){g_string_new(NULL), columns > 0 ? CLAMP(columns, MIN_COLUMNS, MAX_COLUMNS) : DEFAULT_COLUMNS, colour,
                  0};
}

static int character_columns(gunichar character)
{
    if (g_unichar_iszerowidth(character)) {
        return 0;
    }
    return g_unichar_iswide(character) ? 2 : 1;
}

static int text_columns(const char *text)
{
    int columns = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        columns += character_columns(g_utf8_get_char(text));
    }
    return columns;
}

// `text` is valid UTF-8.
static void append(page *out, page_style style, const char *text)
{
    bool styled = out->colour && style != PLAIN;
    g_string_append(out->text, styled ? escapes[style] : "");
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (character != '\n' && g_unichar_iscntrl(character)) {
            character = ' ';
        }
        g_string_append_unichar(out->text, character);
        out->column = character == '\n' ? 0 : out->column + character_columns(character);
    }
    g_string_append(out->text, styled ? "\033[0m" : "");
}

G_GNUC_PRINTF(1, 0) static char *format_valid(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return g_utf8_make_valid(text, -1);
}

void page_put(page *out, page_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_valid(format, arguments);
    va_end(arguments);
    append(out, style, text);
}

void page_put_clipped(page *out, page_style style, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    int free_columns = out->columns - out->column;
    if (text_columns(valid) <= free_columns) {
        append(out, style, valid);
        append(out, PLAIN, "\n");
        return;
    }
    char *end = valid;
    for (; *end; end = g_utf8_next_char(end)) {
        free_columns -= character_columns(g_utf8_get_char(end));
        if (free_columns < 1) { // the ellipsis takes one
            break;
        }
    }
    *end = '\0';
    append(out, style, valid);
    append(out, PLAIN, "…\n");
}

void page_put_wrapped(page *out, page_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_valid(format, arguments);
    va_end(arguments);
    int margin = out->column;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (line->len > 0 && margin + text_columns(line->str) + 1 + text_columns(*word) > out->columns) {
            append(out, style, line->str);
            page_put(out, PLAIN, "\n%*s", margin, "");
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%s%s", line->len > 0 ? " " : "", *word);
    }
    append(out, style, line->str);
    append(out, PLAIN, "\n");
}

void page_add_item(GString *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *item = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    // A tab is shown as a space, and is no place to break.
    g_string_append_printf(list, "%s%s", list->len > 0 ? ", " : "", g_strdelimit(item, " ", '\t'));
}

void page_pad(page *out, int column)
{
    int least_spaces = out->column > 0 ? 1 : 0;
    page_put(out, PLAIN, "%*s", MAX(column - out->column, least_spaces), "");
}

void page_heading(page *out, const char *heading)
{
    if (*heading) {
        page_put(out, BOLD, "%s", heading);
    }
    page_pad(out, HEADING_COLUMNS);
}
