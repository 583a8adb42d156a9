// A set of bytes, as an array of byte_ranges that ascend and do not touch.
#pragma once

#include "sim/diagnostics/regions.h"

#include <glib.h>

GArray *spans_new(void);
// Adds the bytes, or removes them.
void spans_set(GArray *spans, byte_range bytes, bool present);
// The part of the set that lies within `bytes`, as a new set.
GArray *spans_within(const GArray *spans, byte_range bytes);
// The bytes whose bits are set.
GArray *spans_of_bits(const uint64_t *bits, uint64_t size_bytes);

// From the first byte to the last, of a set that is not empty.
byte_range spans_reach(const GArray *spans);
bool spans_equal(const GArray *first, const GArray *second);
// If so, `shared` gets the first range that both hold.
bool spans_overlap(const GArray *first, const GArray *second, byte_range *shared);
