#include "aicsim/tiling.h"

#include "launch.h"

#include <cblas.h>
#include <math.h>

static void reference(aicsim_context *context, const void *state)
{
    const Launch *launch = state;
    int m = launch->tiling.M, n = launch->tiling.N, k = launch->tiling.Ka;
    const double *x = aicsim_tensor_values(context, aicsim_find_tensor(context, "x"));
    const double *column_scales = aicsim_tensor_values(context, aicsim_find_tensor(context, "column_scales"));
    const double *row_scales = aicsim_tensor_values(context, aicsim_find_tensor(context, "row_scales"));
    double *y = aicsim_expected_values(context, aicsim_find_tensor(context, "y"));
    // The weights are strips of 32 columns, each a row-major matrix.
    double *strip = aicsim_alloc(context, (size_t)k * 32, sizeof *strip);
    for (int64_t group = 0; group < launch->groups; group++) {
        for (int64_t col = 0; col < n; col += 32) {
            aicsim_tensor_read(context, aicsim_find_tensor(context, "weight"), (group * n + col) * k, k * 32, strip);
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, 32, k, 1, x + group * m * k, k, strip, 32, 0,
                        y + group * m * n + col, n);
        }
    }
    for (int64_t row = 0; row < (int64_t)launch->groups * m; row++) {
        for (int64_t col = 0; col < n; col++) {
            double scaled = y[row * n + col] * column_scales[row / m * n + col] * row_scales[row];
            y[row * n + col] = scaled / (1 + exp(-1.702 * scaled));
        }
    }
}

static Launch plan_launch(aicsim_context *context)
{
    int32_t m = (int32_t)aicsim_param_int(context, "group_rows", TILE_M, 65536);
    int32_t n = (int32_t)aicsim_param_int(context, "n", BLOCK_N, 65536);
    int32_t k = (int32_t)aicsim_param_int(context, "k", 128, 1024);
    aicsim_require(context, m % TILE_M == 0 && n % BLOCK_N == 0 && k % 128 == 0,
                   "group_rows and k must be multiples of 128, and n of 1024");
    TCubeTiling tiling = {.usedCoreNum = 1, .M = m, .N = n, .Ka = k, .Kb = k, .stepM = 1, .stepN = 1};
    tiling.singleCoreM = tiling.baseM = TILE_M;
    tiling.singleCoreN = BLOCK_N;
    tiling.singleCoreK = k;
    tiling.baseN = TILE_N;
    tiling.baseK = 128;
    tiling.stepKa = tiling.depthA1 = tiling.depthB1 = 8;
    tiling.stepKb = 4;
    tiling.dbL0A = tiling.dbL0B = 2;
    tiling.dbL0C = 1;
    MatmulConfig config = {
        {MATMUL_INT8}, {MATMUL_INT8, MATMUL_NZ}, {MATMUL_INT32}, .schedule = MATMUL_MDL, .unit_flag = 1};
    return (Launch){tiling, config, (int32_t)aicsim_param_int(context, "groups", 1, 128),
                    (int32_t)aicsim_param_int(context, "slots", 1, 15)};
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    Launch launch = plan_launch(context);
    int64_t groups = launch.groups, rows = groups * launch.tiling.M, n = launch.tiling.N, k = launch.tiling.Ka;
    int64_t cores = aicsim_param_int(context, "cores", 1, aicsim_get_core_num_aic(aicsim_context_platform(context)));
    const aicsim_tensor_spec tensors[] = {
        {"x", AICSIM_INT8, AICSIM_SHAPE(rows, k), .random = {-10, 10}},
        {"weight", AICSIM_INT8, AICSIM_SHAPE(groups, n / 32, k, 32), .random = {-10, 10}},
        {"column_scales", AICSIM_FP32, AICSIM_SHAPE(groups, n), .random = {0.01, 0.05}},
        {"row_scales", AICSIM_FP32, AICSIM_SHAPE(rows), .random = {0.01, 0.05}},
        {"y", AICSIM_FP16, AICSIM_SHAPE(rows, n), .output = true},
    };
    for (size_t i = 0; i < sizeof tensors / sizeof tensors[0]; i++) {
        aicsim_add_tensor(context, &tensors[i]);
    }
    aicsim_add_workspace(context, launch.slots * cores * TILE_M * TILE_N * sizeof(int32_t));
    aicsim_set_tiling_data(context, &launch, sizeof launch);
    aicsim_define(context, "VECTOR_CORES", "%d", (int)aicsim_param_int(context, "vector_cores_each", 1, 2));
    aicsim_set_block_count(context, cores);
    aicsim_set_reference(context, reference, aicsim_keep(context, &launch, sizeof launch));
    return AICSIM_TILING_OK;
}
