#pragma once

// An absolute path to the same file, without "." or "..", which the caller frees. Links stay as they are written,
// unless a ".." leads out of one.
char *path_tidy(const char *path);
