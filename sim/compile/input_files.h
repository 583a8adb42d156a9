// The files that a cached object was made from, as they were then.
#pragma once

#include <glib.h>

#define INPUT_FILES_TYPE "a(ayss)"

// `paths` may be NULL. The result is NULL if a file has changed since `started_us`, on the real clock, since the object
// may then be of either version.
GVariant *input_files_record(const GPtrArray *paths, gint64 started_us);
// Their paths, or NULL if any has changed.
GPtrArray *input_files_check(GVariant *record);
