// The files that decide a run. Each list ends with NULL, and the caller frees it.
#pragma once

#include "sim/report/result.h"

// The tensors' files, and what the host step was built from.
GStrv plan_files_read(const case_plan *plan);
// Those, and what the kernel was built from.
GStrv result_files_read(const aicsim_result *result);
