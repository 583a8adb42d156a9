// The files that decide a run. Each list ends with NULL, and the caller frees it.
#pragma once

#include "sim/report/result.h"

// What the host step and the kernel were built from, and the tensors' files.
GStrv files_read(const case_plan *plan, const kernel_module *module);
GStrv result_files_read(const aicsim_result *result);
