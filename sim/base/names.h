// Helps with a misspelt name.
#pragma once

#include <stdbool.h>

// The position of `name` among `known`, which ends with NULL, or -1.
int name_position(const char *const *known, const char *name);
// Fails with `unknown KIND "name"`, then the nearest names, or the known ones if none is near.
bool fail_unknown_name(char **error, const char *kind, const char *name, const char *const *known);
