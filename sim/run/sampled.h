// The two launches of a run that compares only a sample of its values: see sim/sample/sample.h.
#pragma once

#include "sim/run/launch.h"

typedef struct {
    const case_plan *plan;
    const aicsim_options *options;
    // Launches afresh, with these flags added. NULL after an error, or if it needs the values that it was to skip.
    aicsim_result *(*launch)(void *context, unsigned flags, const value_watcher *watcher);
    void *context;
} sampling;

// Gives the launch that had the checks and no values. If that found no error, `*verdicts` is an output_result for each
// output, which the caller frees. NULL after an error, or if only a run with all values can settle the verdict.
aicsim_result *sampled_launch(const sampling *run, output_result **verdicts, char **error);
