#include "sim/base/data.h"

#include <dlfcn.h>
#include <glib.h>

char *data_path(const char *relative_path)
{
    static const char anchor = 0;
    Dl_info library;
    dladdr(&anchor, &library);
    g_autofree char *folder = g_path_get_dirname(library.dli_fname);
    g_autofree char *path = g_build_filename(folder, "aicsim-data", relative_path, NULL);
    return g_canonicalize_filename(path, NULL);
}
