// Reads a file of shapes.
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/base/table.h"
#include "sim/case/case.h"
#include "sim/tune/shapes/shapes.h"

#include <math.h>

static void shape_destroy(void *item)
{
    shape *doomed = item;
    g_free(doomed->name);
    cJSON_Delete(doomed->settings);
    aicsim_case_destroy(doomed->request.definition);
    aicsim_sweep_destroy(doomed->tuned);
    g_free(doomed->refusal);
    g_free(doomed);
}

static GStrv known_columns(const aicsim_case *definition)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add_many(names, "name", "weight", NULL);
    for (const cJSON *param = json_first(json_member(definition->root, "params")); param; param = param->next) {
        g_strv_builder_add(names, param->string);
    }
    return g_strv_builder_end(names);
}

// A parameter's own spelling comes first, since a case may have both `n` and `N`.
static const char *parameter_of(const table *read, int column, char *const *known)
{
    if (g_strv_contains((const char **)known, read->header.cells[column])) {
        return read->header.cells[column];
    }
    for (; *known; known++) {
        if (table_column(read, *known) == column) {
            return *known;
        }
    }
    return NULL;
}

// Gives the parameter of each column, or NULL for one that sets none.
static bool name_columns(const table *read, const aicsim_case *definition, char *const *known, const char **parameters,
                         char **error)
{
    for (int column = 0; column < read->column_count; column++) {
        const char *heading = read->header.cells[column];
        if (column == table_column(read, "name") || column == table_column(read, "weight") || !*heading) {
            continue;
        }
        parameters[column] = parameter_of(read, column, known);
        if (!parameters[column] && !case_is_project(definition)) {
            return fail_unknown_name(error, "column", heading, (const char *const *)known);
        }
        // A project checks its attributes when it runs.
        parameters[column] = parameters[column] ? parameters[column] : heading;
    }
    return true;
}

// A spreadsheet writes 4096,00 and TRUE.
static cJSON *cell_value(const table *read, const char *text)
{
    double number = 0;
    if (text[strspn(text, "-0123456789")] && table_number(read, text, &number)) {
        bool is_whole = number == trunc(number) && fabs(number) <= (double)JSON_MAX_INTEGER;
        return is_whole ? json_create_integer((int64_t)number) : json_create_float(number);
    }
    if (g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0) {
        return cJSON_CreateBool(g_ascii_tolower(*text) == 't');
    }
    return value_json(text);
}

static bool read_shape(const table *read, const table_row *row, const char **parameters, shape *made, char **error)
{
    const char *weight = table_cell(row, table_column(read, "weight"));
    if (*weight && (!table_number(read, weight, &made->weight) || made->weight < 0)) {
        return fail(error, "weight: expected a number of at least 0, got \"%s\"", weight);
    }
    for (int column = 0; column < read->column_count; column++) {
        const char *text = table_cell(row, column);
        if (*text && !*read->header.cells[column]) {
            return fail(error, "\"%s\" stands in a column with no heading", text);
        }
        if (!*text || !parameters[column]) {
            continue;
        }
        json_set(made->settings, parameters[column], cell_value(read, text));
        g_autofree char *value = value_text(json_member(made->settings, parameters[column]));
        if (!made->refusal) {
            aicsim_case_set(made->request.definition, parameters[column], value, &made->refusal);
        }
    }
    int name_column = table_column(read, "name");
    made->name = name_column >= 0 && *row->cells[name_column] ? g_strdup(row->cells[name_column])
                                                              : tilings_settings_text(made->settings);
    return true;
}

GPtrArray *shapes_read(const char *path, const aicsim_request *request, cJSON *columns, char **error)
{
    g_auto(GStrv) known = known_columns(request->definition);
    g_autoptr(table) read = table_read_any(path, (const char *const *)known, error);
    if (!read) {
        return NULL;
    }
    g_autofree const char **parameters = g_new0(const char *, read->column_count);
    if (!name_columns(read, request->definition, known, parameters, error)) {
        fail_within(error, "%s:%d: ", path, read->header.line);
        return NULL;
    }
    for (int column = 0; column < read->column_count; column++) {
        if (parameters[column]) {
            cJSON_AddItemToArray(columns, cJSON_CreateString(parameters[column]));
        }
    }

    g_autoptr(GPtrArray) shapes = g_ptr_array_new_with_free_func(shape_destroy);
    for (guint i = 0; i < read->rows->len; i++) {
        const table_row *row = &g_array_index(read->rows, table_row, i);
        shape *made = g_new(shape, 1);
        *made = (shape){.settings = cJSON_CreateObject(), .weight = 1};
        request_borrow(&made->request, request);
        g_ptr_array_add(shapes, made);
        if (!read_shape(read, row, parameters, made, error)) {
            fail_within(error, "%s:%d: ", path, row->line);
            return NULL;
        }
    }
    if (shapes->len == 0 || !columns->child) {
        fail(error, "%s: expected a column for each parameter of a shape, and a row for each shape", path);
        return NULL;
    }
    return g_steal_pointer(&shapes);
}
