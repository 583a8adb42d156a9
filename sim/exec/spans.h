// A set of bytes, as an array of byte_ranges that ascend and do not touch.
#pragma once

#include "sim/diagnostics/regions.h"

#include <glib.h>

GArray *spans_new(void);
// Adds the bytes, or removes them.
void spans_set(GArray *spans, byte_range bytes, bool present);
// The part of the set that lies within `bytes`, as a new set.
GArray *spans_within(const GArray *spans, byte_range bytes);
