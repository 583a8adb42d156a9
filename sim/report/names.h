// How reports spell pipes and quantities, and find their way round a result.
#pragma once

#include "sim/diagnostics/labels.h"
#include "sim/report/result.h"

const char *status_name(aicsim_status status);
const char *profiler_pipe_name(isa_pipe pipe); // as in "aic_fixpipe_time"
label bytes_label(double bytes);               // "1.5 MiB"
label time_label(double us);                   // "12.30 us"
label tolerance_label(const plan_tolerance *tolerance);
// An element's value, with the digits that tell it from its neighbours in that type.
label value_label(aicsim_dtype dtype, long double value);

// The line that the user can change: the innermost outside kernels/lib, or else the innermost. NULL if unknown.
const source_frame *result_frame(const aicsim_result *result, uint32_t site);
// Where that line reaches the instruction through kernels/lib, the library's line that issues it. Else NULL.
const source_frame *result_library_frame(const aicsim_result *result, uint32_t site);
// NULL for a location that is on no core.
const isa_core_id *result_core(const aicsim_result *result, int core);
double result_us(const aicsim_result *result, double cycles);
uint64_t chip_capacity_bytes(const chip_hardware *chip, isa_memory memory);
void element_position(const plan_tensor *tensor, uint64_t index, uint64_t position[PLAN_MAX_RANK]);

static inline double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}
