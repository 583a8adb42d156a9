// The operators that ship with the library: kernels/OP/case.json, with its named cases in kernels/OP/cases.json.
#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/case/case.h"

enum { MAX_FOLDER_DEPTH = 4 };

char *bundled_path(const char *operator_name, const char *file)
{
    g_autofree char *relative = g_build_filename("kernels", operator_name, file, NULL);
    return data_path(relative);
}

static bool has_file(const char *operator_name, const char *file)
{
    g_autofree char *path = bundled_path(operator_name, file);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *bundled_operator_of(const char *name)
{
    if (!*name || *name == '/' || *name == '.' || strstr(name, "/.") || g_str_has_suffix(name, "/")) {
        return NULL;
    }
    g_autofree char *prefix = g_strdup(name);
    while (!has_file(prefix, "case.json")) {
        char *slash = strrchr(prefix, '/');
        if (!slash) {
            return NULL;
        }
        *slash = '\0';
    }
    return g_steal_pointer(&prefix);
}

cJSON *bundled_read_cases(const char *operator_name, char **error)
{
    if (!has_file(operator_name, "cases.json")) {
        return cJSON_CreateObject();
    }
    g_autofree char *path = bundled_path(operator_name, "cases.json");
    g_autoptr(cJSON) root = json_read_file(path, CASE_FORMAT, error);
    if (!root) {
        return NULL;
    }
    if (cJSON_IsObject(json_member(root, "cases"))) {
        return cJSON_DetachItemFromObjectCaseSensitive(root, "cases");
    }
    fail(error, "%s: expected an object under \"cases\"", path);
    return NULL;
}

static void collect_operators(const char *folder, int depth, GPtrArray *names)
{
    g_autofree char *path = bundled_path(folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *file; listing && (file = g_dir_read_name(listing));) {
        g_autofree char *name = g_build_filename(folder, file, NULL);
        if (has_file(name, "case.json")) {
            g_ptr_array_add(names, g_strdup(name));
        }
        if (depth < MAX_FOLDER_DEPTH) {
            collect_operators(name, depth + 1, names);
        }
    }
}

char **aicsim_bundled_operators(void)
{
    GPtrArray *names = g_ptr_array_new();
    collect_operators("", 1, names);
    return names_sorted(names);
}

char **aicsim_bundled_cases(const char *operator_name, char **error)
{
    g_autoptr(cJSON) cases = bundled_read_cases(operator_name, error);
    if (!cases) {
        return NULL;
    }
    g_autofree const char **names = json_keys(cases);
    return g_strdupv((char **)names);
}
