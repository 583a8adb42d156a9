#include "sim/base/csv.h"

#include <stdbool.h>
#include <string.h>

static bool looks_like_formula(const char *text)
{
    const char *first = text + strspn(text, " \t\r\n");
    if (*first == '\0' || !strchr("=+-@", *first)) {
        return false;
    }
    char *end = NULL;
    g_ascii_strtod(first, &end);
    return *end != '\0' || !(g_ascii_isdigit(first[1]) || first[1] == '.');
}

void csv_append_text(GString *row, const char *text)
{
    g_autoptr(GString) cell = g_string_new(looks_like_formula(text) ? "'" : "");
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append(cell, valid);
    // Spreadsheets in many languages split at semicolons and tabs.
    const char *quote = strpbrk(cell->str, "\",;\t\r\n") ? "\"" : "";
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(row, "%s%s%s", quote, cell->str, quote);
}

void csv_append_number(GString *row, double value, int decimals)
{
    char format[16];
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%df", decimals);
    g_string_append(row, g_ascii_formatd(text, sizeof text, format, value));
}
