// Seeded contents for a tensor, the same on every host. Any run of elements can be made without those before it.
#pragma once

#include "aicsim/tiling.h"

typedef struct random_source random_source;

// Uniform from `low` to `high`, ends included, both of which the type accepts. Each `name` has a stream of its own.
// `element_count` is that of the whole tensor, and changes no value. Free it with g_free.
random_source *random_create(uint64_t seed, const char *name, aicsim_dtype dtype, double low, double high,
                             size_t element_count);
void random_read(const random_source *source, size_t first, size_t count, void *elements);
