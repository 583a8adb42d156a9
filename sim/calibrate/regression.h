// Robust linear regression, for one step of the fit. Residuals are logarithms of predicted over measured times, and
// unknowns are logarithms of factors on the constants.
#pragma once

#include <stdbool.h>

typedef struct {
    int row_count, unknown_count;
    const double *slopes; // [unknown][row]
    const double *residuals, *weights;
    const double *position; // of each unknown: a weak prior pulls it back to 0
    const bool *is_free;
} regression;

// Nearly the weighted sum of absolute residuals, with more for the large ones, and the prior.
double regression_loss(const regression *problem);
// The step that minimises the loss of the linear model. `damping` shortens it.
void regression_step(const regression *problem, double damping, double *step);
// Clears `is_free` for each unknown that the rows do not pin to within a factor of 2, the loosest first.
void regression_fix_undetermined(const regression *problem, bool *is_free);
