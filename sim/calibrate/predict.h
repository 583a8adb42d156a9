// The simulator's times for a measurement: from a whole run, or estimated for other constants from that run's tape.
#pragma once

#include "sim/calibrate/measurements.h"
#include "sim/calibrate/tape.h"

// Runs the case for its times alone. `recording` may be NULL.
bool predict_run(const measurement *row, double timeout_s, tape *recording, time_set *predicted, char **error);

typedef struct {
    tape *recorded;
    time_set scale; // of the whole run over the part that the tape holds
} estimator;

// `whole` is what the row's own constants give in a whole run.
void estimator_anchor(estimator *estimate, const measurement *row, const time_set *whole);
time_set estimator_times(const estimator *estimate, const aicsim_platform *platform);
