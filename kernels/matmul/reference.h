// What `matmul` should give, in float64 on row-major matrices, and how far rounding can move each element. It reads the
// problem's fields, and calls nothing of the kernel's or the library's.
#ifndef MATMUL_REFERENCE_H
#define MATMUL_REFERENCE_H

#include "problem.h"
#include "product.h"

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

static void apply_epilogue(aicsim_context *context, const Problem *problem, int64_t rows, Range columns, Result c)
{
    const MatmulConfig *config = &problem->plan.config;
    double *bias = aicsim_alloc(context, columns.count, sizeof *bias);
    if (problem->plan.tiling.isBias) {
        aicsim_tensor_read(context, aicsim_find_tensor(context, "bias"), columns.first, columns.count, bias);
    }
    const uint64_t *words =
        config->scale == MATMUL_PER_CHANNEL ? aicsim_tensor_data(context, aicsim_find_tensor(context, "scale")) : NULL;
    double tensor_scale = config->scale == MATMUL_PER_TENSOR ? effective_scale(bits_of(problem->scale)) : 1;
    // A scaled result saturates.
    double highest = config->c.dtype == MATMUL_INT8 ? INT8_MAX : 65504;
    double lowest = config->c.dtype == MATMUL_INT8 ? INT8_MIN : -highest;
    double bias_error = 8 * summing_error(problem->plan.deal.k); // the sum starts from the bias
    for (int64_t row = 0, i = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns.count; column++, i++) {
            double value = c.values[i] + bias[column];
            double scale = words ? effective_scale((uint32_t)words[columns.first + column]) : tensor_scale;
            value = (config->relu && value < 0 ? 0 : value) * scale;
            c.values[i] = config->scale != MATMUL_NO_SCALE ? fmin(highest, fmax(lowest, value)) : value;
            if (c.errors) {
                c.errors[i] = (c.errors[i] + bias_error * fabs(bias[column])) * fabs(scale);
            }
        }
    }
}

// A rectangle of A x B, with the epilogue.
static void first_product(aicsim_context *context, const Problem *problem, Range rows, Range columns, Result c)
{
    const MatmulConfig *config = &problem->plan.config;
    Factor a = {.tensor = aicsim_find_tensor(context, "a"), .k_is_last_axis = !config->a.transposed, .range = rows};
    Factor b = {.tensor = aicsim_find_tensor(context, "b"), .k_is_last_axis = config->b.transposed, .range = columns};
    multiply(context, a, b, problem->plan.deal.k, config->hf32, c);
    apply_epilogue(context, problem, rows.count, columns, c);
}

static Result new_result(aicsim_context *context, int64_t count, bool wants_errors)
{
    return (Result){aicsim_alloc(context, count, sizeof(double)),
                    wants_errors ? aicsim_alloc(context, count, sizeof(double)) : NULL};
}

// T is rounded to the type in which it is passed on.
static void round_result(Result t, int64_t count, aicsim_dtype dtype)
{
    static const double steps[] = {[AICSIM_FP16] = 0x1p-10, [AICSIM_BF16] = 0x1p-7, [AICSIM_FP32] = 0x1p-23};
    for (int64_t i = 0; i < count; i++) {
        t.values[i] = aicsim_round_to(dtype, t.values[i]);
        if (t.errors) { // an element that is nearly a tie may round the other way
            t.errors[i] += steps[dtype] * fabs(t.values[i]);
        }
    }
}

static Result chained_product(aicsim_context *context, const Problem *problem, Result first, aicsim_dtype dtype)
{
    const Chain *chain = &problem->chain;
    int64_t m = problem->plan.tiling.M, n = problem->plan.tiling.N;
    round_result(first, m * n, dtype);
    bool x_is_left = chain->side == X_ON_LEFT, sums_over_n = chain->t_transposed == x_is_left;
    int64_t k = sums_over_n ? n : m;
    Factor t = {.values = first.values, .stored_columns = n, .k_is_last_axis = sums_over_n, .range = {0, m * n / k}};
    Factor x = {.tensor = aicsim_find_tensor(context, "x"),
                .k_is_last_axis = chain->x_transposed != x_is_left,
                .range = {0, chain->p}};
    const Factor *left = x_is_left ? &x : &t, *right = x_is_left ? &t : &x;
    int64_t count = t.range.count * chain->p;
    Result c = new_result(context, count, first.errors);
    multiply(context, *left, *right, k, problem->plan.config.hf32, c);
    if (c.errors) {
        double *inherited = aicsim_alloc(context, count, sizeof *inherited);
        t.values = first.errors;
        product_of_squares(context, *left, *right, k, inherited);
        for (int64_t i = 0; i < count; i++) {
            c.errors[i] += sqrt(inherited[i]);
        }
    }
    return c;
}

// An int8 result is left unrounded, so that either neighbour of a near tie passes.
static double rounding_error(const aicsim_tensor *output)
{
    return output->dtype == AICSIM_INT8 ? 0.5001 : 0;
}

// For a C that is one product, wholly written, and stored row by row.
static void part_reference(aicsim_context *context, const aicsim_part *part, const void *state)
{
    Range rows = {part->first_row, part->rows}, columns = {part->first_column, part->columns};
    first_product(context, state, rows, columns, (Result){part->values, part->error_bounds});
    double rounding = rounding_error(part->output);
    for (int64_t i = 0; part->error_bounds && rounding > 0 && i < part->rows * part->columns; i++) {
        part->error_bounds[i] += rounding;
    }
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

static void whole_reference(aicsim_context *context, const void *state)
{
    const Problem *problem = state;
    const MatmulPlan *plan = &problem->plan;
    const aicsim_tensor *output = aicsim_find_tensor(context, "c");
    double *bounds = aicsim_error_bounds(context, output);
    Result c = new_result(context, (int64_t)plan->tiling.M * plan->tiling.N, bounds);
    first_product(context, problem, (Range){0, plan->tiling.M}, (Range){0, plan->tiling.N}, c);
    if (problem->chain.side != NOT_CHAINED) {
        c = chained_product(context, problem, c, output->dtype);
    }
    double *expected = aicsim_expected_values(context, output);
    double rounding = rounding_error(output);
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

static void set_reference(aicsim_context *context, const Problem *problem)
{
    const MatmulPlan *plan = &problem->plan;
    const TCubeTiling *t = &plan->tiling;
    const void *state = aicsim_keep(context, problem, sizeof *problem);
    if (problem->chain.side == NOT_CHAINED && plan->config.c.format == MATMUL_ND &&
        plan->config.triangle == MATMUL_FULL && is_written(plan, t->M - 1, t->N - 1)) {
        aicsim_set_part_reference(context, part_reference, state);
    } else {
        aicsim_set_reference(context, whole_reference, state);
    }
}

#endif
