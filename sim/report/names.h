// How reports spell pipes and quantities.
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

static inline double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}
