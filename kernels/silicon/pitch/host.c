#include "aicsim/tiling.h"

#include "lib/integers.h"

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t panels = aicsim_param_int(context, "panels", 1, 1024), k = aicsim_param_int(context, "k", 256, 65280);
    int64_t a_pitch = aicsim_param_int(context, "a_pitch", k, 65528), n = aicsim_param_int(context, "n", 0, 8192);
    aicsim_require(context, k % 256 == 0 && n % 128 == 0 && a_pitch % 8 == 0,
                   "k must be a multiple of 256, n of 128 and a_pitch of 8");

    aicsim_add_tensor(context, &(aicsim_tensor_spec){"a", AICSIM_FP32, AICSIM_SHAPE(panels * 128, a_pitch),
                                                     .fill = true, .bypass_l2 = true});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"b", AICSIM_FP32, AICSIM_SHAPE(k, max_of(n, 1)), .fill = true});
    aicsim_add_int(context, "panels", panels);
    aicsim_add_int(context, "a_pitch", a_pitch);
    aicsim_add_int(context, "k", k);
    aicsim_add_int(context, "n", n);
    aicsim_add_int(context, "a_to_nz", aicsim_param_bool(context, "a_to_nz"));
    aicsim_set_block_count(context, aicsim_param_int(context, "cores", 1, 1024));
    return AICSIM_TILING_OK;
}
