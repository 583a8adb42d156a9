// The tilings that a launch gives to Matmul objects in C++: each is judged by the library's rules, and kept for the
// report.
#pragma once

#include "sim/report/result.h"

// As aicsim_judge_tiling. The text lasts as long as the result.
const char *cube_tilings_judge(aicsim_result *result, const void *given, const void *used, const void *config);
// Notes the one that the host step named, if any, unless a Matmul object was given one.
void cube_tilings_add_host_steps(aicsim_result *result, const void *tiling);
