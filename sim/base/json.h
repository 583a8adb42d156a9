// Reads JSON as people save it, with errors that say where the fault is and what was expected, and what else cJSON
// lacks.
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

// The largest whole number that JSON readers carry exactly.
#define JSON_MAX_INTEGER ((INT64_C(1) << 53) - 1)

// Refuses a key that repeats. The error gives the line and column, or the key.
cJSON *json_parse(const char *text, char **error);
// An object whose "format", if it has one, is at most `latest_format`. The error begins with the path.
cJSON *json_read_file(const char *path, int latest_format, char **error);
bool json_check_format(const cJSON *root, int latest_format, char **error);
// `known` ends with NULL.
bool json_check_keys(const cJSON *object, const char *const *known, char **error);

// Fails with `"key": expected WHAT, got VALUE`.
bool json_fail_expected(const cJSON *item, const char *what, char **error);
// Each leaves `*value` alone if the key is absent or null, and fails if it holds anything but what is asked for.
bool json_get_string(const cJSON *object, const char *key, const char **value, char **error);
bool json_get_bool(const cJSON *object, const char *key, bool *value, char **error);
bool json_get_number(const cJSON *object, const char *key, double min, double *value, char **error);
bool json_get_integer(const cJSON *object, const char *key, int64_t min, int64_t max, int64_t *value, char **error);
bool json_get_object(const cJSON *object, const char *key, const cJSON **value, char **error);
bool json_get_array(const cJSON *object, const char *key, const cJSON **value, char **error);

// "a whole number from 1 to 8", for an error. The caller frees it.
char *json_integer_range_text(int64_t min, int64_t max);
bool json_is_integer(const cJSON *item);
// Numbers from json_parse and from these two remember what a double does not: 2.0 is a float, and every digit counts.
cJSON *json_create_integer(int64_t value);
cJSON *json_create_float(double value);
bool json_is_float(const cJSON *item);
// The digits of an integer beyond JSON_MAX_INTEGER, or NULL.
const char *json_long_integer(const cJSON *item);
// The first member of a list or object, which may be NULL.
cJSON *json_first(const cJSON *container);
// NULL if the key is absent or null. Unlike cJSON_GetObjectItem, it minds letter case.
cJSON *json_member(const cJSON *object, const char *key);
// For JSON of our own making: "" or NaN where the key is absent or holds something else.
const char *json_text_in(const cJSON *object, const char *key);
double json_number_in(const cJSON *object, const char *key);
// Adds the item, or puts it in the place of the one that has that key.
void json_set(cJSON *object, const char *key, cJSON *item);
// The keys, ending with NULL. The caller frees the array alone.
const char **json_keys(const cJSON *object);

cJSON *json_append_object(cJSON *array);
void json_append_number(cJSON *array, double number);

// Printed with indents, or on one line, with every digit of a number, and U+FFFD for whatever in a user's text is not
// UTF-8. The caller frees it.
char *json_valid_text(const cJSON *root);
char *json_valid_line(const cJSON *root);
