// The tensors of `matmul`: their shapes as stored, and their data.
#ifndef MATMUL_TENSORS_H
#define MATMUL_TENSORS_H

#include "reference.h"

enum { BIAS_PEAK = 10 };

static aicsim_tensor_spec matrix_spec(const char *name, MatmulType type, int64_t strip, int64_t rows, int64_t columns)
{
    aicsim_tensor_spec spec = {.name = name, .dtype = tensor_dtypes[type.dtype]};
    spec.shape = spec.storage_shape =
        type.transposed ? (aicsim_shape)AICSIM_SHAPE(columns, rows) : (aicsim_shape)AICSIM_SHAPE(rows, columns);
    const int64_t *dims = spec.shape.dims;
    if (type.format == MATMUL_NZ) {
        spec.storage_format = AICSIM_FORMAT_NZ;
        spec.storage_shape = (aicsim_shape)AICSIM_SHAPE(ceil_div(dims[1], strip), dims[0], strip);
    } else if (type.format == MATMUL_ND_ALIGN) {
        spec.storage_shape.dims[1] = round_up(dims[1], matmul_c0(type.dtype));
    }
    return spec;
}

static void add_input(aicsim_context *context, aicsim_tensor_spec spec, double peak)
{
    spec.random[0] = -peak;
    spec.random[1] = peak;
    aicsim_add_tensor(context, &spec);
}

static double data_peak(aicsim_context *context, int32_t dtype)
{
    if (!aicsim_param_given(context, "data_peak")) {
        return dtype == MATMUL_INT8 ? 4 : 1;
    }
    double peak = aicsim_param_float(context, "data_peak");
    aicsim_require(context, peak > 0 && peak <= 127, "data_peak = %g must be above 0 and at most 127", peak);
    aicsim_require(context, peak >= 1 || dtype != MATMUL_INT8, "data_peak = %g would make every int8 element 0", peak);
    return peak;
}

static void add_operands(aicsim_context *context, const MatmulPlan *plan)
{
    const TCubeTiling *t = &plan->tiling;
    int32_t dtype = plan->config.a.dtype;
    add_input(context, matrix_spec("a", plan->config.a, matmul_c0(dtype), t->M, t->Ka), data_peak(context, dtype));
    add_input(context, matrix_spec("b", plan->config.b, matmul_c0(dtype), t->Kb, t->N), data_peak(context, dtype));
}

static void add_bias(aicsim_context *context, const Problem *problem)
{
    if (problem->has_bias) {
        aicsim_tensor_spec spec = {.name = "bias",
                                   .dtype = tensor_dtypes[problem->plan.config.bias_dtype],
                                   .shape = AICSIM_SHAPE(1, problem->plan.tiling.N)};
        add_input(context, spec, BIAS_PEAK);
    } else {
        aicsim_add_null(context, "bias");
    }
}

// Scales of either sign, spread evenly by the golden ratio, and small enough to leave most of C within its type.
static void generate_scales(aicsim_context *context, const aicsim_tensor *tensor, void *elements, const void *state)
{
    uint64_t *words = elements, phase = aicsim_seed(context) * UINT64_C(0xD1342543DE82EF95);
    for (int64_t i = 0; i < tensor->element_count; i++) {
        phase += UINT64_C(0x9E3779B97F4A7C15);
        words[i] = bits_of((float)(*(const double *)state * (ldexp((double)phase, -63) - 1))) & 0xFFFFE000;
    }
}

static void add_scale(aicsim_context *context, const Problem *problem)
{
    const MatmulPlan *plan = &problem->plan;
    if (plan->config.scale != MATMUL_PER_CHANNEL) {
        aicsim_add_null(context, "scale");
        return;
    }
    double term = pow(data_peak(context, plan->config.a.dtype), 2) / 3;
    double typical_sum = sqrt(plan->deal.k) * term + (problem->has_bias ? BIAS_PEAK : 0);
    double peak = smaller(5, (plan->config.c.dtype == MATMUL_INT8 ? 100 : 1000) / typical_sum);
    aicsim_add_tensor(context, &(aicsim_tensor_spec){.name = "scale",
                                                     .dtype = AICSIM_UINT64,
                                                     .shape = AICSIM_SHAPE(1, plan->tiling.N),
                                                     .generate = generate_scales,
                                                     .state = aicsim_keep(context, &peak, sizeof peak)});
}

// The `scale` tensor's words hold only the float. The fixpipe wants to be told in each that an int8 result is signed.
static void add_signed_scale(aicsim_context *context, const MatmulPlan *plan)
{
    if (plan->config.scale != MATMUL_PER_CHANNEL || plan->config.c.dtype != MATMUL_INT8) {
        aicsim_add_null(context, "signed_scale");
        return;
    }
    const aicsim_tensor *scale = aicsim_find_tensor(context, "scale");
    uint64_t *words = aicsim_keep(context, aicsim_tensor_data(context, scale), scale->element_count * sizeof *words);
    for (int64_t i = 0; i < scale->element_count; i++) {
        words[i] |= MATMUL_SCALE_SIGNED;
    }
    aicsim_add_tensor(
        context,
        &(aicsim_tensor_spec){.name = "signed_scale", .dtype = AICSIM_UINT64, .shape = scale->shape, .data = words});
}

static void add_output(aicsim_context *context, const Problem *problem, const TCubeTiling *last,
                       const MatmulConfig *config)
{
    aicsim_tensor_spec spec = matrix_spec("c", config->c, matmul_output_c0(config), last->M, last->N);
    spec.dtype = tensor_dtypes[problem->out_dtype];
    spec.output = true;
    // Where part of C may stay as it was, it starts with contents that would show a stray write.
    if (config->triangle != MATMUL_FULL || problem->plan.deal.one_tile_per_core) {
        spec.random[0] = -1;
        spec.random[1] = 1;
    } else {
        spec.fill = config->c.format == MATMUL_ND_ALIGN;
    }
    const aicsim_tensor *c = aicsim_add_tensor(context, &spec);
    if (c->dtype != AICSIM_INT32) {
        aicsim_use_error_bounds(context, c);
    }
}

#endif
