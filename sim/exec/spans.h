// A set of bytes, as an array of byte_ranges that ascend and do not touch.
#pragma once

#include "sim/diagnostics/regions.h"

#include <glib.h>

GArray *spans_new(void);
void spans_add(GArray *spans, byte_range bytes);
void spans_remove(GArray *spans, byte_range bytes);
// The first run of the bytes that the set lacks. If there is none, its end is not above its beginning.
byte_range spans_first_gap(const GArray *spans, byte_range bytes);
// The part of the set that lies within `bytes`, as a new set.
GArray *spans_within(const GArray *spans, byte_range bytes);
// The bytes whose bits are set.
GArray *spans_of_bits(const uint64_t *bits, uint64_t size_bytes);

// From the first byte to the last, of a set that is not empty.
byte_range spans_reach(const GArray *spans);
bool spans_equal(const GArray *first, const GArray *second);
// If so, `shared` gets the first range that both hold.
bool spans_overlap(const GArray *first, const GArray *second, byte_range *shared);
