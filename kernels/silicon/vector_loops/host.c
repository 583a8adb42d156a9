#include "aicsim/tiling.h"

#include "lib/integers.h"
#include "loops.h"

uint32_t aicsim_host_step(aicsim_context *context)
{
    int op = aicsim_param_choice(context, "op", LOOP_NAMES);
    int64_t bytes = aicsim_param_int(context, "bytes", 4, op < LOOP_COPY_THROUGH ? CHAIN_BYTES : 65536);
    int64_t span = aicsim_param_int(context, "span", 1, 65536), size_bytes = max_of(span * bytes, CHAIN_BYTES);
    aicsim_require(context, bytes % (op < LOOP_COPY_THROUGH ? 4 : 32) == 0,
                   "bytes must be a multiple of 4, and of 32 for a copy");
    aicsim_dtype dtype = aicsim_param_dtype(context, "dtype", "fp16|fp32");

    aicsim_tensor_spec tensor = {"x", dtype, AICSIM_SHAPE(size_bytes / (dtype == AICSIM_FP32 ? 4 : 2)), .fill = true,
                                 .fill_value = 1};
    aicsim_add_tensor(context, &tensor);
    tensor.name = "z";
    aicsim_add_tensor(context, &tensor);
    aicsim_add_int(context, "op", op);
    aicsim_add_int(context, "count", aicsim_param_int(context, "count", 1, 1000000));
    aicsim_add_int(context, "bytes", bytes);
    aicsim_add_int(context, "span", span);
    aicsim_add_int(context, "is_fp32", dtype == AICSIM_FP32);
    aicsim_add_int(context, "in_place", aicsim_param_bool(context, "in_place"));
    aicsim_set_block_count(context, 1);
    return AICSIM_TILING_OK;
}
