#include "aicsim/tiling.h"

#include "tiled.h"

static void part_reference(aicsim_context *context, const aicsim_part *y, const void *state)
{
    (void)state;
    double term[COLUMNS];
    for (int64_t row = 0; row < y->rows; row++) {
        int64_t first = (y->first_row + row) * COLUMNS + y->first_column;
        double *sum = y->values + row * y->columns;
        aicsim_tensor_read(context, aicsim_find_tensor(context, "a"), first, y->columns, sum);
        aicsim_tensor_read(context, aicsim_find_tensor(context, "b"), first, y->columns, term);
        for (int64_t column = 0; column < y->columns; column++) {
            sum[column] += term[column];
        }
    }
}

static void whole_reference(aicsim_context *context, const void *state)
{
    const aicsim_tensor *y = aicsim_find_tensor(context, "y");
    aicsim_part whole = {.output = y, .rows = ROWS, .columns = COLUMNS, .values = aicsim_expected_values(context, y)};
    part_reference(context, &whole, state);
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    aicsim_shape shape = AICSIM_SHAPE(ROWS, COLUMNS);
    int64_t route = aicsim_param_int(context, "route", DIRECT, PAST_A_SCALAR_TEST);
    aicsim_tolerance tolerance = {.atol = 1e-6, .max_wrong = aicsim_param_int(context, "max_wrong", 0, 100)};
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"a", AICSIM_FP32, shape, .random = {1, 2}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"b", AICSIM_FP32, shape, .random = {1, 2}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"y", AICSIM_FP32, shape, .output = true, .tolerance = &tolerance,
                                                     .fill = route == BY_ATOMICS});
    aicsim_add_int(context, "route", route);
    aicsim_add_int(context, "fault", aicsim_param_int(context, "fault", SOUND, FAULT_COUNT - 1));
    // Most of it is never touched. Its size makes the problem a large one.
    aicsim_add_workspace(context, (uint64_t)aicsim_param_int(context, "workspace_mib", 1, 1000) << 20);
    aicsim_set_block_count(context, BLOCKS);
    if (aicsim_param_bool(context, "gives_parts")) {
        aicsim_set_part_reference(context, part_reference, NULL);
    } else {
        aicsim_set_reference(context, whole_reference, NULL);
    }
    return AICSIM_TILING_OK;
}
