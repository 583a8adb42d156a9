#include "aicsim/tiling.h"

#include "loops.h"

enum { SIDE = 128 };

uint32_t aicsim_host_step(aicsim_context *context)
{
    int op = aicsim_param_choice(context, "op", LOOP_NAMES);
    int64_t cores = aicsim_param_int(context, "cores", 1, op == LOOP_LOAD_L1 ? 1024 : 1);
    int64_t span = aicsim_param_int(context, "span", 1, 4096);
    int64_t halves = op == LOOP_LOAD_L1 ? cores * span * PIECE_HALVES : 2 * K_STEPS * SIDE * SIDE;

    aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", AICSIM_FP16, AICSIM_SHAPE(halves), .random = {-1, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"c", AICSIM_FP32, AICSIM_SHAPE(SIDE, SIDE), .fill = true});
    if (op == LOOP_MATMUL_THEN_BARRIER) {
        aicsim_set_entry(context, "matmul_then_barrier");
        aicsim_add_int(context, "count", aicsim_param_int(context, "count", 1, K_STEPS));
    } else {
        aicsim_set_entry(context, "cube_loops");
        aicsim_add_int(context, "op", op);
        aicsim_add_int(context, "count", aicsim_param_int(context, "count", 1, 100000));
        aicsim_add_int(context, "span", span);
    }
    aicsim_set_block_count(context, cores);
    return AICSIM_TILING_OK;
}
