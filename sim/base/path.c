#include "sim/base/path.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *path_absolute(const char *path)
{
    if (g_path_is_absolute(path)) {
        return g_strdup(path);
    }
    g_autofree char *here = g_get_current_dir();
    return g_str_equal(path, ".") ? g_steal_pointer(&here) : g_build_filename(here, path, NULL);
}

char *path_tidy(const char *path)
{
    g_autofree char *tidy = g_canonicalize_filename(path, NULL);
    g_autofree char *real = strstr(path, "..") ? realpath(path, NULL) : NULL;
    g_autofree char *real_tidy = real ? realpath(tidy, NULL) : NULL;
    return g_strcmp0(real, real_tidy) == 0 ? g_steal_pointer(&tidy) : g_steal_pointer(&real);
}

bool path_is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}
