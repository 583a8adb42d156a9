// The host step gives the reference: what C should hold, in double precision.
#include "aicsim/tiling.h"

static void multiply(aicsim_context *context, const void *state)
{
    (void)state;
    const double *a = aicsim_tensor_values(context, aicsim_find_tensor(context, "a"));
    const double *b = aicsim_tensor_values(context, aicsim_find_tensor(context, "b"));
    double *c = aicsim_expected_values(context, aicsim_find_tensor(context, "c"));
    int64_t rows = aicsim_param_int(context, "m", 1, UINT32_MAX);
    int64_t depth = aicsim_param_int(context, "DEPTH", 1, UINT16_MAX);
    int64_t columns = aicsim_param_int(context, "COLUMNS", 1, UINT16_MAX);
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t column = 0; column < columns; column++) {
            double sum = 0;
            for (int64_t i = 0; i < depth; i++) {
                sum += a[row * depth + i] * b[i * columns + column];
            }
            c[row * columns + column] = sum;
        }
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    aicsim_set_reference(context, multiply, NULL);
    return AICSIM_TILING_OK;
}
