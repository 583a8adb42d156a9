#include "aicsim/tiling.h"

#include "launch.h"

#include <cblas.h>

enum { BASE = 128, BASE_K_BYTES = 256 };

static void reference(aicsim_context *context, const void *state)
{
    const Launch *launch = state;
    int m = launch->tiling.M, n = launch->tiling.N, k = launch->tiling.Ka;
    bool trans_b = launch->config.b.transposed;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, trans_b ? CblasTrans : CblasNoTrans, m, n, k, 1,
                aicsim_tensor_values(context, aicsim_input(context, 0)), k,
                aicsim_tensor_values(context, aicsim_input(context, 1)), trans_b ? k : n, 0,
                aicsim_expected_values(context, aicsim_output(context, 0)), n);
}

static int32_t multiple_of(aicsim_context *context, const char *name, int32_t unit, int32_t most)
{
    int32_t value = (int32_t)aicsim_param_int(context, name, unit, most);
    aicsim_require(context, value % unit == 0, "%s must be a multiple of %d", name, unit);
    return value;
}

static TCubeTiling plan_tiling(aicsim_context *context, int32_t dtype)
{
    TCubeTiling tiling = {.baseM = BASE, .baseN = BASE, .dbL0A = 2, .dbL0B = 2, .dbL0C = 2};
    tiling.baseK = BASE_K_BYTES / matmul_dtype_bytes(dtype);
    tiling.M = multiple_of(context, "m", 16, 65520);
    tiling.N = multiple_of(context, "n", 16, 65520);
    tiling.Ka = tiling.Kb = multiple_of(context, "k", 16, 65520);
    tiling.singleCoreM = multiple_of(context, "single_core_m", 16, 65520);
    tiling.singleCoreN = multiple_of(context, "single_core_n", 16, CAST_FLOATS);
    tiling.stepKa = tiling.stepKb = (int32_t)aicsim_param_int(context, "step_k", 1, 4);
    tiling.singleCoreK = tiling.stepKa * tiling.baseK;
    tiling.stepM = (int32_t)aicsim_param_int(context, "step_m", 1, 3);
    tiling.stepN = (int32_t)aicsim_param_int(context, "step_n", 1, 3);
    tiling.depthA1 = (int32_t)aicsim_param_int(context, "depth_a1", (int64_t)tiling.stepM * tiling.stepKa, 9);
    tiling.depthB1 = (int32_t)aicsim_param_int(context, "depth_b1", (int64_t)tiling.stepN * tiling.stepKb, 9);
    tiling.iterateOrder = (int32_t)aicsim_param_int(context, "iterate_order", 0, 1);
    return tiling;
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    aicsim_dtype dtype = aicsim_param_dtype(context, "dtype", "fp16|fp32");
    bool trans_b = aicsim_param_bool(context, "trans_b"), casts = dtype == AICSIM_FP16;
    int32_t input = casts ? MATMUL_FP16 : MATMUL_FP32;
    MatmulConfig config = {{input}, {input, .transposed = trans_b}, {MATMUL_FP32}, .schedule = MATMUL_MDL};
    Launch launch = {plan_tiling(context, input), config, casts};
    int64_t m = launch.tiling.M, n = launch.tiling.N, k = launch.tiling.Ka;
    aicsim_shape plain = AICSIM_SHAPE(k, n), transposed = AICSIM_SHAPE(n, k);

    aicsim_add_tensor(context, &(aicsim_tensor_spec){"a", dtype, AICSIM_SHAPE(m, k), .random = {0, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"b", dtype, trans_b ? transposed : plain, .random = {0, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"c", dtype, AICSIM_SHAPE(m, n), .output = true});
    aicsim_add_workspace(context, casts ? m * n * sizeof(float) : 0);
    aicsim_set_tiling_data(context, &launch, sizeof launch);
    aicsim_set_block_count(context, aicsim_param_int(context, "cores", 1, 1024));
    aicsim_set_reference(context, reference, aicsim_keep(context, &launch, sizeof launch));
    return AICSIM_TILING_OK;
}
