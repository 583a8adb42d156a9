// A list in UB that the scalar code reads from front to back, such as the indices of a gather. A write to the part that
// is still to come races with those reads, but a flag does not mend that: the reads would then get the new bytes.
#pragma once

#include "sim/check/races.h"

typedef struct {
    uint32_t site;
    int32_t region;
    uint64_t first_sequence; // of the load that began it
    uint64_t last_address;
} list_walk;

enum { LIST_WALKS = 4 };

// All zero at the start of a block.
typedef struct {
    list_walk walks[LIST_WALKS];
    unsigned oldest;
} core_lists;

// Notes a scalar load. If a write that was issued in the middle of its walk races with it, reports that, and takes the
// race out of the set.
void lists_load(core_lists *lists, const checker_setup *setup, const touch *load, race_set *races);
