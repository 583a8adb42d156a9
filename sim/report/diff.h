// Two runs or two sweeps side by side, as the object that `aicsim diff --json` prints. The text is drawn from it.
#pragma once

#include "sim/base/json.h"

enum { DIFF_FORMAT = 1 };

// "a" and "b"
extern const char *const diff_sides[2];

cJSON *diff_create(const char *const paths[2], const char *op_name, char **error);

// diff_sweeps.c. Only a diff of sweeps has "points".
bool diff_is_sweep(const char *path);
cJSON *diff_sweeps(const char *const paths[2], char **error);

// diff_profile.c. What the vendor's profiler measured, in the keys of a report whose status is "measured". `run` is
// the report that it stands beside, or NULL.
bool diff_is_profile(const char *path);
cJSON *diff_read_profile(const char *path, const char *op_name, const cJSON *run, char **error);

// A section has a row of {"a": value, "b": value} under each name, without the side that lacks it.
void diff_put_value(cJSON *section, const char *name, int side, const cJSON *value);
void diff_drop_unchanged(cJSON *section);
