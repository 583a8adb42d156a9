// What `matmul` should give, in float64 on row-major matrices, and how far rounding can move each element. It reads the
// problem's fields, and calls nothing of the kernel's or the library's.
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

typedef struct {
    double *values;
    double *errors; // or NULL, if no bounds are wanted
} Result;

static Matrix squared(aicsim_context *context, Matrix matrix)
{
    double *squares = aicsim_alloc(context, matrix.rows * matrix.columns, sizeof *squares);
    for (int64_t i = 0; i < matrix.rows * matrix.columns; i++) {
        squares[i] = matrix.values[i] * matrix.values[i];
    }
    matrix.values = squares;
    return matrix;
}

// The Euclidean length of the first k elements of each stored row, or of each stored column.
static const double *lengths_of(aicsim_context *context, Matrix matrix, bool of_rows, int64_t k)
{
    int64_t count = of_rows ? matrix.rows : matrix.columns;
    double *lengths = aicsim_alloc(context, count, sizeof *lengths);
    for (int64_t row = 0; row < (of_rows ? matrix.rows : k); row++) {
        for (int64_t column = 0; column < (of_rows ? k : matrix.columns); column++) {
            double value = matrix.values[row * matrix.columns + column];
            lengths[of_rows ? row : column] += value * value;
        }
    }
    for (int64_t i = 0; i < count; i++) {
        lengths[i] = sqrt(lengths[i]);
    }
    return lengths;
}

// What k additions in float can lose, as a share of the largest partial sum. Their roundings add up at random.
static double summing_error(int64_t k)
{
    return 0x1p-24 * fmax(12, sqrt((double)k) / 2);
}

// No partial sum exceeds the length of its row of A times that of its column of B. HF32 also rounds each factor to 11
// bits: those errors add up at random, but for the part that equal factors have in common.
static Result multiply(aicsim_context *context, Matrix a, Matrix b, int64_t k, bool hf32, bool wants_errors)
{
    Result c = {product(context, a, b, k), NULL};
    if (!wants_errors) {
        return c;
    }
    int64_t m = a.transposed ? a.columns : a.rows, n = b.transposed ? b.rows : b.columns;
    const double *a_lengths = lengths_of(context, a, !a.transposed, k);
    const double *b_lengths = lengths_of(context, b, b.transposed, k);
    const double *squares = hf32 ? product(context, squared(context, a), squared(context, b), k) : NULL;
    c.errors = aicsim_alloc(context, m * n, sizeof *c.errors);
    for (int64_t i = 0; i < m * n; i++) {
        c.errors[i] = summing_error(k) * a_lengths[i / n] * b_lengths[i % n];
        c.errors[i] += hf32 ? 0x1p-11 * (5 * sqrt(squares[i]) + 2 * fabs(c.values[i])) : 0;
    }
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

static void apply_epilogue(aicsim_context *context, const Problem *problem, Result c)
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
            int64_t i = row * n + column;
            double added = bias ? bias[column] : 0, value = c.values[i] + added;
            double scale = words ? effective_scale((uint32_t)words[column]) : tensor_scale;
            value = (config->relu && value < 0 ? 0 : value) * scale;
            c.values[i] = config->scale != MATMUL_NO_SCALE ? fmin(highest, fmax(lowest, value)) : value;
            if (c.errors) { // the sum starts from the bias
                c.errors[i] = (c.errors[i] + 8 * summing_error(problem->plan.deal.k) * fabs(added)) * fabs(scale);
            }
        }
    }
}

static Result chained_product(aicsim_context *context, const Problem *problem, Result first, aicsim_dtype dtype)
{
    Matrix t = {first.values, problem->plan.tiling.M, problem->plan.tiling.N, problem->chain.t_transposed};
    static const double steps[] = {[AICSIM_FP16] = 0x1p-10, [AICSIM_BF16] = 0x1p-7, [AICSIM_FP32] = 0x1p-23};
    for (int64_t i = 0; i < t.rows * t.columns; i++) {
        first.values[i] = aicsim_round_to(dtype, first.values[i]);
        if (first.errors) { // an element that is nearly a tie may round the other way
            first.errors[i] += steps[dtype] * fabs(first.values[i]);
        }
    }
    Matrix x = read_matrix(context, "x", problem->chain.x_transposed);
    bool x_is_left = problem->chain.side == X_ON_LEFT;
    int64_t k = x.transposed == x_is_left ? x.rows : x.columns;
    Result c = multiply(context, x_is_left ? x : t, x_is_left ? t : x, k, problem->plan.config.hf32, first.errors);
    if (!c.errors) {
        return c;
    }
    t.values = first.errors;
    t = squared(context, t);
    x = squared(context, x);
    const double *inherited = x_is_left ? product(context, x, t, k) : product(context, t, x, k);
    for (int64_t i = 0; i < t.rows * t.columns / k * problem->chain.p; i++) {
        c.errors[i] += sqrt(inherited[i]);
    }
    return c;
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
    double *bounds = aicsim_error_bounds(context, output);
    Result c = multiply(context, read_matrix(context, "a", plan->config.a.transposed),
                        read_matrix(context, "b", plan->config.b.transposed), plan->deal.k, plan->config.hf32, bounds);
    apply_epilogue(context, problem, c);
    if (problem->chain.side != NOT_CHAINED) {
        c = chained_product(context, problem, c, output->dtype);
    }
    double *expected = aicsim_expected_values(context, output);
    // An int8 result is left unrounded, so that either neighbour of a near tie passes.
    double rounding = output->dtype == AICSIM_INT8 ? 0.5001 : 0;
    const int64_t *stored = output->storage_shape.dims;
    int64_t columns = output->shape.dims[1];
    int64_t written_columns = output->storage_format == AICSIM_FORMAT_NZ ? stored[0] * stored[2] : columns;
    for (int64_t row = 0; row < output->shape.dims[0]; row++) {
        for (int64_t column = 0; column < written_columns; column++) {
            if (!is_written(plan, row, column < columns ? column : columns - 1)) {
                continue;
            }
            int64_t place = stored_at(output, row, column);
            expected[place] = column < columns ? c.values[row * columns + column] : 0;
            if (bounds && column < columns) {
                bounds[place] = c.errors[row * columns + column] + rounding;
            }
        }
    }
}

#endif
