// What the wrong elements of an output have in common.
#pragma once

#include "sim/report/result.h"

// Marks one element in a set of them, which has a bit for each.
static inline void element_set_add(uint8_t *set, uint64_t index)
{
    set[index / 8] |= 1U << index % 8;
}

// "they lie in the last 4 rows", or empty if there is nothing to say. `check` may be NULL.
label pattern_of_wrong(const output_result *output, const plan_expected *expected, const uint8_t *wrong,
                       const checker *check, int tensor);
