#include "sim/base/path.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

char *path_absolute(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path)
                                    : g_build_filename(here, g_str_equal(path, ".") ? NULL : path, NULL);
}

char *path_tidy(const char *path)
{
    g_autofree char *tidy = g_canonicalize_filename(path, NULL);
    g_autofree char *real = strstr(path, "..") ? realpath(path, NULL) : NULL;
    g_autofree char *real_tidy = real ? realpath(tidy, NULL) : NULL;
    return g_strcmp0(real, real_tidy) == 0 ? g_steal_pointer(&tidy) : g_steal_pointer(&real);
}
