#include "sim/calibrate/regression.h"

#include <glib.h>
#include <math.h>

enum { REWEIGHTINGS = 30 };

static const double noise = 0.02;        // how well a measurement repeats
static const double large_error = 0.1;   // from here on, the square of an error counts as much as the error
static const double prior_weight = 0.25; // doubling a constant costs as much as 8% on one row

static double slope(const regression *problem, int unknown, int row)
{
    return problem->slopes[(size_t)unknown * problem->row_count + row];
}

double regression_loss(const regression *problem)
{
    double loss = 0;
    for (int row = 0; row < problem->row_count; row++) {
        double residual = problem->residuals[row];
        loss += problem->weights[row] * (hypot(residual, noise) - noise + residual * residual / (2 * large_error));
    }
    for (int i = 0; i < problem->unknown_count; i++) {
        loss += prior_weight * problem->position[i] * problem->position[i];
    }
    return loss;
}

// Gauss-Jordan elimination in place. The matrix is positive definite, so no rows need to change places.
static void invert(double *matrix, int n)
{
    for (int pivot = 0; pivot < n; pivot++) {
        double scale = 1 / matrix[pivot * n + pivot];
        matrix[pivot * n + pivot] = 1;
        for (int j = 0; j < n; j++) {
            matrix[pivot * n + j] *= scale;
        }
        for (int i = 0; i < n; i++) {
            if (i == pivot) {
                continue;
            }
            double factor = matrix[i * n + pivot];
            matrix[i * n + pivot] = 0;
            for (int j = 0; j < n; j++) {
                matrix[i * n + j] -= factor * matrix[pivot * n + j];
            }
        }
    }
}

// Inverts (slopes' x weights x slopes + ridge) over the free unknowns.
static double *inverse_of_normal_matrix(const regression *problem, const double *weights, double ridge)
{
    int n = problem->unknown_count;
    double *matrix = g_new0(double, (size_t)n *n);
    for (int i = 0; i < n; i++) {
        matrix[i * n + i] = ridge;
        for (int j = 0; j < n; j++) {
            if (!problem->is_free[i] || !problem->is_free[j]) {
                continue;
            }
            for (int row = 0; row < problem->row_count; row++) {
                matrix[i * n + j] += weights[row] * slope(problem, i, row) * slope(problem, j, row);
            }
        }
    }
    invert(matrix, n);
    return matrix;
}

void regression_step(const regression *problem, double damping, double *step)
{
    int n = problem->unknown_count;
    g_autofree double *weights = g_new(double, problem->row_count);
    g_autofree double *pull = g_new(double, n);
    memset(step, 0, n * sizeof *step);
    for (int round = 0; round < REWEIGHTINGS; round++) {
        for (int row = 0; row < problem->row_count; row++) {
            double residual = problem->residuals[row];
            for (int i = 0; i < n; i++) {
                residual += slope(problem, i, row) * step[i];
            }
            weights[row] = problem->weights[row] * (1 / hypot(residual, noise) + 1 / large_error);
        }
        for (int i = 0; i < n; i++) {
            pull[i] = -2 * prior_weight * problem->position[i];
            for (int row = 0; row < problem->row_count; row++) {
                pull[i] -= weights[row] * slope(problem, i, row) * problem->residuals[row];
            }
        }
        g_autofree double *inverse = inverse_of_normal_matrix(problem, weights, 2 * prior_weight + damping);
        for (int i = 0; i < n; i++) {
            step[i] = 0;
            for (int j = 0; j < n && problem->is_free[i]; j++) {
                step[i] += inverse[i * n + j] * pull[j];
            }
        }
    }
}

void regression_fix_undetermined(const regression *problem, bool *is_free)
{
    int n = problem->unknown_count;
    regression remaining = *problem;
    remaining.is_free = is_free;
    for (;;) {
        g_autofree double *inverse = inverse_of_normal_matrix(&remaining, problem->weights, 1e-6);
        int loosest = -1;
        for (int i = 0; i < n; i++) {
            if (is_free[i] && (loosest < 0 || inverse[i * n + i] > inverse[loosest * n + loosest])) {
                loosest = i;
            }
        }
        if (loosest < 0 || noise * sqrt(inverse[loosest * n + loosest]) <= M_LN2) {
            return;
        }
        is_free[loosest] = false;
    }
}
