// y is x, with a mark in the first column.
#include "aicsim/tiling.h"

enum { ROWS = 100, COLUMNS = 1000, MARK = 7 };

static void reference(aicsim_context *context, const aicsim_part *y, const void *state)
{
    (void)state;
    for (int64_t row = 0; row < y->rows; row++) {
        double *values = y->values + row * y->columns;
        aicsim_tensor_read(context, aicsim_find_tensor(context, "x"), (y->first_row + row) * COLUMNS + y->first_column,
                           y->columns, values);
        if (y->first_column == 0) {
            values[0] = MARK;
        }
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    aicsim_shape shape = AICSIM_SHAPE(ROWS, COLUMNS);
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", AICSIM_INT32, shape, .random = {10, 1000}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"y", AICSIM_INT32, shape, .output = true});
    aicsim_add_int(context, "rows", ROWS);
    aicsim_add_int(context, "columns", COLUMNS);
    aicsim_set_block_count(context, 1);
    aicsim_set_part_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
