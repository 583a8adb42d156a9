// The host step of `softmax`.
#include "aicsim/tiling.h"

#include "lib/row_tiling.h"

#include <math.h>

static void reference(aicsim_context *context, const aicsim_part *y, const void *state)
{
    (void)state;
    const aicsim_tensor *x = aicsim_find_tensor(context, "x");
    int64_t columns = x->shape.dims[1];
    double *row = aicsim_alloc(context, columns, sizeof *row);
    for (int64_t r = 0; r < y->rows; r++) {
        aicsim_tensor_read(context, x, (y->first_row + r) * columns, columns, row);
        double peak = -INFINITY, sum = 0;
        for (int64_t i = 0; i < columns; i++) {
            peak = row[i] > peak ? row[i] : peak;
        }
        for (int64_t i = 0; i < columns; i++) {
            sum += row[i] = exp(row[i] - peak);
        }
        for (int64_t i = 0; i < y->columns; i++) {
            y->values[r * y->columns + i] = row[y->first_column + i] / sum;
        }
    }
}

static Budget ub_budget(aicsim_context *context, int64_t tile_rows, int64_t columns)
{
    Budget ub = budget_of(context, AICSIM_MEM_UB);
    budget_add(&ub, "x", 2, tile_rows * round_up(columns, 8) * 4);
    budget_add(&ub, "y", 2, tile_rows * round_up(columns, 8) * 4);
    budget_add_row_scratch(&ub, tile_rows);
    return ub;
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t rows = aicsim_param_int(context, "rows", 1, INT32_MAX);
    int64_t columns = aicsim_param_int(context, "columns", 1, 1 << 24);
    int64_t tile_rows = plan_row_tiles(context, rows, columns, ub_budget);

    // Nothing cancels, so even the tiniest result is right to as many digits.
    static const aicsim_tolerance relative = {.rtol = 1e-4, .atol = 1e-30};
    aicsim_shape shape = AICSIM_SHAPE(rows, columns);
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", AICSIM_FP32, shape, .random = {-8, 8}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"y", AICSIM_FP32, shape, .output = true, .tolerance = &relative});
    aicsim_add_int(context, "rows", rows);
    aicsim_add_int(context, "columns", columns);
    aicsim_add_int(context, "tile_rows", tile_rows);
    aicsim_set_part_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
