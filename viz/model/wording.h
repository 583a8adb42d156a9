// Waits, gaps, operands and the points of a sweep, in words.
#pragma once

#include "aicsim/sweep.h"
#include "viz/model/run.h"

// What a wait is for: "MTE2 flag 1", "cross-core flag 3", "a barrier".
label wait_cause_label(const stored_run *run, const aicsim_timeline_event *wait);
// Why a lane did no work before that event, which is AICSIM_NO_INDEX for the gap at its end.
label gap_label(const stored_run *run, uint32_t event);
// "“x_tiles” in UB, 8 KiB of float from byte 0"
label operand_label(const stored_run *run, const aicsim_timeline_operand *operand);

const char *point_value(const aicsim_sweep *sweep, size_t rank, int axis);
// "base_m=128 base_n=256". The caller frees it.
char *point_settings(const aicsim_sweep *sweep, size_t rank);
// Why a point is unusable.
const char *point_reason(const aicsim_sweep_row *row);
