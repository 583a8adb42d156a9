#include "sim/gate/search.h"

#include "sim/base/folder.h"
#include "sim/base/json.h"
#include "sim/base/names.h"
#include "sim/base/text.h"

#include <stdlib.h>

// A file that cannot be read is taken, since a case with a typing error must not drop out of the gate.
static bool is_case(const char *path)
{
    if (!g_str_has_suffix(path, ".json") || folder_lists_file(path)) {
        return false;
    }
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *text = text_read_file(path, NULL);
    g_autoptr(cJSON) root = text ? json_parse(text, NULL) : NULL;
    if (!root || g_str_equal(name, "case.json")) {
        return true;
    }
    if (!cJSON_IsObject(root)) {
        return false;
    }
    bool is_profile = json_member(root, "name") || json_member(root, "platform") || json_member(root, "timing");
    return json_member(root, "kernel") || json_member(root, "project") || json_member(root, "args") ||
           (json_member(root, "extends") && !is_profile);
}

// A virtual environment that has aicsim holds the bundled cases.
static bool is_searched(const char *folder)
{
    g_autofree char *mark = g_build_filename(folder, "pyvenv.cfg", NULL);
    return !g_file_test(folder, G_FILE_TEST_IS_SYMLINK) && !g_file_test(mark, G_FILE_TEST_EXISTS);
}

static void search_folder(const char *folder, GPtrArray *found)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) {
        g_ptr_array_add(found, g_strdup(folder)); // so that it fails, and does not drop out of the gate
        return;
    }
    GPtrArray *paths = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (*name != '.') {
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
        }
    }
    g_auto(GStrv) sorted = names_sorted(paths);
    for (char **path = sorted; *path; path++) {
        bool is_folder = g_file_test(*path, G_FILE_TEST_IS_DIR);
        if (is_folder && is_searched(*path)) {
            search_folder(*path, found);
        } else if (!is_folder && is_case(*path)) {
            g_ptr_array_add(found, g_strdup(*path));
        }
    }
}

static void drop_repeats(GPtrArray *names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < names->len;) {
        char *file = realpath(names->pdata[i], NULL);
        if (g_hash_table_add(seen, file ? file : g_strdup(names->pdata[i]))) {
            i++;
        } else {
            g_ptr_array_remove_index(names, i);
        }
    }
}

GPtrArray *search_cases(const char *const *names)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (; *names; names++) {
        guint count_before = found->len;
        if (g_file_test(*names, G_FILE_TEST_IS_DIR)) {
            search_folder(*names, found);
        }
        if (found->len == count_before) {
            g_ptr_array_add(found, g_strdup(*names));
        }
    }
    drop_repeats(found);
    return found;
}
