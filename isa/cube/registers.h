// Registers that only the cube calls use.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The feature map of a 3D load, in the layout of its register. asc_l13d_fmatrix_config names the first two the other
// way round.
typedef struct {
    uint16_t width, height;
    uint8_t pad_left, pad_right, pad_top, pad_bottom;
} isa_feature_map;

typedef struct {
    uint64_t fixpipe_scale;
    uint32_t leaky_slope_bits;       // of a float
    uint8_t relu_table, scale_table; // where each starts in the fixpipe buffer, in units of 64 and of 128 bytes
    bool cleared_unit_flags;
    uint16_t nd_count, nd_source_stride, nd_target_stride;

    isa_feature_map feature_maps[2]; // of the left matrix and of the right one
    bool map_is_from_c_api[2];
    uint32_t load_padding;
    bool has_load_repeat; // until it is set, a 3D load runs once
    uint64_t load_repeat;
    uint64_t load_boundary_bytes;
} isa_cube_registers;
