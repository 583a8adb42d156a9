// How the report of one point is read.
#pragma once

#include "sim/tune/record.h"
#include "sim/worker/report.h"
#include "sim/worker/request.h"

// What the host step makes of a point.
typedef struct {
    uint32_t point;
    uint32_t open_axes; // a bit for each axis that is left as the case has it

    char *refusal; // NULL if it can run
    preview_figures figures;
    cJSON *chosen; // the value that each parameter has then
} point_preview;

// How a batch of points is run.
typedef struct {
    unsigned flags; // aicsim_flag bits
    int threads;
    double timeout_s;
    uint64_t sample_above_bytes; // of tensors, beyond which a sample of the values may do; 0 for never
    pace_limits limits;
} trial_setup;

// The run of a point that is to be recommended, with values and all checks. `threads` is left as it is.
trial_setup trial_recheck_setup(trial_setup timing, bool wants_full_check);
void trial_prepare(const trial_setup *setup, aicsim_request *request);
// Keeps the report's `all_params` and `cube_tiling`.
void trial_read_choices(sweep_row *row, const cJSON *report);
sweep_row *trial_read_row(const aicsim_report *report, const trial_setup *setup, uint32_t point);
void trial_read_preview(const aicsim_report *report, point_preview *preview);
void preview_clear(point_preview *preview);
