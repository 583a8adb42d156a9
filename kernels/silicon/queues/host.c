#include "aicsim/tiling.h"

#include "lib/integers.h"

#include <math.h>

static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const aicsim_tensor *input = aicsim_input(context, 0);
    int64_t inputs = input->shape.dims[0], elements = input->shape.dims[1];
    const double *x = aicsim_tensor_values(context, input);
    double *z = aicsim_expected_values(context, aicsim_output(context, 0));
    for (int64_t i = 0; i < input->element_count; i++) {
        z[i % elements] += inputs == 1 ? fmax(x[i], 0) : x[i];
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t inputs = 1 << aicsim_param_choice(context, "op", "relu|add|add4");
    aicsim_dtype dtype = aicsim_param_dtype(context, "dtype", "fp16|fp32");
    int64_t elements = aicsim_param_int(context, "elements", 1, 1 << 28);
    int64_t tile = aicsim_param_int(context, "tile", 16, 16384), cores = aicsim_param_int(context, "cores", 1, 1024);
    aicsim_require(context, tile % 16 == 0 && elements % tile == 0,
                   "tile must be a multiple of 16 that divides elements");

    aicsim_add_tensor(context, &(aicsim_tensor_spec){"x", dtype, AICSIM_SHAPE(inputs, elements), .random = {-1, 1}});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"z", dtype, AICSIM_SHAPE(elements), .output = true,
                                                     .tolerance = &(aicsim_tolerance){.rtol = 1e-3, .atol = 4e-3}});
    aicsim_add_int(context, "inputs", inputs);
    aicsim_add_int(context, "elements", elements);
    aicsim_add_int(context, "share", ceil_div(elements / tile, cores) * tile);
    aicsim_add_int(context, "tile", tile);
    aicsim_add_int(context, "buffers", aicsim_param_int(context, "buffers", 1, 2));
    aicsim_set_entry(context, dtype == AICSIM_FP16 ? "queues_fp16" : "queues_fp32");
    aicsim_set_block_count(context, cores);
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
