// The host step runs before the launch. It can also choose a tiling and declare tensors: see aicsim/tiling.h.
#include "aicsim/tiling.h"

// What y should hold, in double precision.
static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const aicsim_tensor *input = aicsim_find_tensor(context, "x");
    const double *x = aicsim_tensor_values(context, input);
    double *y = aicsim_expected_values(context, aicsim_find_tensor(context, "y"));
    double factor = aicsim_param_float(context, "factor");
    for (int64_t i = 0; i < input->element_count; i++) {
        y[i] = factor * x[i];
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
