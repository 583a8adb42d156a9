#include "sim/base/table.h"

#include "sim/base/error.h"
#include "sim/base/text.h"

#include <math.h>

typedef struct {
    const char *next;
    int line;
    char separator;
} scanner;

static bool at_line_end(const char *text)
{
    return *text == '\0' || *text == '\n' || *text == '\r';
}

static void skip_line_end(scanner *scan)
{
    if (g_str_has_prefix(scan->next, "\r\n")) {
        scan->next += 2;
    } else if (*scan->next != '\0') {
        scan->next++;
    }
    scan->line++;
}

static bool skip_character(scanner *scan, char wanted)
{
    if (*scan->next != wanted) {
        return false;
    }
    scan->next++;
    return true;
}

// From after the opening quote to after the closing one. Two quotes stand for one. False if it is not closed.
static bool scan_quoted(scanner *scan, GString *cell)
{
    for (; *scan->next != '\0'; scan->next++) {
        if (skip_character(scan, '"') && *scan->next != '"') {
            return true;
        }
        if (*scan->next == '\n') {
            scan->line++;
        }
        g_string_append_c(cell, *scan->next);
    }
    return false;
}

// NULL if a quote is not closed.
static char *scan_cell(scanner *scan)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    scan->next += strspn(scan->next, " ");
    if (skip_character(scan, '"') && !scan_quoted(scan, cell)) {
        return NULL;
    }
    for (; !at_line_end(scan->next) && *scan->next != scan->separator; scan->next++) {
        g_string_append_c(cell, *scan->next);
    }
    g_string_replace(cell, "\u00A0", " ", 0);
    return g_strdup(g_strstrip(cell->str));
}

// Cells after the last that has text are dropped, then empty ones are added up to `least_cells`.
static bool scan_row(scanner *scan, int least_cells, table_row *row, int *filled_cells)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    row->line = scan->line;
    *filled_cells = 0;
    do {
        char *cell = scan_cell(scan);
        if (!cell) {
            return false;
        }
        g_ptr_array_add(cells, cell);
        if (*cell) {
            *filled_cells = (int)cells->len;
        }
    } while (skip_character(scan, scan->separator));
    skip_line_end(scan);
    g_ptr_array_set_size(cells, *filled_cells);
    while ((int)cells->len < least_cells) {
        g_ptr_array_add(cells, g_strdup(""));
    }
    g_ptr_array_add(cells, NULL);
    row->cells = (char **)g_ptr_array_steal(cells, NULL);
    return true;
}

int table_column(const table *read, const char *name)
{
    g_autofree char *wanted = g_strdelimit(g_strdup(name), " ", '_');
    for (int i = 0; i < read->column_count; i++) {
        g_autofree char *heading = g_strdelimit(g_strdup(read->header.cells[i]), " ", '_');
        if (g_ascii_strcasecmp(heading, wanted) == 0) {
            return i;
        }
    }
    return -1;
}

static bool has_any_column(const table *read, const char *const *names)
{
    for (; *names; names++) {
        if (table_column(read, *names) >= 0) {
            return true;
        }
    }
    return false;
}

// Tries each line with each separator, and leaves `scan` after the header.
static bool find_header(table *read, scanner *scan, const char *const *key_columns)
{
    while (*scan->next) {
        for (const char *separator = ",;\t"; *separator; separator++) {
            scanner trial = {scan->next, scan->line, *separator};
            if (scan_row(&trial, 0, &read->header, &read->column_count) && has_any_column(read, key_columns)) {
                read->separator = *separator;
                *scan = trial;
                return true;
            }
            g_clear_pointer(&read->header.cells, g_strfreev);
        }
        scan->next += strcspn(scan->next, "\r\n");
        skip_line_end(scan);
    }
    return false;
}

static void clear_row(void *row)
{
    g_strfreev(((table_row *)row)->cells);
}

static bool scan_table(table *read, const char *path, const char *text, const char *const *key_columns, char **error)
{
    scanner scan = {text, 1, 0};
    if (!find_header(read, &scan, key_columns)) {
        if (key_columns[1]) {
            return fail(error, "%s:1: no row has a heading that is known, such as \"%s\"", path, key_columns[0]);
        }
        return fail(error, "%s:1: the column \"%s\" is missing", path, key_columns[0]);
    }
    for (int i = 0; i < read->column_count; i++) {
        if (*read->header.cells[i] && table_column(read, read->header.cells[i]) != i) {
            return fail(error, "%s:%d: two columns are named \"%s\"", path, read->header.line, read->header.cells[i]);
        }
    }
    while (*scan.next) {
        table_row row = {0};
        int filled_cells = 0;
        if (!scan_row(&scan, read->column_count, &row, &filled_cells)) {
            return fail(error, "%s:%d: a quote is not closed", path, row.line);
        }
        g_array_append_val(read->rows, row);
        if (filled_cells == 0 || row.cells[0][0] == '#' ||
            g_strv_equal((const char *const *)row.cells, (const char *const *)read->header.cells)) {
            g_array_set_size(read->rows, read->rows->len - 1);
        } else if (filled_cells > read->column_count) {
            return fail(error, "%s:%d: %d cells under %d columns; put a cell that holds a \"%c\" in quotes", path,
                        row.line, filled_cells, read->column_count, read->separator);
        }
    }
    return true;
}

table *table_read(const char *path, const char *key_column, char **error)
{
    return table_read_any(path, (const char *const[]){key_column, NULL}, error);
}

table *table_read_any(const char *path, const char *const *key_columns, char **error)
{
    g_autofree char *text = text_read_file(path, error);
    g_autoptr(table) read = g_new0(table, 1);
    read->rows = g_array_new(false, false, sizeof(table_row));
    g_array_set_clear_func(read->rows, clear_row);
    return text && scan_table(read, path, text, key_columns, error) ? g_steal_pointer(&read) : NULL;
}

void table_destroy(table *read)
{
    g_strfreev(read->header.cells);
    g_array_unref(read->rows);
    g_free(read);
}

const char *table_cell(const table_row *row, int column)
{
    const char *text = column >= 0 ? row->cells[column] : "";
    return g_ascii_strcasecmp(text, "NA") == 0 || g_ascii_strcasecmp(text, "N/A") == 0 ? "" : text;
}

bool table_number(const table *read, const char *text, double *value)
{
    g_autofree char *plain = g_strdelimit(g_strdup(text), read->separator == ',' ? "" : ",", '.');
    char *end = NULL;
    *value = g_ascii_strtod(plain, &end);
    return end != plain && *end == '\0' && isfinite(*value);
}
