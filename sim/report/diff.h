// Two reports side by side, as the object that `aicsim diff --json` prints. The text is drawn from it.
#pragma once

#include "sim/base/json.h"

cJSON *diff_runs(const char *run_a, const char *run_b, char **error);
