// The host step of `rms_norm`.
#include "aicsim/tiling.h"

#include "lib/row_tiling.h"

#include <math.h>

static void reference(aicsim_context *context, const aicsim_part *y, const void *state)
{
    const double epsilon = *(const double *)state;
    const aicsim_tensor *x = aicsim_find_tensor(context, "x");
    const double *gamma = aicsim_tensor_values(context, aicsim_find_tensor(context, "gamma"));
    int64_t columns = x->shape.dims[1];
    double *row = aicsim_alloc(context, columns, sizeof *row);
    for (int64_t r = 0; r < y->rows; r++) {
        aicsim_tensor_read(context, x, (y->first_row + r) * columns, columns, row);
        double squares = 0;
        for (int64_t i = 0; i < columns; i++) {
            squares += row[i] * row[i];
        }
        double root = sqrt(squares / (double)columns + epsilon);
        for (int64_t i = 0; i < y->columns; i++) {
            y->values[r * y->columns + i] = row[y->first_column + i] / root * gamma[y->first_column + i];
        }
    }
}

static Budget ub_budget(aicsim_context *context, int64_t tile_rows, int64_t columns)
{
    int64_t pitch = round_up(columns, 16);
    Budget ub = budget_of(context, AICSIM_MEM_UB);
    budget_add(&ub, "x", 2, tile_rows * pitch * 2);
    budget_add(&ub, "y", 2, tile_rows * pitch * 2);
    budget_add(&ub, "gamma", 1, pitch * 4);
    budget_add(&ub, "wide", 1, tile_rows * pitch * 4);
    budget_add(&ub, "squares", 1, tile_rows * pitch * 4);
    budget_add_row_scratch(&ub, tile_rows);
    return ub;
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t rows = aicsim_param_int(context, "rows", 1, INT32_MAX);
    int64_t columns = aicsim_param_int(context, "columns", 1, 1 << 24);
    double epsilon = aicsim_param_float(context, "epsilon");
    aicsim_require(context, epsilon >= 0, "epsilon = %g must not be negative", epsilon);
    int64_t tile_rows = plan_row_tiles(context, rows, columns, ub_budget);

    // Nothing cancels, so a result is off by no more than one step of fp16.
    static const aicsim_tolerance one_step = {.rtol = 1e-3, .atol = 6e-8};
    aicsim_shape shape = AICSIM_SHAPE(rows, columns);
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", AICSIM_FP16, shape, .random = {-4, 4}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"gamma", AICSIM_FP16, AICSIM_SHAPE(columns), .random = {0.5, 2}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"y", AICSIM_FP16, shape, .output = true, .tolerance = &one_step});
    aicsim_add_int(context, "rows", rows);
    aicsim_add_int(context, "columns", columns);
    aicsim_add_int(context, "tile_rows", tile_rows);
    aicsim_add_float(context, "epsilon", epsilon);
    aicsim_set_part_reference(context, reference, aicsim_keep(context, &epsilon, sizeof epsilon));
    return AICSIM_TILING_OK;
}
