// How reports spell cores, pipes, places and quantities.
#pragma once

#include "sim/report/result.h"

// A short string that is returned by value, so that it can stand in an argument list: `bytes_label(n).text`.
typedef struct {
    char text[160];
} label;

label format_label(const char *format, ...) G_GNUC_PRINTF(1, 2);

const char *status_name(aicsim_status status);
const char *side_name(isa_core_kind kind);     // "aic"
const char *short_pipe_name(isa_pipe pipe);    // "MTE2"
const char *profiler_pipe_name(isa_pipe pipe); // as in "aic_fixpipe_time"
label core_label(const isa_core_id *core);     // "aiv(3)"
label place_label(const source_frame *frame);  // "add.c:21"; `frame` may be NULL
label bytes_label(double bytes);               // "1.5 MiB"
label time_label(double us);                   // "12.30 us"
label tolerance_label(const plan_tolerance *tolerance);
// An element's value, with the digits that tell it from its neighbours in that type.
label value_label(aicsim_dtype dtype, long double value);
// The name of the call, or of what the scalar code did where there is no call.
const char *call_name(const isa_form *form, isa_kind kind);

// The line that the user can change: the innermost outside kernels/lib, or else the innermost. NULL if unknown.
const source_frame *result_frame(const aicsim_result *result, uint32_t site);
// NULL for a location that is on no core.
const isa_core_id *result_core(const aicsim_result *result, int core);
double result_us(const aicsim_result *result, double cycles);
uint64_t chip_capacity_bytes(const chip_hardware *chip, isa_memory memory);
void element_position(const plan_tensor *tensor, uint64_t index, uint64_t position[PLAN_MAX_RANK]);

static inline double share_of(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}
