// The files of --out that other tools read.
#pragma once

#include "aicsim/timeline.h"
#include "sim/base/folder.h"
#include "sim/report/names.h"

// A core as the vendor's profiler names it.
typedef struct {
    int block_id;
    int sub_block;
    bool is_cube;
} profiler_core;

profiler_core profiler_core_of(const isa_topology *topology, int core);

// The positions of the cores that a --trace-cores list names (NULL: all), each cube core ahead of its vector cores.
GArray *select_cores(const isa_topology *topology, const char *list, char **error);

// Writes as many of `cores` as fit in `limit_bytes`, and sets `*notice` if that is not all.
void trace_write(FILE *file, const aicsim_result *result, const GArray *cores, uint64_t limit_bytes, char **notice);
// "path:line" for each frame, innermost first. The caller frees it.
char *site_code(const aicsim_timeline_info *info, uint32_t site, const char *separator);
const char *vendor_lane_name(aicsim_lane lane); // "VECTOR"

// The files of `msprof op`, for a finished launch.
bool profiler_csv_write(results_folder *folder, const aicsim_result *result, char **error);
// The per-instruction and per-line files of `msprof op simulator`.
bool hotspot_csv_write(results_folder *folder, const aicsim_timeline *timeline, char **error);
