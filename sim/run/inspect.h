// Further launches of a case, which explain the first. Runs are reproducible, so they do what it did.
#pragma once

#include "sim/report/result.h"
#include "sim/run/options.h"

typedef struct {
    const case_plan *plan;
    const aicsim_options *options;
    int64_t start_us;
    // Launches this build of the kernel afresh. NULL after an error, or if it needs the values that it was to skip.
    aicsim_result *(*launch)(void *context, const kernel_source *source, const aicsim_options *options);
    void *context;
} inspection;

// Before the launch: whether --explain and --dump make sense.
bool inspect_check_options(const case_plan *plan, const aicsim_options *options, char **error);
// Adds the chain, the dump and findings about integers to a result that is not yet concluded.
bool inspect_result(const inspection *again, aicsim_result *result, char **error);
