#include "aicsim/tiling.h"

#include "valley.h"

static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const double *x = aicsim_tensor_values(context, aicsim_find_tensor(context, "x"));
    double *y = aicsim_expected_values(context, aicsim_find_tensor(context, "y"));
    for (int i = 0; i < COUNT; i++) {
        y[i] = x[i] < 0 ? -x[i] : x[i];
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int a = (int)aicsim_param_int(context, "a", 0, 1000), b = (int)aicsim_param_int(context, "b", 0, 1000);
    int habit = (int)aicsim_param_int(context, "habit", SOUND, REFUSED);
    aicsim_require(context, habit != REFUSED && a + b <= 40, "this does not fit");
    aicsim_param(context, "note"); // an axis that changes nothing
    // The vector unit takes 64 elements a cycle.
    aicsim_set_lower_bound(context, habit == WRONG ? 0 : pass_count(a, b) * COUNT / 64.0);
    aicsim_set_estimate(context, (double)aicsim_param_int(context, "estimates", 0, 1) * pass_count(a, b));
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
