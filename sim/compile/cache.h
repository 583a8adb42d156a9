// Compiled objects, kept in the user's cache folder. An entry is one file, written whole or not at all, that lists
// every file the object was made from. Where the folder cannot be used, nothing is kept and nothing fails.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    GBytes *object;
    char *description; // or NULL
    GPtrArray *inputs; // paths, or NULL. One that does not exist has to stay absent
} compiled_object;

bool compiled_object_read(compiled_object *compiled, const char *path, char **error);
void compiled_object_clear(compiled_object *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(compiled_object, compiled_object_clear)

// Adds a list, which may be NULL, so that no two lists give the same key.
void cache_key_add(GString *key, const char *const *texts);

typedef bool object_maker(void *context, compiled_object *compiled, char **error);

// `key` says all that decides the object, apart from the contents of files. The object is made, and kept, unless its
// entry is whole and every file is as it was. If another process is making it just now, this one waits for that.
bool cache_get(const char *key, object_maker *make, void *context, compiled_object *compiled, char **error);

// Removes the entries that were used longest ago until the rest fit.
void cache_trim(uint64_t limit_bytes);
