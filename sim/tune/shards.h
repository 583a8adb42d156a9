// Joins the parts of a sweep or a tune.
#pragma once

#include "sim/tune/record.h"

// Fails on a folder that cannot be read, that belongs to another sweep, or that repeats a shard. If shards are missing
// or unfinished, the record is not finished and `*gaps`, which the caller frees, names them.
sweep_record *shards_merge(char *const *folders, char **gaps, char **error);
