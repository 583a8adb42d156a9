#include "sim/compile/folders.h"

#include "sim/base/path.h"

#include <string.h>

GStrv folders_of_libraries(const kernel_source *source)
{
    g_autofree char *kernel = path_tidy(source->path);
    g_autoptr(GStrvBuilder) libraries = g_strv_builder_new();
    for (const char *const *folder = source->include_folders; folder && *folder; folder++) {
        g_autofree char *tidy = path_tidy(*folder);
        if (folder - source->include_folders >= source->own_folder_count && !folders_path_within(kernel, tidy)) {
            g_strv_builder_add(libraries, tidy);
        }
    }
    return g_strv_builder_end(libraries);
}

const char *folders_path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *folders_path_within_any(const char *path, char *const *folders)
{
    const char *rest = NULL;
    for (; *folders && !rest; folders++) {
        rest = folders_path_within(path, *folders);
    }
    return rest;
}

bool folders_hold_system_header(const char *path)
{
    return folders_path_within(path, "/usr/include") || strstr(path, "/include/c++/") || strstr(path, "/lib/clang/");
}
