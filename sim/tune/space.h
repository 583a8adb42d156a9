// A grid of parameter values. A point is a number that counts through the grid, the last axis fastest.
#pragma once

#include "sim/tune/values.h"

enum { MAX_AXES = 32, MAX_SHARDS = 10000 };

typedef struct {
    char *name;
    GPtrArray *values; // of text
} space_axis;

typedef struct {
    space_axis axes[MAX_AXES];
    int axis_count;
} sweep_space;

// One of `count` parts. `number` is from 1, and 0 is another name for the last.
typedef struct {
    int number, count;
} sweep_shard;

void space_clear(sweep_space *space);
// Takes `values`. An axis of that name is replaced.
bool space_set_axis(sweep_space *space, const char *name, GPtrArray *values, char **error);
// From an object whose members are lists or ranges, but for those that `skipped` (an object, or NULL) has too.
bool space_add_json(sweep_space *space, const cJSON *object, const cJSON *skipped, char **error);
cJSON *space_json(const sweep_space *space);
bool space_check_size(const sweep_space *space, char **error);
int space_find_axis(const sweep_space *space, const char *name); // or -1

uint32_t space_point_count(const sweep_space *space);
int space_position(const sweep_space *space, uint32_t point, int axis);
const char *space_value(const sweep_space *space, uint32_t point, int axis);
// The point that differs from this one along one axis.
uint32_t space_move(const sweep_space *space, uint32_t point, int axis, int position);

bool axis_is_numeric(const space_axis *axis);
// Puts the values in ascending order, if they are all numbers.
void axis_sort(space_axis *axis);
// The position of a value, for which NULL is null, or -1.
int axis_find(const space_axis *axis, const cJSON *value);
// Adds a value if it is new.
void axis_include(space_axis *axis, const cJSON *value);
// The position of that value, or else of the nearest number, or else 0.
int axis_nearest(const space_axis *axis, const cJSON *value);

bool shard_parse(const char *text, sweep_shard *shard, char **error);
// Deals things out in turn, each round starting one shard further on, so that no shard gets all of one value.
bool shard_owns(sweep_shard shard, uint32_t position);
