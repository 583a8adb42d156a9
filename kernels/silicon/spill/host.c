#include "aicsim/tiling.h"

enum { SIDE = 128, ROW_BYTES = SIDE * sizeof(float) };

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t cores = aicsim_param_int(context, "cores", 1, 1024), count = aicsim_param_int(context, "count", 1, 4096);
    int64_t bytes = aicsim_param_int(context, "bytes", ROW_BYTES, 65536);
    int64_t offset_bytes = aicsim_param_int(context, "offset", 0, 65536);
    aicsim_require(context, bytes % ROW_BYTES == 0 && offset_bytes % 4 == 0,
                   "bytes must be a multiple of 512, and offset of 4");

    aicsim_add_tensor(
        context, &(aicsim_tensor_spec){"operands", AICSIM_FP16, AICSIM_SHAPE(cores, 2, SIDE, SIDE), .random = {-1, 1}});
    aicsim_add_tensor(context,
                      &(aicsim_tensor_spec){"c", AICSIM_FP32, AICSIM_SHAPE((offset_bytes + cores * count * bytes) / 4),
                                            .fill = true});
    aicsim_add_int(context, "count", count);
    aicsim_add_int(context, "rows", bytes / ROW_BYTES);
    aicsim_add_int(context, "offset_floats", offset_bytes / 4);
    aicsim_add_int(context, "atomic", aicsim_param_bool(context, "atomic"));
    aicsim_set_block_count(context, cores);
    return AICSIM_TILING_OK;
}
