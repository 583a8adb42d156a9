// The behaviour of the fixpipe: sums leave L0C, converted, as row-major matrices or as bands of columns.
#pragma once

#include "isa/cube/quantise.h"

typedef struct {
    uint64_t scale;
    uint32_t slope;
    uint8_t scale_operand, slope_operand; // where each column has its own; otherwise 0
    cube_conversion conversion;
    uint32_t m, n, matrices;
    uint32_t source_band_bytes, source_matrix_bytes;
    uint32_t element_bytes;
    uint32_t band_columns; // 0 for row-major output
    uint32_t target_matrix_bytes;
    uint64_t target_step_bytes; // from one row, or one band, to the next
} cube_write_out;

// The second also judges the scales of the columns.
extern const isa_behaviour cube_write_out_behaviour, cube_scaled_write_out_behaviour;
