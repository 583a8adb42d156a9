// The file of times that a gate holds cases to.
#pragma once

#include "aicsim/gate.h"
#include "sim/base/json.h"

// For an update, a file that is absent reads as one with no entries.
cJSON *baseline_read(const aicsim_baseline *baseline, char **error);
// What a case is called there, whichever folder the gate runs in. The caller frees it.
char *baseline_name_of(const aicsim_baseline *baseline, const char *case_name);
