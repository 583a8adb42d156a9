// Finds a case by name or path, and keeps what the user sets on it.
#include "sim/case/case.h"

#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/base/path.h"
#include "sim/project/project.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { MAX_EXTENDS_DEPTH = 16, MAX_CASE_BYTES = 16 << 20 };

static bool load(aicsim_case *definition, const char *name, const char *folder, int depth, char **error);

static bool load_layer(aicsim_case *definition, cJSON *layer, const char *path, int depth, char **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute_folder = path_absolute(folder);
    const char *parent = NULL;
    if (!json_get_string(layer, "extends", &parent, error)) {
        return false;
    }
    if (parent && depth == MAX_EXTENDS_DEPTH) {
        return fail(error, "\"extends\" goes round in a circle");
    }
    if (parent && !load(definition, parent, g_str_equal(folder, ".") ? NULL : folder, depth + 1, error)) {
        return false;
    }
    g_free(definition->path);
    definition->path = g_strdup(path);
    return case_add_layer(definition, layer, absolute_folder, error);
}

static bool load_file(aicsim_case *definition, const char *path, int depth, char **error)
{
    // A parsed list of numbers takes 40 times its text, and a run holds several copies.
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > MAX_CASE_BYTES) {
        return fail(error, "%s: a case file may hold at most %d MiB; put large contents in a .npy or raw file", path,
                    MAX_CASE_BYTES >> 20);
    }
    if (g_regex_match_simple("\\.(c|cc|cpp|asc)$", path, G_REGEX_RAW, 0)) {
        return fail(
            error,
            "%s: expected a case, the JSON file that names a kernel and its arguments; `aicsim new NAME` starts "
            "one, and `aicsim exec` runs a program that has its own main",
            path);
    }
    g_autoptr(cJSON) layer = json_read_file(path, CASE_FORMAT, error);
    if (!layer) {
        return false;
    }
    if (load_layer(definition, layer, path, depth, error)) {
        return true;
    }
    if (error && !g_str_has_prefix(*error, path)) {
        fail_within(error, "%s: ", path);
    }
    return false;
}

static bool load_bundled(aicsim_case *definition, const char *name, const char *operator_name, int depth, char **error)
{
    g_autofree char *path = bundled_path(operator_name, "case.json");
    if (!load_file(definition, path, depth, error)) {
        return false;
    }
    g_free(definition->operator_name);
    definition->operator_name = g_strdup(operator_name);
    if (g_str_equal(name, operator_name)) {
        return true;
    }

    const char *case_name = name + strlen(operator_name) + 1;
    g_autoptr(cJSON) cases = bundled_read_cases(operator_name, error);
    if (!cases) {
        return false;
    }
    cJSON *layer = json_member(cases, case_name);
    if (!layer) {
        g_autofree const char **known = json_keys(cases);
        fail_unknown_name(error, "case", case_name, known);
        return fail_within(error, "%s: ", operator_name);
    }
    g_autofree char *cases_path = bundled_path(operator_name, "cases.json");
    return (json_check_format(layer, CASE_FORMAT, error) && load_layer(definition, layer, cases_path, depth, error)) ||
           fail_within(error, "%s: \"%s\": ", cases_path, case_name);
}

// An edited copy of a bundled operator must not get the verdict of the original.
static bool is_other_case(const char *path, const char *operator_name)
{
    g_autofree char *bundled = bundled_path(operator_name, "case.json");
    return g_file_test(path, G_FILE_TEST_EXISTS) && !path_is_same_file(path, bundled);
}

static bool load_project(aicsim_case *definition, const char *folder, int depth, char **error)
{
    g_autofree char *absolute = path_absolute(folder);
    g_autoptr(cJSON) layer = cJSON_CreateObject();
    cJSON_AddStringToObject(layer, "project", absolute);
    return load_layer(definition, layer, folder, depth, error);
}

// A file comes before a bundled name.
static bool load(aicsim_case *definition, const char *name, const char *folder, int depth, char **error)
{
    g_autofree char *path = folder && !g_path_is_absolute(name) ? g_build_filename(folder, name, NULL) : g_strdup(name);
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if ((!is_folder && g_file_test(path, G_FILE_TEST_EXISTS)) || g_str_has_suffix(name, ".json")) {
        return load_file(definition, path, depth, error);
    }

    g_autofree char *operator_name = bundled_operator_of(name);
    g_autofree char *inside = g_build_filename(path, "case.json", NULL);
    bool is_project = is_folder && !g_file_test(inside, G_FILE_TEST_EXISTS) && project_is_in(path);
    if (operator_name && (is_project || is_other_case(inside, operator_name))) {
        return fail(
            error,
            "%s is both a bundled operator and a folder with a case: write ./%s for the folder, or rename it to "
            "use the bundled one",
            name, name);
    }
    if (operator_name) {
        return load_bundled(definition, name, operator_name, depth, error);
    }
    if (is_project) {
        return load_project(definition, path, depth, error);
    }
    if (is_folder) {
        return load_file(definition, inside, depth, error);
    }
    g_auto(GStrv) operators = aicsim_bundled_operators();
    fail_unknown_name(error, "operator", name, (const char *const *)operators);
    return fail_within(error, "no such file, and ");
}

aicsim_case *case_create(const char *name)
{
    aicsim_case *definition = g_new0(aicsim_case, 1);
    definition->name = g_strdup(name);
    definition->root = cJSON_CreateObject();
    cJSON_AddObjectToObject(definition->root, DECLARED_PARAMS);
    cJSON_AddNumberToObject(definition->root, "format", CASE_FORMAT);
    return definition;
}

static bool check_project_keys(const aicsim_case *definition, char **error)
{
    static const char *const own_keys[] = {"kernel", "entry", "host", "blocks", "args"};
    if (!case_is_project(definition)) {
        return !json_member(definition->root, "operator") ||
               fail(error, "\"operator\" names one of a \"project\", and there is none");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(own_keys); i++) {
        if (json_member(definition->root, own_keys[i])) {
            return fail(error, "\"%s\" cannot stand beside \"project\", which settles that itself", own_keys[i]);
        }
    }
    return true;
}

// What can be judged only once every layer is there.
static bool check_whole(const aicsim_case *definition, char **error)
{
    const cJSON *root = definition->root;
    if (!check_project_keys(definition, error)) {
        return false;
    }
    if (!json_member(root, "kernel") && !case_is_project(definition)) {
        return fail(error, "\"kernel\" is missing: expected the path of the kernel's source file");
    }
    if (json_member(root, "host_entry") && !json_member(root, "host")) {
        return fail(error, "\"host_entry\" names a function of the \"host\" file, and there is none");
    }
    const cJSON *reference = json_member(root, "reference");
    if (reference && !g_file_test(reference->valuestring, G_FILE_TEST_IS_REGULAR)) {
        return fail(error, "\"reference\": there is no file %s", reference->valuestring);
    }
    return true;
}

aicsim_case *aicsim_case_open(const char *name, char **error)
{
    USE_C_LOCALE;
    g_autoptr(aicsim_case) definition = case_create(name);
    if (!load(definition, name, NULL, 0, error)) {
        return NULL;
    }
    if (!check_whole(definition, error)) {
        fail_within(error, "%s: ", name);
        return NULL;
    }
    return g_steal_pointer(&definition);
}

void aicsim_case_destroy(aicsim_case *definition)
{
    if (!definition) {
        return;
    }
    g_free(definition->name);
    g_free(definition->path);
    g_free(definition->operator_name);
    g_free(definition->kernel_folder);
    g_free(definition->python);
    cJSON_Delete(definition->root);
    g_free(definition);
}

bool aicsim_case_set(aicsim_case *definition, const char *key, const char *value, char **error)
{
    USE_C_LOCALE;
    if (!g_utf8_validate(value, -1, NULL)) {
        return fail(error, "%s: parameter \"%s\": expected UTF-8 text", definition->name, key);
    }
    cJSON *params = json_member(definition->root, "params");
    // A project's parameters are known only once its host code is built.
    if (!case_is_project(definition) && !case_require_param(params, key, error)) {
        return fail_within(error, "%s: ", definition->name);
    }
    g_autoptr(cJSON) item = json_parse(value, NULL);
    if (item && !case_check_param(item, error)) {
        return fail_within(error, "%s: parameter \"%s\": ", definition->name, key);
    }
    json_set(params, key, item ? g_steal_pointer(&item) : cJSON_CreateString(value));
    return true;
}

static void set_tensor_file(aicsim_case *definition, const char *tensor, const char *key, const char *path)
{
    g_autofree char *absolute = *path ? path_absolute(path) : g_strdup("");
    cJSON *options = cJSON_CreateObject();
    cJSON_AddStringToObject(options, key, absolute);
    case_merge_tensor_options(definition, tensor, options);
    cJSON_Delete(options);
}

void aicsim_case_set_input(aicsim_case *definition, const char *tensor, const char *path)
{
    set_tensor_file(definition, tensor, "file", path);
}

void aicsim_case_set_expected(aicsim_case *definition, const char *tensor, const char *path)
{
    set_tensor_file(definition, tensor, "expect", path);
}

void aicsim_case_set_seed(aicsim_case *definition, uint64_t seed)
{
    g_autofree char *digits = g_strdup_printf("%" PRIu64, seed);
    json_set(definition->root, "seed",
             seed <= UINT32_MAX ? cJSON_CreateNumber((double)seed) : cJSON_CreateString(digits));
    definition->seed = seed;
}

char *aicsim_case_json(const aicsim_case *definition)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) written = cJSON_Duplicate(definition->root, true);
    cJSON_DeleteItemFromObjectCaseSensitive(written, DECLARED_PARAMS);
    return json_valid_text(written);
}
