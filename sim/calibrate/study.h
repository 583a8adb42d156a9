// All of `aicsim accuracy` and `aicsim calibrate`. It runs in a worker.
#pragma once

#include "sim/calibrate/measurements.h"

typedef struct {
    char **paths; // CSV files and folders of `msprof op`; with none, the measurements that ship
    measurement_defaults defaults;
    char **only; // patterns for the ids or workloads to keep, or "held-out"; NULL keeps all
    bool fits;
    bool writes_family; // a profile of the timing alone, for chips to extend
    int threads;
    double timeout_s; // for each run
    int columns;
    bool colour;
    void (*progress)(void *context, const char *stage, int done, int total);
    void *context;
} study_request;

// The caller frees each text. There is a profile only after a fit.
typedef struct {
    char *json, *summary, *plot_svg, *profile;
} study_outcome;

bool study_run(const study_request *request, study_outcome *outcome, char **error);
