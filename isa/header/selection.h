// How a call picks one of the overloads of its length, as C text over the constants `aicsim_tN`: the isa_type of
// argument N, or of what it points to.
#pragma once

#include "isa/header/overloads.h"

// A constant expression: the chosen overload's call code, or -1. Sets the bit of each argument that it tests.
char *selection_expression(const overload_set *set, bool is_sync_twin, uint32_t *tested_positions);

// The types that the set takes, for a compile error: "(dst, src) must be (half*, float*) or (float*, float*)".
char *selection_describe(const overload_set *set, uint32_t tested_positions);
