// Which headers are a kernel's own, and which are a library's.
#pragma once

#include "sim/compile/kernel.h"

// The user's include folders, absolute, but for those that hold the kernel itself.
GStrv folders_of_libraries(const kernel_source *source);
// The rest of the path, or NULL if it is not in the folder, or in any of them.
const char *folders_path_within(const char *path, const char *folder);
const char *folders_path_within_any(const char *path, char *const *folders);
bool folders_hold_system_header(const char *path);
