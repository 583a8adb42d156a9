#include "aicsim/tiling.h"

#include <string.h>

static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const aicsim_tensor *fetched = aicsim_find_tensor(context, "fetched");
    memcpy(aicsim_expected_data(context, fetched),
           aicsim_tensor_data(context, aicsim_find_tensor(context, "near_token")), fetched->element_count);
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
