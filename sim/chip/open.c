// Finds a chip by name or path, and follows what its profile extends.
#include "sim/base/c_locale.h"
#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/chip/platform.h"

#include <stdlib.h>

#define DEFAULT_CHIP "Ascend910B1"

enum { MAX_EXTENDS_DEPTH = 16 };

static const struct {
    const char *alias, *name;
} aliases[] = {
    {"Ascend910", "Ascend910A"}, {"Ascend350", "Ascend350_354f"}, {"MC32DM11AA", "MC32DM11A"},
    {"MC32DM11AB", "MC32DM11A"}, {"MC32DM11AC", "MC32DM11A"},
};

char **aicsim_platform_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    g_autofree char *path = data_path("chips");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *file; folder && (file = g_dir_read_name(folder));) {
        if (g_str_has_suffix(file, ".json")) {
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(".json")));
        }
    }
    return names_sorted(names);
}

// NULL if no built-in chip has that name.
static char *built_in_path(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_ascii_strcasecmp(name, aliases[i].alias) == 0) {
            name = aliases[i].name;
        }
    }
    g_auto(GStrv) names = aicsim_platform_names();
    for (char **known = names; *known; known++) {
        if (g_ascii_strcasecmp(name, *known) == 0) {
            g_autofree char *file = g_strdup_printf("chips/%s.json", *known);
            return data_path(file);
        }
    }
    return NULL;
}

// A path is relative to `folder`, or without one to the working folder.
static char *locate(const char *name, const char *folder, bool *is_built_in, char **error)
{
    char *path = built_in_path(name);
    *is_built_in = path != NULL;
    if (path) {
        return path;
    }
    path = folder && !g_path_is_absolute(name) ? g_build_filename(folder, name, NULL) : g_strdup(name);
    if (strpbrk(name, "/.") || g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return path;
    }
    g_free(path);
    g_auto(GStrv) names = aicsim_platform_names();
    fail_unknown_name(error, "chip", name, (const char *const *)names);
    return NULL;
}

static void name_after_file(aicsim_platform *platform, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name) {
        *dot = '\0';
    }
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    platform->name = platform_intern(platform, valid_name);
}

static bool load_file(aicsim_platform *platform, const char *path, int depth, char **error);

static bool load_profile(aicsim_platform *platform, const char *path, const char *text, int depth, char **error)
{
    g_autoptr(cJSON) profile = json_parse(text, error);
    const char *parent = NULL;
    if (!profile || !json_check_format(profile, PROFILE_FORMAT, error) ||
        !json_get_string(profile, "extends", &parent, error)) {
        return false;
    }
    if (parent) {
        if (depth == MAX_EXTENDS_DEPTH) {
            return fail(error, "\"extends\" goes round in a circle");
        }
        bool is_built_in;
        g_autofree char *folder = g_path_get_dirname(path);
        g_autofree char *parent_path = locate(parent, folder, &is_built_in, error);
        if (!parent_path) {
            return fail_within(error, "\"extends\": ");
        }
        if (!load_file(platform, parent_path, depth + 1, error)) {
            return false;
        }
    }
    name_after_file(platform, path);
    if (!profile_apply(platform, profile, error)) {
        return false;
    }
    return depth > 0 || platform->keys->len > 0 ||
           fail(error, "not a chip profile: expected \"extends\" or \"platform\"");
}

static bool load_file(aicsim_platform *platform, const char *path, int depth, char **error)
{
    g_autofree char *text = text_read_file(path, error);
    if (!text) {
        return false;
    }
    name_after_file(platform, path);
    bool is_json = g_str_has_suffix(path, ".json") || text[strspn(text, " \t\r\n")] == '{';
    if (is_json ? load_profile(platform, path, text, depth, error) : cann_ini_apply(platform, text, error)) {
        return true;
    }
    if (error && !g_str_has_prefix(*error, path)) {
        fail_within(error, "%s: ", path);
    }
    return false;
}

// A file that does not say how fast its chip is gets the timing of the built-in chip of its name, or of the family.
static bool complete_timing(aicsim_platform *platform, char **error)
{
    const char *soc_name = aicsim_platform_key(platform, KEY_SOC_NAME);
    g_autofree char *namesake_path = soc_name ? built_in_path(soc_name) : NULL;
    g_autofree char *family = g_strdup_printf("chips/families/arch-%d.json", chip_architecture(platform)->number);
    g_autofree char *family_path = data_path(family);
    g_autoptr(aicsim_platform) model = aicsim_platform_create(NULL);
    if (!load_file(model, family_path, 0, error) || (namesake_path && !load_file(model, namesake_path, 0, error))) {
        return false;
    }

    for (guint i = 0; i < platform->constants->len; i++) {
        if (!platform_check_constant(model, g_array_index(platform->constants, chip_constant, i).name, error)) {
            return fail_within(error, "%s: \"timing\": ", platform->path);
        }
    }
    if (platform->constants->len == 0) {
        platform->accuracy = model->accuracy;
    }
    for (guint i = 0; i < model->constants->len; i++) {
        if (!chip_find_constant(platform, g_array_index(model->constants, chip_constant, i).name)) {
            platform_put_constant(platform, g_array_index(model->constants, chip_constant, i));
        }
    }
    for (guint i = 0; i < model->keys->len; i++) {
        platform_key key = g_array_index(model->keys, platform_key, i);
        if (g_str_has_prefix(key.name, OWN_SECTION) && !aicsim_platform_key(platform, key.name)) {
            platform_put_key(platform, key);
        }
    }
    return true;
}

aicsim_platform *aicsim_platform_open(const char *name_or_path, char **error)
{
    USE_C_LOCALE;
    bool is_built_in;
    g_autofree char *path = locate(name_or_path ? name_or_path : DEFAULT_CHIP, NULL, &is_built_in, error);
    g_autoptr(aicsim_platform) platform = aicsim_platform_create(NULL);
    if (!path || !load_file(platform, path, 0, error)) {
        return NULL;
    }
    if (!is_built_in) {
        platform->path = platform_intern(platform, path);
        if (chip_architecture(platform) && !complete_timing(platform, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&platform);
}
