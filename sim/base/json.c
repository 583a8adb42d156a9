#include "sim/base/json.h"

#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 64, MAX_SHOWN_CHARACTERS = 60 };

static bool fail_at(const char *text, const char *stop, const char *fault, char **error)
{
    int line = 1;
    const char *line_start = text;
    for (const char *c = text; c < stop; c++) {
        if (*c == '\n') {
            line++;
            line_start = c + 1;
        }
    }
    return fail(error, "line %d, column %ld: %s", line, g_utf8_strlen(line_start, stop - line_start) + 1, fault);
}

static void fail_syntax(const char *text, const char *stop, char **error)
{
    enum { SHOWN_CHARACTERS = 20 };
    g_autofree char *line = g_strndup(stop, strcspn(stop, "\r\n"));
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    g_autofree char *shown = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), SHOWN_CHARACTERS));
    g_autofree char *fault =
        *shown ? g_strdup_printf("not valid JSON at `%s`", shown) : g_strdup("not valid JSON: the text ends too early");
    fail_at(text, stop, fault, error);
}

// Of valid JSON: the start of the next number outside a string.
static const char *next_number(const char *text)
{
    for (bool in_string = false; in_string || !(*text == '-' || g_ascii_isdigit(*text)); text++) {
        if (*text == '"') {
            in_string = !in_string;
        } else if (*text == '\\') {
            text++;
        }
    }
    return text;
}

// A double cannot tell 2.0 from 2, nor hold every 64-bit integer, so such numbers keep their text in `valuestring`.
// Returns the text after the item's last number.
static const char *keep_spellings(cJSON *item, const char *text)
{
    if (cJSON_IsNumber(item)) {
        text = next_number(text);
        size_t length = strspn(text, "+-.0123456789eE");
        bool is_plain_integer = strspn(text, "-0123456789") == length;
        if (is_plain_integer && !json_is_integer(item)) {
            item->valuestring = g_strndup(text, length);
        } else if (json_is_integer(item) && memchr(text, '.', length)) {
            item->valuestring = g_strdup_printf("%.0f.0", item->valuedouble);
        }
        return text + length;
    }
    for (cJSON *child = item->child; child; child = child->next) {
        text = keep_spellings(child, text);
    }
    return text;
}

static bool check_tree(const cJSON *item, int depth, char **error)
{
    if (depth > MAX_DEPTH) {
        return fail(error, "the JSON is nested too deeply");
    }
    g_autoptr(GHashTable) seen = cJSON_IsObject(item) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (const cJSON *child = item->child; child; child = child->next) {
        if (seen && !g_hash_table_add(seen, child->string)) {
            return fail(error, "the key \"%s\" appears twice in one object", child->string);
        }
        if (child->child && !check_tree(child, depth + 1, error)) {
            return false;
        }
    }
    return true;
}

cJSON *json_parse(const char *text, char **error)
{
    const char *stop = text;
    if (!g_utf8_validate(text, -1, &stop)) {
        fail_at(text, stop, "expected UTF-8 text", error);
        return NULL;
    }
    g_autoptr(cJSON) root = cJSON_ParseWithOpts(text, &stop, true);
    if (!root) {
        fail_syntax(text, stop, error);
        return NULL;
    }
    if (!check_tree(root, 1, error)) {
        return NULL;
    }
    keep_spellings(root, text);
    return g_steal_pointer(&root);
}

bool json_check_format(const cJSON *root, int latest_format, char **error)
{
    if (!cJSON_IsObject(root)) {
        return json_fail_expected(root, "a JSON object", error);
    }
    int64_t format = 1;
    if (!json_get_integer(root, "format", 1, JSON_MAX_INTEGER, &format, error)) {
        return false;
    }
    if (format > latest_format) {
        return fail(error, "\"format\" is %" PRId64 ", which needs a newer aicsim: this one reads up to format %d",
                    format, latest_format);
    }
    return true;
}

cJSON *json_read_file(const char *path, int latest_format, char **error)
{
    g_autofree char *text = text_read_file(path, error);
    if (!text) {
        return NULL;
    }
    g_autoptr(cJSON) root = json_parse(text, error);
    if (root && json_check_format(root, latest_format, error)) {
        return g_steal_pointer(&root);
    }
    fail_within(error, "%s: ", path);
    return NULL;
}

bool json_check_keys(const cJSON *object, const char *const *known, char **error)
{
    for (const cJSON *item = object->child; item; item = item->next) {
        if (!g_strv_contains(known, item->string)) {
            return fail_unknown_name(error, "key", item->string, known);
        }
    }
    return true;
}

bool json_fail_expected(const cJSON *item, const char *what, char **error)
{
    g_autofree char *text = json_valid_line(item);
    bool is_long = g_utf8_strlen(text, -1) > MAX_SHOWN_CHARACTERS;
    if (is_long) {
        *g_utf8_offset_to_pointer(text, MAX_SHOWN_CHARACTERS) = '\0';
    }
    fail(error, "expected %s, got %s%s", what, text, is_long ? "..." : "");
    if (item->string) {
        fail_within(error, "\"%s\": ", item->string);
    }
    return false;
}

cJSON *json_first(const cJSON *container)
{
    return container ? container->child : NULL;
}

cJSON *json_member(const cJSON *object, const char *key)
{
    cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(item) ? NULL : item;
}

const char *json_text_in(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(json_member(object, key));
    return text ? text : "";
}

double json_number_in(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(json_member(object, key));
}

bool json_get_string(const cJSON *object, const char *key, const char **value, char **error)
{
    const cJSON *item = json_member(object, key);
    if (item && !cJSON_IsString(item)) {
        return json_fail_expected(item, "a string", error);
    }
    if (item) {
        *value = item->valuestring;
    }
    return true;
}

bool json_get_bool(const cJSON *object, const char *key, bool *value, char **error)
{
    const cJSON *item = json_member(object, key);
    if (item && !cJSON_IsBool(item)) {
        return json_fail_expected(item, "true or false", error);
    }
    if (item) {
        *value = cJSON_IsTrue(item);
    }
    return true;
}

bool json_get_number(const cJSON *object, const char *key, double min, double *value, char **error)
{
    const cJSON *item = json_member(object, key);
    if (item && !(cJSON_IsNumber(item) && isfinite(item->valuedouble) && item->valuedouble >= min)) {
        g_autofree char *what = isfinite(min) ? g_strdup_printf("a number of at least %g", min) : g_strdup("a number");
        return json_fail_expected(item, what, error);
    }
    if (item) {
        *value = item->valuedouble;
    }
    return true;
}

bool json_is_integer(const cJSON *item)
{
    return cJSON_IsNumber(item) && item->valuedouble == floor(item->valuedouble) &&
           fabs(item->valuedouble) <= (double)JSON_MAX_INTEGER;
}

char *json_integer_range_text(int64_t min, int64_t max)
{
    if (min == max) {
        return g_strdup_printf("%" PRId64, min);
    }
    if (max < JSON_MAX_INTEGER) {
        return g_strdup_printf("a whole number from %" PRId64 " to %" PRId64, min, max);
    }
    return min > -JSON_MAX_INTEGER ? g_strdup_printf("a whole number of at least %" PRId64, min)
                                   : g_strdup("a whole number");
}

bool json_get_integer(const cJSON *object, const char *key, int64_t min, int64_t max, int64_t *value, char **error)
{
    const cJSON *item = json_member(object, key);
    if (item && !(json_is_integer(item) && (int64_t)item->valuedouble >= min && (int64_t)item->valuedouble <= max)) {
        g_autofree char *what = json_integer_range_text(min, max);
        return json_fail_expected(item, what, error);
    }
    if (item) {
        *value = (int64_t)item->valuedouble;
    }
    return true;
}

bool json_get_object(const cJSON *object, const char *key, const cJSON **value, char **error)
{
    const cJSON *item = json_member(object, key);
    if (item && !cJSON_IsObject(item)) {
        return json_fail_expected(item, "an object", error);
    }
    if (item) {
        *value = item;
    }
    return true;
}

bool json_get_array(const cJSON *object, const char *key, const cJSON **value, char **error)
{
    const cJSON *item = json_member(object, key);
    if (item && !cJSON_IsArray(item)) {
        return json_fail_expected(item, "a list", error);
    }
    if (item) {
        *value = item;
    }
    return true;
}

void json_set(cJSON *object, const char *key, cJSON *item)
{
    if (cJSON_GetObjectItemCaseSensitive(object, key)) {
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, item);
    } else {
        cJSON_AddItemToObject(object, key, item);
    }
}

const char **json_keys(const cJSON *object)
{
    const char **keys = g_new0(const char *, cJSON_GetArraySize(object) + 1);
    int count = 0;
    for (const cJSON *item = json_first(object); item; item = item->next) {
        keys[count++] = item->string;
    }
    return keys;
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_append_number(cJSON *array, double number)
{
    cJSON_AddItemToArray(array, cJSON_CreateNumber(number));
}

cJSON *json_create_integer(int64_t value)
{
    cJSON *item = cJSON_CreateNumber((double)value);
    item->valuestring = json_is_integer(item) ? NULL : g_strdup_printf("%" PRId64, value);
    return item;
}

cJSON *json_create_float(double value)
{
    cJSON *item = cJSON_CreateNumber(value);
    item->valuestring = json_is_integer(item) ? g_strdup_printf("%.0f.0", value) : NULL;
    return item;
}

bool json_is_float(const cJSON *item)
{
    if (!cJSON_IsNumber(item)) {
        return false;
    }
    return item->valuestring ? strchr(item->valuestring, '.') != NULL : !json_is_integer(item);
}

const char *json_long_integer(const cJSON *item)
{
    return cJSON_IsNumber(item) && !json_is_float(item) ? item->valuestring : NULL;
}

static char *number_text(const cJSON *item)
{
    if (item->valuestring) {
        return g_strdup(item->valuestring);
    }
    if (json_is_integer(item)) {
        return g_strdup_printf("%" PRId64, (int64_t)item->valuedouble);
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", item->valuedouble);
    if (g_ascii_strtod(text, NULL) != item->valuedouble) {
        g_ascii_dtostr(text, sizeof text, item->valuedouble);
    }
    return g_strdup(text);
}

// cJSON prints 15 digits whenever they come close.
static void spell_numbers(cJSON *item)
{
    if (cJSON_IsNumber(item) && isfinite(item->valuedouble)) {
        char *text = number_text(item);
        g_free(item->valuestring);
        item->valuestring = text;
        item->type ^= cJSON_Number | cJSON_Raw;
    }
    for (cJSON *child = item->child; child; child = child->next) {
        spell_numbers(child);
    }
}

static char *print_with(char *(*print)(const cJSON *), const cJSON *root)
{
    g_autoptr(cJSON) copy = cJSON_Duplicate(root, true);
    spell_numbers(copy);
    g_autofree char *printed = print(copy);
    return g_utf8_make_valid(printed, -1);
}

char *json_valid_text(const cJSON *root)
{
    return print_with(cJSON_Print, root);
}

char *json_valid_line(const cJSON *root)
{
    return print_with(cJSON_PrintUnformatted, root);
}
