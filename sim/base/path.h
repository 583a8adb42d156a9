// Absolute paths, which the caller frees. g_canonicalize_filename alone takes "link/.." for the folder that holds the
// link, which the file system does not.
#pragma once

#include <stdbool.h>

// With any ".." left in, so the file need not exist.
char *path_absolute(const char *path);
// Without "." or "..". Links stay as they are written, unless a ".." leads out of one.
char *path_tidy(const char *path);

// Whether both exist and are one file, by whatever links they are reached.
bool path_is_same_file(const char *first, const char *second);
