// A case is built in layers: an operator, a case that extends it, and so on. Each is checked as it is laid on, so that
// an error names the file at fault. "args" can be checked only later, once the parameters are known.
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/case/case.h"
#include "sim/diagnostics/findings.h"

#include <math.h>

static const char *const case_keys[] = {"format",     "extends", "about",         "kernel",    "entry",     "host",
                                        "host_entry", "project", "operator",      "blocks",    "params",    "help",
                                        "defines",    "macros",  "include",       "args",      "tensors",   "space",
                                        "seed",       "silence", "warnings_fail", "auto_sync", "reference", NULL};

bool case_check_param(const cJSON *value, char **error)
{
    if (cJSON_IsObject(value)) {
        return json_fail_expected(value, "a number, a string, true, false, null or a list", error);
    }
    if (cJSON_IsNumber(value) && !isfinite(value->valuedouble)) {
        return fail(error, "the number is too large");
    }
    for (const cJSON *item = value->child; item; item = item->next) {
        if (!case_check_param(item, error)) {
            return false;
        }
    }
    return true;
}

bool case_require_param(const cJSON *params, const char *name, char **error)
{
    if (cJSON_GetObjectItemCaseSensitive(params, name)) {
        return true;
    }
    g_autofree const char **known = json_keys(params);
    return fail_unknown_name(error, "parameter", name, known);
}

static bool check_silence(const cJSON *entry, char **error)
{
    const char *kind = "", *file = NULL, *why = "";
    int64_t line = 0;
    if (!cJSON_IsObject(entry)) {
        return json_fail_expected(entry, "an object with \"kind\" and \"why\"", error);
    }
    if (!json_check_keys(entry, (const char *const[]){"kind", "file", "line", "why", NULL}, error) ||
        !json_get_string(entry, "kind", &kind, error) || !json_get_string(entry, "file", &file, error) ||
        !json_get_integer(entry, "line", 1, INT32_MAX, &line, error) || !json_get_string(entry, "why", &why, error)) {
        return false;
    }

    const char *kinds[FINDING_KIND_COUNT + 1] = {0};
    for (int i = 0; i < FINDING_KIND_COUNT; i++) {
        kinds[i] = finding_kind_name((finding_kind)i);
    }
    if (!g_strv_contains(kinds, kind)) {
        return fail_unknown_name(error, "kind", kind, kinds);
    }
    return *why || fail(error, "\"why\" is missing: say why the finding does not apply");
}

static bool check_types(const cJSON *layer, char **error)
{
    static const char *const strings[] = {"about",      "kernel",  "entry",    "host",
                                          "host_entry", "project", "operator", "reference"};
    static const char *const objects[] = {"params", "help", "macros", "tensors", "space"};
    static const char *const lists[] = {"defines", "include", "args", "silence"};
    const char *text = NULL;
    const cJSON *container = NULL;
    bool valid = json_check_keys(layer, case_keys, error) && json_get_bool(layer, "warnings_fail", &(bool){0}, error) &&
                 json_get_bool(layer, "auto_sync", &(bool){0}, error);
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++) {
        valid = valid && json_get_string(layer, strings[i], &text, error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        valid = valid && json_get_object(layer, objects[i], &container, error);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        valid = valid && json_get_array(layer, lists[i], &container, error);
    }
    return valid;
}

static bool check_members(const cJSON *layer, char **error)
{
    for (const cJSON *item = json_first(json_member(layer, "silence")); item; item = item->next) {
        if (!check_silence(item, error)) {
            return fail_within(error, "\"silence\": ");
        }
    }
    for (const cJSON *item = json_first(json_member(layer, "include")); item; item = item->next) {
        if (!cJSON_IsString(item)) {
            return json_fail_expected(json_member(layer, "include"), "a list of folders", error);
        }
    }
    for (const cJSON *item = json_first(json_member(layer, "macros")); item; item = item->next) {
        if (!cJSON_IsString(item)) {
            json_fail_expected(item, "the macro's text, as a string", error);
            return fail_within(error, "\"macros\": ");
        }
    }
    for (const cJSON *item = json_first(json_member(layer, "tensors")); item; item = item->next) {
        if (!cJSON_IsObject(item)) {
            json_fail_expected(item, "an object", error);
            return fail_within(error, "\"tensors\": ");
        }
        if (!json_check_keys(item, (const char *const[]){TENSOR_OPTION_KEYS, "dtype", "shape", "format", NULL},
                             error)) {
            return fail_within(error, "\"tensors\": \"%s\": ", item->string);
        }
    }
    return true;
}

static bool check_mention(const char *key, const cJSON *item, const cJSON *params, char **error)
{
    if (!cJSON_IsString(item) && !g_str_equal(key, "space")) {
        return json_fail_expected(item, "a string", error);
    }
    return case_require_param(params, item->string ? item->string : item->valuestring, error);
}

// "defines", "help" and "space" speak of parameters by name.
static bool check_mentions(const cJSON *layer, const cJSON *params, char **error)
{
    static const char *const keys[] = {"defines", "help", "space"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        for (const cJSON *item = json_first(json_member(layer, keys[i])); item; item = item->next) {
            if (!check_mention(keys[i], item, params, error)) {
                return fail_within(error, "\"%s\": ", keys[i]);
            }
        }
    }
    return true;
}

static void anchor_path(cJSON *item, const char *folder)
{
    if (*item->valuestring && *item->valuestring != '$' && !g_path_is_absolute(item->valuestring)) {
        g_autofree char *path = g_build_filename(folder, item->valuestring, NULL);
        cJSON_SetValuestring(item, path);
    }
}

static void anchor_paths(cJSON *item, const char *folder)
{
    static const char *const path_keys[] = {"kernel", "host", "project", "reference", "file", "expect", NULL};
    if (cJSON_IsString(item) && item->string && g_strv_contains(path_keys, item->string)) {
        anchor_path(item, folder);
    }
    for (cJSON *child = item->child; child; child = child->next) {
        anchor_paths(child, folder);
    }
}

cJSON *case_object_under(cJSON *parent, const char *key)
{
    if (!json_member(parent, key)) {
        json_set(parent, key, cJSON_CreateObject());
    }
    return json_member(parent, key);
}

static void merge_members(cJSON *into, const cJSON *from)
{
    for (const cJSON *item = from->child; item; item = item->next) {
        json_set(into, item->string, cJSON_Duplicate(item, true));
    }
}

static void delete_members(cJSON *object, const char *const *keys)
{
    for (; *keys; keys++) {
        cJSON_DeleteItemFromObjectCaseSensitive(object, *keys);
    }
}

// A new source of initial contents takes the place of any earlier one.
void case_merge_tensor_options(aicsim_case *definition, const char *tensor, const cJSON *options)
{
    static const char *const start_keys[] = {TENSOR_START_KEYS, NULL};
    cJSON *merged = case_object_under(case_object_under(definition->root, "tensors"), tensor);
    for (const cJSON *item = options->child; item; item = item->next) {
        if (g_strv_contains(start_keys, item->string)) {
            delete_members(merged, start_keys);
        }
    }
    merge_members(merged, options);
}

static bool merge_params(aicsim_case *definition, const cJSON *layer, char **error)
{
    // A new parameter that nothing could read is a misspelt one.
    bool may_add = !json_member(definition->root, "kernel") || json_member(layer, "kernel") ||
                   json_member(layer, "host") || json_member(layer, "args") || json_member(layer, "defines");
    cJSON *params = case_object_under(definition->root, "params"),
          *declared = json_member(definition->root, DECLARED_PARAMS);
    for (const cJSON *item = json_first(json_member(layer, "params")); item; item = item->next) {
        if (!case_check_param(item, error) || (!may_add && !case_require_param(params, item->string, error))) {
            return fail_within(error, "\"params\": ");
        }
        json_set(params, item->string, cJSON_Duplicate(item, true));
        if (!cJSON_GetObjectItemCaseSensitive(declared, item->string)) {
            json_set(declared, item->string, cJSON_Duplicate(item, true));
        }
    }
    // A project's parameters are known only once its host code is built.
    return json_member(layer, "project") || case_is_project(definition) || check_mentions(layer, params, error);
}

// A seed beyond 53 bits is written as a string.
static bool read_seed(const cJSON *item, guint64 *seed)
{
    if (cJSON_IsString(item)) {
        return g_ascii_string_to_unsigned(item->valuestring, 10, 0, UINT64_MAX, seed, NULL);
    }
    if (!json_is_integer(item) || item->valuedouble < 0) {
        return false;
    }
    *seed = (guint64)item->valuedouble;
    return true;
}

static bool merge_seed(aicsim_case *definition, const cJSON *item, char **error)
{
    guint64 seed = 0;
    if (!read_seed(item, &seed)) {
        return json_fail_expected(item, "a whole number of at least 0", error);
    }
    aicsim_case_set_seed(definition, seed);
    return true;
}

bool case_add_layer(aicsim_case *definition, cJSON *layer, const char *folder, char **error)
{
    static const char *const keys_with_paths[] = {"kernel", "host", "project", "reference", "args", "tensors", NULL};
    static const char *const keys_read_apart[] = {"format", "extends", "params", "seed", NULL};
    if (!check_types(layer, error) || !check_members(layer, error) || !merge_params(definition, layer, error)) {
        return false;
    }
    if (json_member(layer, "kernel") || json_member(layer, "project")) {
        g_free(definition->kernel_folder);
        definition->kernel_folder = g_strdup(folder);
    }
    for (cJSON *item = layer->child; item; item = item->next) {
        const char *key = item->string;
        if (g_strv_contains(keys_with_paths, key)) {
            anchor_paths(item, folder);
        }

        if (g_str_equal(key, "tensors")) {
            for (const cJSON *options = item->child; options; options = options->next) {
                case_merge_tensor_options(definition, options->string, options);
            }
        } else if (g_str_equal(key, "include")) {
            for (cJSON *path = item->child; path; path = path->next) {
                anchor_path(path, folder);
                aicsim_case_add_include_folder(definition, path->valuestring);
            }
        } else if (g_str_equal(key, "help") || g_str_equal(key, "macros")) {
            merge_members(case_object_under(definition->root, key), item);
        } else if (!g_strv_contains(keys_read_apart, key)) {
            json_set(definition->root, key, cJSON_Duplicate(item, true));
        }
    }
    return !json_member(layer, "seed") || merge_seed(definition, json_member(layer, "seed"), error);
}
