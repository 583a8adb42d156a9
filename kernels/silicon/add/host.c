#include "aicsim/tiling.h"

static void reference(aicsim_context *context, const void *state)
{
    (void)state;
    const aicsim_tensor *x = aicsim_input(context, 0), *y = aicsim_input(context, 1);
    int64_t cols = x->shape.dims[1];
    double *z = aicsim_expected_values(context, aicsim_output(context, 0));
    double *row = aicsim_alloc(context, cols, sizeof *row);
    aicsim_tensor_read(context, x, 0, x->element_count, z);
    for (int64_t first = 0; first < y->element_count; first += cols) {
        aicsim_tensor_read(context, y, first, cols, row);
        for (int64_t i = 0; i < cols; i++) {
            z[first + i] += row[i];
        }
    }
}

uint32_t aicsim_host_step(aicsim_context *context)
{
    int64_t rows = aicsim_param_int(context, "rows", 1, 65536), cols = aicsim_param_int(context, "cols", 1, 65536);
    int64_t cores = aicsim_param_int(context, "cores", 1, 1024);
    int64_t bands = aicsim_param_int(context, "column_bands", 1, cores);
    bool staggered = aicsim_param_choice(context, "layout", "packed|staggered");
    int64_t tile = aicsim_param_int(context, "tile", 1, staggered ? 16256 : 16384);
    aicsim_require(
        context, bands == 1 || (cores % bands == 0 && cols % (16 * bands) == 0 && tile % (cols / bands) == 0),
        "column_bands must divide the cores, and cut a row into 32-byte blocks of which a tile is a multiple");

    aicsim_tensor_spec input = {"x", AICSIM_FP16, AICSIM_SHAPE(rows, cols), .random = {-1, 1},
                                .bypass_l2 = aicsim_param_bool(context, "bypass_l2")};
    aicsim_add_tensor(context, &input);
    input.name = "y";
    aicsim_add_tensor(context, &input);
    aicsim_add_tensor(context, &(aicsim_tensor_spec){"z", AICSIM_FP16, input.shape, .output = true});
    aicsim_add_int(context, "rows", rows);
    aicsim_add_int(context, "cols", cols);
    aicsim_add_int(context, "column_bands", bands);
    aicsim_add_int(context, "tile_elements", tile);
    aicsim_add_int(context, "buffers", aicsim_param_int(context, "buffers", 1, 2));
    aicsim_add_int(context, "compute_gated", aicsim_param_choice(context, "gate", "store|compute"));
    aicsim_add_int(context, "staggered", staggered);
    aicsim_add_int(context, "scalar", aicsim_param_bool(context, "scalar"));
    aicsim_set_block_count(context, cores);
    aicsim_set_reference(context, reference, NULL);
    return AICSIM_TILING_OK;
}
