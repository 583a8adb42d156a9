// Lists of names, and help with a misspelt one.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The position of `name` among `known`, which ends with NULL, or -1.
int name_position(const char *const *known, const char *name);
// The first of the names that are nearest in spelling, or NULL if none is within two slips.
const char *name_nearest(const char *const *known, const char *name);
// Fails with `unknown KIND "name"`, then the nearest names, or the known ones if none is near.
bool fail_unknown_name(char **error, const char *kind, const char *name, const char *const *known);
// Takes over an array of strings and gives them in order, ending with NULL.
char **names_sorted(GPtrArray *names);
