// What `concat` is asked to compute, and what it should give.
#ifndef CONCAT_PROBLEM_H
#define CONCAT_PROBLEM_H

#include "aicsim/tiling.h"

#include "tiling.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    aicsim_dtype dtype;
    int rank, axis, input_count;
    aicsim_shape inputs[MAX_INPUTS], output;
    int op_before, op_after;
} Problem;

static bool is_fused(const Problem *problem)
{
    return problem->op_before != FUNCTION_NONE || problem->op_after != FUNCTION_NONE;
}

static void read_shapes(aicsim_context *context, Problem *problem)
{
    aicsim_int_lists shapes = aicsim_param_int_lists(context, "shapes", 1, INT32_MAX);
    aicsim_require(context, shapes.count >= 2 && shapes.count <= MAX_INPUTS, "shapes: expected 2 to %d inputs, got %zu",
                   MAX_INPUTS, shapes.count);
    const aicsim_ints *first = &shapes.lists[0];
    aicsim_require(context, first->count >= 2 && first->count <= RANK, "shapes: x0 has rank %zu, expected 2 to %d",
                   first->count, RANK);
    int rank = (int)first->count, axis = (int)aicsim_param_int(context, "axis", -rank, rank - 1);
    if (axis < 0) {
        axis += rank;
    }
    problem->rank = rank;
    problem->axis = axis;
    problem->input_count = (int)shapes.count;
    problem->output.rank = rank;

    for (int input = 0; input < problem->input_count; input++) {
        const aicsim_ints *shape = &shapes.lists[input];
        aicsim_require(context, shape->count == first->count, "shapes: x%d has rank %zu, but x0 has rank %d", input,
                       shape->count, rank);
        problem->inputs[input].rank = rank;
        for (int d = 0; d < rank; d++) {
            int64_t extent = problem->inputs[input].dims[d] = shape->values[d];
            aicsim_require(context, d == axis || extent == first->values[d],
                           "shapes: x%d has %" PRId64 " in dimension %d, but x0 has %" PRId64
                           "; they may differ only along axis %d",
                           input, extent, d, first->values[d], axis);
            problem->output.dims[d] = d == axis ? problem->output.dims[d] + extent : extent;
        }
    }
    int64_t elements = aicsim_get_shape_size(problem->output.dims, rank);
    aicsim_require(context, problem->output.dims[axis] <= INT32_MAX && elements > 0 && elements <= INT64_C(1) << 40,
                   "shapes: the output may have at most 2^31 - 1 elements along the axis and 2^40 in all");
}

static int read_function(aicsim_context *context, const char *name, aicsim_dtype dtype)
{
    int function =
        aicsim_param_given(context, name) ? aicsim_param_choice(context, name, FUNCTION_NAMES) : FUNCTION_NONE;
    if (function != FUNCTION_NONE && !aicsim_dtype_is_float(dtype)) {
        aicsim_refuse(context, "%s = %s needs a dtype of fp16, bf16 or fp32, not %s", name,
                      aicsim_param_string(context, name), aicsim_dtype_name(dtype));
    }
    return function;
}

static const Problem *read_problem(aicsim_context *context)
{
    Problem *problem = aicsim_alloc(context, 1, sizeof *problem);
    problem->dtype = aicsim_param_dtype(context, "dtype", NULL);
    read_shapes(context, problem);
    problem->op_before = read_function(context, "op_before", problem->dtype);
    problem->op_after = read_function(context, "op_after", problem->dtype);
    return problem;
}

static double exact_result(int function, double x)
{
    switch (function) {
    case FUNCTION_EXP:
        return exp(x);
    case FUNCTION_SQRT:
        return sqrt(x);
    default:
        return x;
    }
}

// Seen as matrices whose rows begin at the axis, the inputs stand side by side.
static void reference(aicsim_context *context, const void *state)
{
    const Problem *problem = state;
    const aicsim_tensor *y = aicsim_output(context, 0);
    int64_t rows = problem->axis == 0 ? 1 : aicsim_get_shape_size(problem->output.dims, problem->axis);
    size_t element_bytes = aicsim_dtype_bytes(problem->dtype);
    char *joined =
        is_fused(problem) ? aicsim_alloc(context, y->element_count, element_bytes) : aicsim_expected_data(context, y);
    char *end = joined;
    for (int64_t row = 0; row < rows; row++) {
        for (int input = 0; input < problem->input_count; input++) {
            const aicsim_tensor *x = aicsim_input(context, input);
            size_t row_bytes = x->element_count / rows * element_bytes;
            memcpy(end, (const char *)aicsim_tensor_data(context, x) + row * row_bytes, row_bytes);
            end += row_bytes;
        }
    }
    if (is_fused(problem)) {
        double *values = aicsim_expected_values(context, y);
        aicsim_to_doubles(problem->dtype, joined, y->element_count, values);
        for (int64_t i = 0; i < y->element_count; i++) {
            values[i] = exact_result(problem->op_after, exact_result(problem->op_before, values[i]));
        }
    }
}

#endif
