// Shared libraries of tiling functions.
#pragma once

#include "aicsim/context_builder.h"

// dlopen of exactly that file. The error begins with the path.
void *tiling_library_open(const char *path, char **error);
// Calls the library's aicsim_register_tilings. False if it has none.
bool tiling_library_register(void *library, aicsim_registry *registry);
