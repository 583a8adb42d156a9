// The tensors of `matmul`: their shapes as stored, their data, and how close C has to be.
#ifndef MATMUL_TENSORS_H
#define MATMUL_TENSORS_H

#include "reference.h"

// The largest magnitudes among the inputs, which bound the rounding error.
typedef struct {
    double a, b, bias, scale, x;
} Peaks;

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

static double peak_of_file(aicsim_context *context, const aicsim_tensor *tensor)
{
    enum { CHUNK = 4096 };
    double values[CHUNK], peak = 0;
    for (int64_t first = 0; first < tensor->element_count; first += CHUNK) {
        int64_t count = min_of(CHUNK, tensor->element_count - first);
        aicsim_tensor_read(context, tensor, first, count, values);
        for (int64_t i = 0; i < count; i++) {
            peak = isfinite(values[i]) ? larger(peak, fabs(values[i])) : peak;
        }
    }
    return peak;
}

// Returns the tensor's peak.
static double add_input(aicsim_context *context, aicsim_tensor_spec spec, double peak)
{
    spec.random[0] = -peak;
    spec.random[1] = peak;
    const aicsim_tensor *tensor = aicsim_add_tensor(context, &spec);
    return tensor->from_file ? peak_of_file(context, tensor) : peak;
}

static void add_operands(aicsim_context *context, const MatmulPlan *plan, Peaks *peaks)
{
    const TCubeTiling *t = &plan->tiling;
    int32_t dtype = plan->config.a.dtype;
    double peak = aicsim_param_given(context, "data_peak") ? aicsim_param_float(context, "data_peak")
                  : dtype == MATMUL_INT8                   ? 4
                                                           : 1;
    aicsim_require(context, peak > 0 && peak <= 127, "data_peak = %g must be above 0 and at most 127", peak);
    peaks->a = add_input(context, matrix_spec("a", plan->config.a, matmul_c0(dtype), t->M, t->Ka), peak);
    peaks->b = add_input(context, matrix_spec("b", plan->config.b, matmul_c0(dtype), t->Kb, t->N), peak);
}

static void add_bias(aicsim_context *context, const Problem *problem, Peaks *peaks)
{
    if (problem->has_bias) {
        aicsim_tensor_spec spec = {.name = "bias",
                                   .dtype = tensor_dtypes[problem->plan.config.bias_dtype],
                                   .shape = AICSIM_SHAPE(1, problem->plan.tiling.N)};
        peaks->bias = add_input(context, spec, 10);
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

static void add_scale(aicsim_context *context, const Problem *problem, Peaks *peaks)
{
    const MatmulPlan *plan = &problem->plan;
    peaks->scale = plan->config.scale == MATMUL_PER_TENSOR ? fabsf(problem->scale) : 1;
    if (plan->config.scale != MATMUL_PER_CHANNEL) {
        aicsim_add_null(context, "scale");
        return;
    }
    double typical_sum = sqrt(plan->deal.k) * peaks->a * peaks->b / 3 + peaks->bias;
    double peak = smaller(5, (plan->config.c.dtype == MATMUL_INT8 ? 100 : 1000) / typical_sum);
    const aicsim_tensor *scale =
        aicsim_add_tensor(context, &(aicsim_tensor_spec){.name = "scale",
                                                         .dtype = AICSIM_UINT64,
                                                         .shape = AICSIM_SHAPE(1, plan->tiling.N),
                                                         .generate = generate_scales,
                                                         .state = aicsim_keep(context, &peak, sizeof peak)});
    const uint64_t *words = aicsim_tensor_data(context, scale);
    peaks->scale = 0;
    for (int64_t i = 0; i < scale->element_count; i++) {
        peaks->scale = larger(peaks->scale, fabs(effective_scale((uint32_t)words[i])));
    }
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

// The type's usual tolerance, widened by what sums in fp32 lose where their terms cancel.
static aicsim_tolerance tolerance_of(const Problem *problem, const Peaks *peaks, int64_t chain_k)
{
    static const double usual[] = {
        [MATMUL_FP16] = 1e-3, [MATMUL_BF16] = 8e-3, [MATMUL_FP32] = 1e-4, [MATMUL_INT8] = 0, [MATMUL_INT32] = 0};
    const MatmulConfig *config = &problem->plan.config;
    double k = problem->plan.deal.k, term = peaks->a * peaks->b, relative = usual[config->c.dtype];
    double sum_error = config->a.dtype == MATMUL_INT8 ? 0 : 0x1p-22 * (k * term + sqrt(k) * peaks->bias);
    double error = (sum_error + (config->hf32 ? 0x1p-9 * sqrt(k) * term : 0)) * peaks->scale;
    if (problem->chain.side != NOT_CHAINED) {
        // An element of T that is nearly a tie may round the other way, and a few of those can meet in one sum.
        double t_peak = (sqrt(k) * term + peaks->bias) * peaks->scale,
               t_step = config->c.dtype == MATMUL_FP32 ? 0 : relative;
        double terms = sqrt((double)chain_k) * peaks->x;
        error = error * terms +
                t_peak * ((config->hf32 ? 0x1p-9 : 0x1p-22 * sqrt((double)chain_k)) * terms + 2 * t_step * peaks->x);
    }
    // The reference leaves an int8 result unrounded, so that either neighbour of a near tie passes.
    double rounding = config->c.dtype == MATMUL_INT8 ? 0.5001 : relative;
    return (aicsim_tolerance){.rtol = relative, .atol = rounding + error};
}

static void add_output(aicsim_context *context, const Problem *problem, const TCubeTiling *last,
                       const MatmulConfig *config, const Peaks *peaks)
{
    aicsim_tolerance tolerance = tolerance_of(problem, peaks, last->Ka);
    aicsim_tensor_spec spec = matrix_spec("c", config->c, matmul_output_c0(config), last->M, last->N);
    spec.output = true;
    spec.tolerance = &tolerance;
    // Where part of C may stay as it was, it starts with contents that would show a stray write.
    if (config->triangle != MATMUL_FULL || problem->plan.deal.one_tile_per_core) {
        spec.random[0] = -1;
        spec.random[1] = 1;
    } else {
        spec.fill = config->c.format == MATMUL_ND_ALIGN;
    }
    aicsim_add_tensor(context, &spec);
}

#endif
