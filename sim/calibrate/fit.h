// Fits the constants that a profile marks as fitted, by Levenberg-Marquardt on the logarithms of times and constants.
// Every trial replays the rows' tapes, and the result does not depend on the count of threads.
#pragma once

#include "sim/calibrate/predict.h"

typedef struct {
    const char *name; // owned by the platform
    double before, after;
    bool is_determined;
} fitted_constant;

typedef struct {
    GPtrArray *rows; // of measurement, each with a platform that gets the fitted constants
    estimator *estimators;
    int threads;
    void (*progress)(void *context, const char *stage, int done, int total);
    void *context;
} fit_setup;

typedef struct fit fit;

// Starts from the constants of `platform`, which must outlive the fit. The estimators must be anchored.
fit *fit_create(const fit_setup *setup, const aicsim_platform *platform);
void fit_destroy(fit *state);

// False if it found nothing better than the constants that it began with.
bool fit_improve(fit *state);
const fitted_constant *fit_constants(const fit *state, int *count);
void fit_apply(const fit *state, aicsim_platform *platform);
// Fits again without one workload, from the first values and along the slopes that are known. A constant that the other
// workloads cannot determine stays at its first value. Gives the new constants to the platforms of that workload's
// rows.
void fit_leave_out(const fit *state, const char *workload);
