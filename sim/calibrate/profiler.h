// Reads what the vendor's profiler wrote: the op_summary file of `msprof`, or OpBasicInfo and PipeUtilization of
// `msprof op`, for one launch or in a folder for each.
#pragma once

#include "sim/calibrate/measurements.h"

// The medians over the launches.
typedef struct {
    time_set times;   // a pipe's time is the mean over the rows that have it
    double clock_mhz; // or 0
    launch_shape shape;
    uint32_t cube_rows, vector_rows; // of PipeUtilization, which has one for each block; or 0
} profile;

bool profiler_wrote(const char *file);
// `path` is one of those files, or a folder that holds them. `op_name` picks one kernel of several, or is NULL.
bool profiler_read(const char *path, const char *op_name, profile *read, char **error);
// With each pipe's time for a core, which is that of all the blocks that it ran.
time_set profile_core_times(const profile *read, uint32_t cube_cores, uint32_t vector_cores);
