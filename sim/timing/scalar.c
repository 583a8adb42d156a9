// The price of scalar code: of each operation in the kernel's own, and of each step in the vendor's.
#include "sim/timing/state.h"

static const timing_constant operation_costs[AICSIM_OPERATION_COUNT] = {
    [AICSIM_OPERATION_INTEGER] = SCALAR_INTEGER_CYCLES,
    [AICSIM_OPERATION_MULTIPLY] = SCALAR_MULTIPLY_CYCLES,
    [AICSIM_OPERATION_DIVIDE] = SCALAR_DIVIDE_CYCLES,
    [AICSIM_OPERATION_FLOAT] = SCALAR_FLOAT_CYCLES,
    [AICSIM_OPERATION_FLOAT_DIVIDE] = SCALAR_FLOAT_DIVIDE_CYCLES,
    [AICSIM_OPERATION_CONVERT] = SCALAR_CONVERT_CYCLES,
    [AICSIM_OPERATION_MEMORY] = SCALAR_MEMORY_CYCLES,
    [AICSIM_OPERATION_BRANCH] = SCALAR_BRANCH_CYCLES,
};

static const timing_constant step_costs[AICSIM_STEP_COUNT] = {
    [AICSIM_TENSOR_CALL] = TENSOR_CALL_CYCLES,           [AICSIM_QUEUE_CALL] = QUEUE_CALL_CYCLES,
    [AICSIM_MATMUL_START] = MATMUL_START_CYCLES,         [AICSIM_MATMUL_BLOCK] = MATMUL_BLOCK_CYCLES,
    [AICSIM_MATMUL_NORM_STEP] = MATMUL_NORM_STEP_CYCLES, [AICSIM_MATMUL_MDL_STEP] = MATMUL_MDL_STEP_CYCLES,
    [AICSIM_MATMUL_PANEL] = MATMUL_PANEL_CYCLES,         [AICSIM_MATMUL_POST] = MATMUL_POST_CYCLES,
    [AICSIM_MATMUL_SERVE] = MATMUL_SERVE_CYCLES,
};

lead_price scalar_price_lead(const timing_constants *constants, const isa_lead *lead)
{
    double cycles = 0, assumed_cycles = 0;
    if (lead->step != AICSIM_NO_STEP) {
        timing_constant cost = step_costs[lead->step];
        cycles = constants->value[cost];
        assumed_cycles = constants->assumed[cost] ? cycles : 0;
    }
#pragma GCC unroll 8
    for (int kind = 0; kind < AICSIM_OPERATION_COUNT; kind++) {
        timing_constant cost = operation_costs[kind];
        if (lead->operations[kind] != 0) {
            double kind_cycles = constants->value[cost] * lead->operations[kind];
            cycles += kind_cycles;
            assumed_cycles += constants->assumed[cost] ? kind_cycles : 0;
        }
    }
    return (lead_price){cycles, assumed_cycles > cycles / 2};
}
