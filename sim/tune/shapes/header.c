// tilings.h: the tuned shapes as a table that C and C++ can both compile.
#include "sim/base/c_locale.h"
#include "sim/base/names.h"
#include "sim/tune/shapes/shapes.h"

typedef enum { COLUMN_INTEGER, COLUMN_REAL, COLUMN_TEXT } column_type;

static column_type type_of(const cJSON *value)
{
    if (!value || cJSON_IsBool(value) || (json_is_integer(value) && !json_is_float(value)) ||
        json_long_integer(value)) {
        return COLUMN_INTEGER;
    }
    return cJSON_IsNumber(value) ? COLUMN_REAL : COLUMN_TEXT;
}

// The keys under `group`, each with the type that holds all of its values.
static cJSON *find_columns(const cJSON *root, const char *group)
{
    cJSON *columns = tilings_keys_under(root, group);
    for (cJSON *column = columns->child; column; column = column->next) {
        column_type widest = COLUMN_INTEGER;
        for (const cJSON *row = json_first(json_member(root, "rows")); row; row = row->next) {
            widest = MAX(widest, type_of(json_member(json_member(row, group), column->string)));
        }
        column->valueint = (int)widest;
    }
    return columns;
}

// Two question marks could begin a trigraph.
static void append_string(GString *text, const char *string)
{
    g_autofree char *escaped = g_strescape(string, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0);
    g_string_append_printf(text, "\"%s\"", literal->str);
}

static void append_identifier(GString *text, const char *name)
{
    static const char *const keywords[] = {"auto", "bool", "case",  "class",  "default", "double",   "float",    "int",
                                           "long", "new",  "short", "signed", "static",  "template", "unsigned", NULL};
    g_autofree char *plain = g_strcanon(g_strdup(name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    bool needs_prefix = !*plain || g_ascii_isdigit(*plain) || name_position(keywords, plain) >= 0;
    g_string_append_printf(text, "%s%s", needs_prefix ? "p_" : "", plain);
}

static void append_members(GString *text, const cJSON *columns, const char *group, const char *integer_type)
{
    const char *const types[] = {
        [COLUMN_INTEGER] = integer_type, [COLUMN_REAL] = "double ", [COLUMN_TEXT] = "const char *"};
    if (!columns->child) {
        return;
    }
    g_string_append(text, "    struct {\n");
    for (const cJSON *column = columns->child; column; column = column->next) {
        g_string_append_printf(text, "        %s", types[column->valueint]);
        append_identifier(text, column->string);
        g_string_append(text, ";\n");
    }
    g_string_append_printf(text, "    } %s;\n", group);
}

static void append_value(GString *text, const cJSON *value, column_type type)
{
    if (!value || (cJSON_IsBool(value) && type != COLUMN_TEXT)) {
        g_string_append_c(text, cJSON_IsTrue(value) ? '1' : '0');
        return;
    }
    g_autofree char *written = cJSON_IsString(value) ? g_strdup(value->valuestring) : json_valid_line(value);
    if (type == COLUMN_TEXT) {
        append_string(text, written);
    } else {
        g_string_append(text, written);
    }
}

static void append_values(GString *text, const cJSON *columns, const cJSON *values)
{
    for (const cJSON *column = columns->child; column; column = column->next) {
        g_string_append(text, column == columns->child ? ",\n     {" : ", ");
        append_value(text, json_member(values, column->string), (column_type)column->valueint);
        g_string_append(text, column->next ? "" : "}");
    }
}

// The kernel's TCubeTiling has another name in each API, so the header cannot name it.
static void append_copying_macro(GString *text, const cJSON *fields)
{
    if (!fields->child) {
        return;
    }
    g_string_append(text, "\n// Sets a TCubeTiling from a row: TUNED_SET_CUBE_TILING(tiling, tuned_tilings[0]);\n"
                          "#define TUNED_SET_CUBE_TILING(tiling, row) \\\n    do { \\\n");
    for (const cJSON *field = fields->child; field; field = field->next) {
        append_identifier(g_string_append(text, "        (tiling)."), field->string);
        append_identifier(g_string_append(text, " = (row).cube_tiling."), field->string);
        g_string_append(text, "; \\\n");
    }
    g_string_append(text, "    } while (0)\n");
}

char *aicsim_tilings_header(const aicsim_tilings *tilings)
{
    USE_C_LOCALE;
    const cJSON *root = tilings->root;
    g_autoptr(cJSON) params = find_columns(root, "params"), cube_tiling = find_columns(root, "cube_tiling");
    GString *text = g_string_new("// Written by `aicsim tune --shapes`. A shape with no usable tiling is left out.\n"
                                 "#pragma once\n\n#include <stdint.h>\n\n#define TUNED_CHIP ");
    append_string(text, json_text_in(root, "chip"));
    g_string_append(text, "\n\ntypedef struct {\n    const char *name;\n    double task_us, default_us;\n");
    append_members(text, params, "params", "int64_t ");
    append_members(text, cube_tiling, "cube_tiling", "int32_t ");
    g_string_append(text, "} tuned_tiling;\n\nstatic const tuned_tiling tuned_tilings[] = {\n");

    int count = 0;
    for (const cJSON *row = json_first(json_member(root, "rows")); row; row = row->next) {
        if (!json_member(row, "task_us")) {
            continue;
        }
        count++;
        g_string_append(text, "    {");
        append_string(text, json_text_in(row, "name"));
        append_value(g_string_append(text, ", "), json_member(row, "task_us"), COLUMN_REAL);
        append_value(g_string_append(text, ", "), json_member(row, "default_us"), COLUMN_REAL);
        append_values(text, params, json_member(row, "params"));
        append_values(text, cube_tiling, json_member(row, "cube_tiling"));
        g_string_append(text, "},\n");
    }
    g_string_append_printf(text, "%s};\n\nenum { TUNED_TILING_COUNT = %d };\n", count ? "" : "    {0, 0, 0},\n", count);
    append_copying_macro(text, cube_tiling);
    return g_string_free(text, false);
}
