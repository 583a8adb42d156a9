// The host step of `matmul_gelu`.
#include "aicsim/tiling.h"

#include "lib/matmul_planner.h"

#include "tiling.h"

#include <cblas.h>
#include <math.h>

// Of a matrix in a tensor.
static const double *read_rectangle(aicsim_context *context, const char *name, int64_t first_row, int64_t rows,
                                    int64_t first_column, int64_t columns)
{
    const aicsim_tensor *tensor = aicsim_find_tensor(context, name);
    double *values = aicsim_alloc(context, rows * columns, sizeof *values);
    for (int64_t row = 0; row < rows; row++) {
        int64_t first = (first_row + row) * tensor->shape.dims[1] + first_column;
        aicsim_tensor_read(context, tensor, first, columns, values + row * columns);
    }
    return values;
}

static void reference(aicsim_context *context, const aicsim_part *c, const void *state)
{
    int m = (int)c->rows, n = (int)c->columns, k = ((const TCubeTiling *)state)->Ka;
    const double *a = read_rectangle(context, "a", c->first_row, m, 0, k);
    const double *b = read_rectangle(context, "b", 0, k, c->first_column, n);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c->values, n);
    for (double *x = c->values; x < c->values + c->rows * c->columns; x++) {
        *x = 0.5 * *x * (1 + tanh(sqrt(2 / M_PI) * (*x + 0.044715 * *x * *x * *x)));
    }
}

static MatmulPlan plan_product(aicsim_context *context, int32_t m, int32_t n, int32_t k)
{
    MatmulChip chip = matmul_chip(aicsim_context_platform(context));
    MatmulPlan plan = matmul_request(&(MatmulConfig){.c.dtype = MATMUL_FP32, .schedule = MATMUL_MDL}, m, n, k);
    TCubeTiling *t = &plan.tiling;
    t->singleCoreM = t->baseM = aicsim_param_int_or(context, "base_m", 16, 2048, min_of(round_up(m, 16), 128));
    t->singleCoreN = t->baseN = aicsim_param_int_or(context, "base_n", 16, 2048, min_of(round_up(n, 16), 256));
    t->singleCoreK = k;
    int64_t blocks = ceil_div(m, t->baseM) * ceil_div(n, t->baseN);
    t->usedCoreNum = aicsim_param_int_or(context, "cores", 1, chip.cores, min_of(blocks, chip.cores));

    MatmulVerdict verdict;
    aicsim_require(context, matmul_plan(&plan, &chip, &verdict), "%s", verdict.reason);
    return plan;
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int32_t m = aicsim_param_int(context, "m", 1, 65535), n = aicsim_param_int(context, "n", 1, 65535);
    int32_t k = aicsim_param_int(context, "k", 1, 65535);
    MatmulPlan plan = plan_product(context, m, n, k);

    double peak = 4 / sqrt(k); // keeps the sums where GELU bends
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"a", AICSIM_FP16, AICSIM_SHAPE(m, k), .random = {-1, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"b", AICSIM_FP16, AICSIM_SHAPE(k, n), .random = {-peak, peak}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"c", AICSIM_FP16, AICSIM_SHAPE(m, n), .output = true});
    aicsim_add_int(context, "sync_address", 0);
    aicsim_add_workspace(context, plan.tiling.usedCoreNum * RING_SLOTS * block_bytes(&plan.tiling));
    aicsim_set_tiling_data(context, &plan, sizeof plan);
    aicsim_set_block_count(context, plan.tiling.usedCoreNum);
    aicsim_set_part_reference(context, reference, aicsim_keep(context, &plan.tiling, sizeof plan.tiling));
    return AICSIM_TILING_OK;
}
