// Runs a case's host step and no more.
#pragma once

#include "aicsim/run.h"

typedef struct {
    double lower_bound_us, estimate_us; // 0 unless the host step gave them
    uint64_t launch_digest;             // as plan_launch_digest
} preview_figures;

// As aicsim_preview.
char *preview_case(const aicsim_case *definition, const aicsim_platform *platform, const aicsim_options *options,
                   preview_figures *figures, char **error);
