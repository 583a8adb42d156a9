// What `matmul` should give, in float64 on row-major matrices. It reads the problem's fields, and calls nothing of the
// kernel's or the library's.
#ifndef MATMUL_REFERENCE_H
#define MATMUL_REFERENCE_H

#include "problem.h"

#include <cblas.h>

typedef struct {
    const double *values;
    int64_t rows, columns;
    bool transposed;
} Matrix;

// Where an element of a tensor is stored. NZ tensors are declared as [strips][rows][columns of a strip].
static int64_t stored_at(const aicsim_tensor *tensor, int64_t row, int64_t column)
{
    const int64_t *dims = tensor->storage_shape.dims;
    if (tensor->storage_format == AICSIM_FORMAT_NZ) {
        return (column / dims[2] * dims[1] + row) * dims[2] + column % dims[2];
    }
    return row * dims[1] + column;
}

static Matrix read_matrix(aicsim_context *context, const char *name, bool transposed)
{
    const aicsim_tensor *tensor = aicsim_find_tensor(context, name);
    Matrix matrix = {aicsim_tensor_values(context, tensor), tensor->shape.dims[0], tensor->shape.dims[1], transposed};
    if (tensor->storage_format == AICSIM_FORMAT_NZ) {
        double *plain = aicsim_alloc(context, tensor->element_count, sizeof *plain);
        for (int64_t row = 0; row < matrix.rows; row++) {
            for (int64_t column = 0; column < matrix.columns; column++) {
                plain[row * matrix.columns + column] = matrix.values[stored_at(tensor, row, column)];
            }
        }
        matrix.values = plain;
    }
    return matrix;
}

static double *product(aicsim_context *context, Matrix a, Matrix b, int64_t k)
{
    int64_t m = a.transposed ? a.columns : a.rows, n = b.transposed ? b.rows : b.columns;
    double *c = aicsim_alloc(context, m * n, sizeof *c);
    cblas_dgemm(CblasRowMajor, a.transposed ? CblasTrans : CblasNoTrans, b.transposed ? CblasTrans : CblasNoTrans,
                (int)m, (int)n, (int)k, 1, a.values, (int)a.columns, b.values, (int)b.columns, 0, c, (int)n);
    return c;
}

// The fixpipe keeps the top 19 bits of a float.
static double effective_scale(uint32_t bits)
{
    float scale;
    bits &= 0xFFFFE000;
    memcpy(&scale, &bits, sizeof scale);
    return scale;
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void apply_epilogue(aicsim_context *context, const Problem *problem, double *c)
{
    const MatmulConfig *config = &problem->plan.config;
    int64_t m = problem->plan.tiling.M, n = problem->plan.tiling.N;
    const double *bias =
        problem->plan.tiling.isBias ? aicsim_tensor_values(context, aicsim_find_tensor(context, "bias")) : NULL;
    const uint64_t *words =
        config->scale == MATMUL_PER_CHANNEL ? aicsim_tensor_data(context, aicsim_find_tensor(context, "scale")) : NULL;
    double tensor_scale = config->scale == MATMUL_PER_TENSOR ? effective_scale(bits_of(problem->scale)) : 1;
    // A scaled result saturates.
    double highest = config->c.dtype == MATMUL_INT8 ? 127 : 65504, lowest = highest == 127 ? -128 : -highest;
    for (int64_t row = 0; row < m; row++) {
        for (int64_t column = 0; column < n; column++) {
            double value = c[row * n + column] + (bias ? bias[column] : 0);
            value = config->relu && value < 0 ? 0 : value;
            value *= words ? effective_scale((uint32_t)words[column]) : tensor_scale;
            c[row * n + column] = config->scale != MATMUL_NO_SCALE ? fmin(highest, fmax(lowest, value)) : value;
        }
    }
}

static double *chained_product(aicsim_context *context, const Problem *problem, double *t_values, aicsim_dtype dtype)
{
    Matrix t = {t_values, problem->plan.tiling.M, problem->plan.tiling.N, problem->chain.t_transposed};
    for (int64_t i = 0; i < t.rows * t.columns; i++) {
        t_values[i] = aicsim_round_to(dtype, t_values[i]);
    }
    Matrix x = read_matrix(context, "x", problem->chain.x_transposed);
    return problem->chain.side == X_ON_LEFT ? product(context, x, t, x.transposed ? x.rows : x.columns)
                                            : product(context, t, x, x.transposed ? x.columns : x.rows);
}

static bool is_written(const MatmulPlan *plan, int64_t row, int64_t column)
{
    const TCubeTiling *t = &plan->tiling;
    if (plan->deal.one_tile_per_core &&
        column / t->singleCoreN * ((t->M - 1) / t->singleCoreM + 1) + row / t->singleCoreM >= t->usedCoreNum) {
        return false;
    }
    if (plan->config.triangle == MATMUL_FULL) {
        return true;
    }
    int64_t i = row / t->baseM, j = column / t->baseN;
    return plan->config.triangle == MATMUL_UPPER ? i <= j : i >= j;
}

static void reference(aicsim_context *context, const void *state)
{
    const Problem *problem = state;
    const MatmulPlan *plan = &problem->plan;
    const aicsim_tensor *output = aicsim_find_tensor(context, "c");
    double *c = product(context, read_matrix(context, "a", plan->config.a.transposed),
                        read_matrix(context, "b", plan->config.b.transposed), plan->deal.k);
    apply_epilogue(context, problem, c);
    if (problem->chain.side != NOT_CHAINED) {
        c = chained_product(context, problem, c, output->dtype);
    }
    double *expected = aicsim_expected_values(context, output);
    const int64_t *stored = output->storage_shape.dims;
    int64_t columns = output->shape.dims[1];
    int64_t written_columns = output->storage_format == AICSIM_FORMAT_NZ ? stored[0] * stored[2] : columns;
    for (int64_t row = 0; row < output->shape.dims[0]; row++) {
        for (int64_t column = 0; column < written_columns; column++) {
            if (is_written(plan, row, column < columns ? column : columns - 1)) {
                expected[stored_at(output, row, column)] = column < columns ? c[row * columns + column] : 0;
            }
        }
    }
}

#endif
