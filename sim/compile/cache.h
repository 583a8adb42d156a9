// Compiled objects, kept in the user's cache folder. An entry is one file, written whole or not at all, that lists
// every file the object was made from. Where the folder cannot be used, nothing is kept and nothing fails.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { CACHE_LIMIT_BYTES = 256 << 20 };

typedef struct {
    GBytes *object;
    char *description; // or NULL
    GPtrArray *inputs; // paths, or NULL. One that does not exist has to stay absent
} compiled_object;

bool compiled_object_read(compiled_object *compiled, const char *path, char **error);
void compiled_object_clear(compiled_object *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(compiled_object, compiled_object_clear)

// `key` says all that decides the object, apart from the contents of files. False unless the entry is whole and every
// file is as it was.
gboolean cache_find(const char *key, compiled_object *compiled);

// If any input has changed since `started_us`, on the real clock, the object may be of either version and is not kept.
void cache_store(const char *key, const compiled_object *compiled, int64_t started_us);

// Removes the entries that were used longest ago until the rest fit.
void cache_trim(uint64_t limit_bytes);
