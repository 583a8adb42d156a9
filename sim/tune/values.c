#include "sim/tune/values.h"

#include "sim/base/error.h"

#include <math.h>
#include <string.h>

// Lets 0.1:0.3:0.1 reach its end.
static const double STEP_SLACK = 1e-9;

typedef struct {
    double first, last, step;
    bool multiplies;
} range;

typedef struct {
    GPtrArray *texts;
    GHashTable *seen;
} value_list;

char *value_text(const cJSON *value)
{
    g_autoptr(cJSON) misread = cJSON_IsString(value) ? json_parse(value->valuestring, NULL) : NULL;
    if (cJSON_IsString(value) && !misread) {
        return g_strdup(value->valuestring);
    }
    return json_valid_line(value);
}

cJSON *value_json(const char *text)
{
    cJSON *value = json_parse(text, NULL);
    return value ? value : cJSON_CreateString(text);
}

static bool has_room(const value_list *list, double added, char **error)
{
    double count = list->texts->len + added;
    return count < POINT_LIMIT ||
           fail(error, "that is %.15g values, and a space must have fewer than %d points", count, POINT_LIMIT);
}

static bool add_value(value_list *list, const cJSON *value, char **error)
{
    if (cJSON_IsObject(value) || (cJSON_IsNumber(value) && !isfinite(value->valuedouble))) {
        return fail(error, "a value is a finite number, a string, true, false, null or a list");
    }
    g_autofree char *text = value_text(value);
    if (!g_hash_table_contains(list->seen, text)) {
        g_hash_table_add(list->seen, text);
        g_ptr_array_add(list->texts, g_steal_pointer(&text));
    }
    return has_room(list, 0, error);
}

static bool read_number(char *text, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(g_strstrip(text), &end);
    return end != text && !*end && fabs(*number) <= (double)JSON_MAX_INTEGER;
}

static bool read_range(const char *text, range *span, char **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 3);
    *span = (range){.step = 1, .multiplies = parts[2] && *g_strchug(parts[2]) == '*'};
    if (!read_number(parts[0], &span->first) || !read_number(parts[1], &span->last) ||
        (parts[2] && !read_number(parts[2] + span->multiplies, &span->step))) {
        return fail(error, "\"%s\" is not a range: expected FIRST:LAST, FIRST:LAST:STEP or FIRST:LAST:*FACTOR", text);
    }
    if (span->last < span->first) {
        return fail(error, "the range %s runs backward, so it has 0 values", text);
    }
    if (span->multiplies && (span->step <= 1 || span->first <= 0)) {
        return fail(error, "the range %s needs a start above 0 and a factor above 1", text);
    }
    return span->step > 0 || fail(error, "the range %s needs a step above 0", text);
}

static bool add_range(value_list *list, const char *text, char **error)
{
    range span;
    if (!read_range(text, &span, error)) {
        return false;
    }
    double steps =
        span.multiplies ? log(span.last / span.first) / log(span.step) : (span.last - span.first) / span.step;
    bool is_exact = !span.multiplies && span.first == floor(span.first) && span.step == floor(span.step);
    double count = floor(steps + (is_exact ? 0 : STEP_SLACK)) + 1;
    bool sound = has_room(list, count, error);
    for (int i = 0; sound && i < count; i++) {
        double number = span.multiplies ? span.first * pow(span.step, i) : span.first + span.step * i;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, number == floor(number) ? "%.0f" : "%.12g", number);
        sound = add_value(list, &(cJSON){.type = cJSON_Number, .valuedouble = g_ascii_strtod(digits, NULL)}, error);
    }
    return sound;
}

static bool add_item(value_list *list, const char *text, char **error)
{
    if (!*text) {
        return fail(error, "a value is missing: expected 64,128 or 16:256:16 or a JSON list");
    }
    if (strchr(text, ':') && strchr("0123456789+-.:", *text)) {
        return add_range(list, text, error);
    }
    g_autoptr(cJSON) value = value_json(text);
    return add_value(list, value, error);
}

static bool add_list(value_list *list, const cJSON *array, char **error)
{
    bool sound = array->child || fail(error, "the list has 0 values");
    for (const cJSON *value = array->child; sound && value; value = value->next) {
        sound = add_value(list, value, error);
    }
    return sound;
}

static bool add_text(value_list *list, const char *text, char **error)
{
    if (!g_utf8_validate(text, -1, NULL)) {
        return fail(error, "expected UTF-8 text");
    }
    const char *start = text + strspn(text, " \t\r\n");
    if (*start == '[') {
        g_autoptr(cJSON) array = json_parse(text, error);
        return array ? add_list(list, array, error) : fail_within(error, "expected one JSON list: ");
    }
    if (!*start) {
        return fail(error, "there are 0 values: expected 64,128 or 16:256:16 or a JSON list");
    }
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    bool sound = true;
    for (char **item = items; sound && *item; item++) {
        sound = add_item(list, g_strstrip(*item), error);
    }
    return sound;
}

GPtrArray *values_from_json(const cJSON *item, char **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    value_list list = {texts, seen};
    if (!cJSON_IsArray(item) && !cJSON_IsString(item)) {
        fail(error, "expected a list of values, or a range such as \"16:256:16\"");
        return NULL;
    }
    bool sound = cJSON_IsArray(item) ? add_list(&list, item, error) : add_text(&list, item->valuestring, error);
    return sound ? g_steal_pointer(&texts) : NULL;
}

GPtrArray *values_parse(const char *text, char **error)
{
    g_autoptr(cJSON) item = cJSON_CreateStringReference(text);
    return values_from_json(item, error);
}
