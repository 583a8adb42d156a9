#pragma once

#include "sim/report/result.h"

// The files that decided a run, ending with NULL. The caller frees them.
GStrv result_files_read(const aicsim_result *result);
