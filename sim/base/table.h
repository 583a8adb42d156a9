// A CSV file as spreadsheets and profilers save it, with columns found by name.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    int line;
    char **cells; // trimmed, and at least as many as the table has columns
} table_row;

typedef struct {
    char separator;
    table_row header;
    int column_count;
    GArray *rows; // of table_row; none is blank
} table;

// The header is the first row that has a cell named `key_column`. The error begins with the path and the line.
table *table_read(const char *path, const char *key_column, char **error);
// The same for any of several names, which end with NULL.
table *table_read_any(const char *path, const char *const *key_columns, char **error);
void table_destroy(table *read);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_destroy)

// Letter case, and spaces for underscores, do not matter. -1 if there is none.
int table_column(const table *read, const char *name);
// "" for a column of -1, and for "NA" and "N/A".
const char *table_cell(const table_row *row, int column);
// A finite number. A decimal comma is taken where commas do not separate the cells.
bool table_number(const table *read, const char *text, double *value);
