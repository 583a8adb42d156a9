// Seeded contents for a tensor, the same on every host.
#pragma once

#include "aicsim/tiling.h"

// Uniform from `low` to `high`, ends included, both of which the type accepts. Each `name` has a stream of its own.
void random_fill(uint64_t seed, const char *name, aicsim_dtype dtype, double low, double high, void *elements,
                 size_t count);
