#include "aicsim/tiling.h"

#include "lib/integers.h"

#include <cblas.h>
#include <math.h>

static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const aicsim_tensor *a = aicsim_input(context, 0), *b = aicsim_input(context, 1);
    int m = (int)a->shape.dims[0], n = (int)b->shape.dims[0], k = (int)a->shape.dims[1];
    double *c = aicsim_expected_values(context, aicsim_output(context, 0));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, m, n, k, 1, aicsim_tensor_values(context, a), k,
                aicsim_tensor_values(context, b), k, 0, c, n);
    int64_t activated = aicsim_param_bool(context, "gelu") ? (int64_t)m * n : 0;
    for (double *x = c; x < c + activated; x++) {
        *x *= 0.5 * (1 + tanh(sqrt(2 / M_PI) * (*x + 0.044715 * *x * *x * *x)));
    }
}

static int64_t add_size(aicsim_context *context, const char *name, int64_t unit)
{
    int64_t size = aicsim_param_int(context, name, unit, 65535);
    aicsim_require(context, size % unit == 0, "%s must be a multiple of %d", name, (int)unit);
    aicsim_add_int(context, name, size);
    return size;
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t m = aicsim_param_int(context, "m", 1, 65535), n = aicsim_param_int(context, "n", 1, 65535);
    int64_t k = aicsim_param_int(context, "k", 1, 65535);
    aicsim_dtype out_dtype = aicsim_param_dtype(context, "out_dtype", "fp16|fp32");
    bool gelu = aicsim_param_bool(context, "gelu");
    aicsim_require(context, !gelu || out_dtype == AICSIM_FP32, "gelu needs an out_dtype of fp32");

    // A sum in float of k products of about 1/3 is off by some 1e-7 times k.
    aicsim_tolerance tolerance = {.rtol = out_dtype == AICSIM_FP16 ? 1e-3 : 1e-4, .atol = 1e-4 + 1e-7 * (double)k};
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"a", AICSIM_FP16, AICSIM_SHAPE(m, k), .random = {-1, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"b", AICSIM_FP16, AICSIM_SHAPE(n, k), .random = {-1, 1}});
    aicsim_add_tensor(
        context, &(aicsim_tensor_spec){"c", out_dtype, AICSIM_SHAPE(m, n), .output = true, .tolerance = &tolerance});
    add_size(context, "m", 128);
    add_size(context, "n", 256);
    add_size(context, "k", 512);
    int64_t core_m = add_size(context, "core_m", 128), core_n = add_size(context, "core_n", 256);
    int64_t passes = add_size(context, "passes", 1);
    aicsim_require(context, m % (passes * core_m) == 0, "m must be a multiple of passes x core_m");

    aicsim_define(context, "OUTPUT", "%s", aicsim_dtype_c_name(out_dtype));
    aicsim_define(context, "CONVERSION", "%s", out_dtype == AICSIM_FP16 ? "F322F16" : "NoQuant");
    if (gelu) {
        aicsim_define(context, "WITH_GELU", "1");
    }
    aicsim_set_entry(context, gelu ? "matmul_gelu" : "matmul");
    aicsim_set_block_count(context, m / passes / core_m * ceil_div(n, core_n));
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
