#include "aicsim/tiling.h"

#include "probe.h"

static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const aicsim_tensor *output = aicsim_find_tensor(context, "tokens");
    double *tokens = aicsim_expected_values(context, output);
    for (int64_t i = 0; i < output->element_count; i += TOKEN_PITCH) {
        tokens[i] = 1;
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int op = aicsim_param_choice(context, "op", PROBE_NAMES);
    int64_t cores = aicsim_param_int(context, "cores", 1, 1024), count = aicsim_param_int(context, "count", 0, 4096);
    int64_t bytes = aicsim_param_int(context, "bytes", 256, op == PROBE_FIXPIPE ? 32768 : 262144);
    aicsim_require(context, bytes % 256 == 0, "bytes must be a multiple of 256");
    int64_t core_elements = count * bytes / 2;
    if (op == PROBE_MMAD) {
        core_elements = 3 * SQUARE;
    } else if (op == PROBE_FIXPIPE || count == 0) {
        core_elements += 2 * SQUARE;
    }

    aicsim_add_tensor(context,
                      &(aicsim_tensor_spec){"x", AICSIM_FP16, AICSIM_SHAPE(cores, core_elements), .fill = true});
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"tokens", AICSIM_INT32, AICSIM_SHAPE(cores, TOKEN_PITCH),
                                                     .output = true, .fill = true});
    aicsim_add_int(context, "op", op);
    aicsim_add_int(context, "count", count);
    aicsim_add_int(context, "rows", bytes / 256);
    aicsim_add_int(context, "core_elements", core_elements);
    aicsim_set_block_count(context, cores);
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
