#include "aicsim/tiling.h"

uint32_t aicsim_host_step(aicsim_context *context)
{
    const aicsim_platform *platform = aicsim_context_platform(context);
    bool to_l1 = aicsim_param_choice(context, "to", "UB|L1");
    int64_t chip_cores = to_l1 ? aicsim_get_core_num_aic(platform) : aicsim_get_core_num_aiv(platform);
    int64_t cores = aicsim_param_int_or(context, "cores", 1, chip_cores, chip_cores);
    int64_t rows = aicsim_param_int(context, "rows", 1, 65535), cols = aicsim_param_int(context, "cols", 1, 65535);
    int64_t tile_rows = aicsim_param_int(context, "tile_rows", 1, 4095);
    int64_t tile_cols = aicsim_param_int(context, "tile_cols", 16, 65535);
    aicsim_require(context, rows % (cores * tile_rows) == 0, "rows must be a multiple of cores x tile_rows");
    aicsim_require(context, tile_cols % 16 == 0, "tile_cols must be a multiple of 16");

    aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", AICSIM_FP16, AICSIM_SHAPE(rows, cols), .fill = true,
                                                     .bypass_l2 = aicsim_param_bool(context, "bypass_l2")});
    aicsim_add_int(context, "rows", rows);
    aicsim_add_int(context, "cols", cols);
    aicsim_add_int(context, "tile_rows", tile_rows);
    aicsim_add_int(context, "tile_cols", tile_cols);
    aicsim_add_int(context, "pattern",
                   aicsim_param_choice(context, "pattern", "once|repeat_whole|repeat_quarters|same_order|rotated"));
    aicsim_set_entry(context, to_l1 ? "copy_to_l1" : "copy_to_ub");
    aicsim_set_block_count(context, cores);
    return AICSIM_TILING_OK;
}
