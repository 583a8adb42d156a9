// The kinds of core that entries run on, from what aicsim-lower says of each build. As with the vendor's compiler, an
// entry that states no kind gets those that the code it reaches needs.
#pragma once

#include "isa/architecture.h"

#include <cJSON.h>

// Adds the entries of one build to those of the file, which are known by their symbols.
void kinds_merge(const isa_architecture *architecture, cJSON *entries, const cJSON *built);
bool kinds_are_all_stated(const cJSON *entries);
// Whether any entry runs on that kind, as far as is known.
bool kinds_include(const cJSON *entries, isa_core_kind kind);
// Every entry does work on that kind of core, needs no other, and uses no cross-core flag.
bool kinds_work_alone(const cJSON *entries, isa_core_kind kind);
// Gives every entry its "cube_ratio", "vector_ratio" and "mixed".
void kinds_settle(const isa_architecture *architecture, cJSON *entries);
