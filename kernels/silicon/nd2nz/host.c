#include "aicsim/tiling.h"

static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const aicsim_tensor *input = aicsim_input(context, 0);
    int64_t rows = input->shape.dims[0], cols = input->shape.dims[1];
    const int16_t *x = aicsim_tensor_data(context, input);
    int16_t *y = aicsim_expected_data(context, aicsim_output(context, 0));
    for (int64_t row = 0; row < rows; row++) {
        for (int64_t col = 0; col < cols; col++) {
            y[(col / 16 * rows + row) * 16 + col % 16] = x[row * cols + col];
        }
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t rows = aicsim_param_int(context, "rows", 1, 65535), cols = aicsim_param_int(context, "cols", 1, 65536);
    int64_t cores = aicsim_param_int(context, "cores", 8, 1024);
    aicsim_require(context, cols % 1024 == 0 && cores % 8 == 0, "cols must be a multiple of 1024, and cores of 8");
    aicsim_add_tensor(context,
                      &(aicsim_tensor_spec){"x", AICSIM_INT16, AICSIM_SHAPE(rows, cols), .random = {-30000, 30000}});
    aicsim_add_tensor(context,
                      &(aicsim_tensor_spec){"y", AICSIM_INT16, AICSIM_SHAPE(cols / 16, rows, 16), .output = true});
    aicsim_add_int(context, "rows", rows);
    aicsim_add_int(context, "cols", cols);
    aicsim_add_int(context, "block_stride", aicsim_param_int(context, "block_stride", 144, 240));
    aicsim_set_block_count(context, cores);
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
