// The behaviour of the fixpipe: sums leave L0C, converted, as row-major matrices or as bands of columns.
#pragma once

#include "isa/cube/quantise.h"

enum { CUBE_SCALES = CUBE_SOURCE + 1 };

typedef struct {
    uint64_t scale; // unless each column has its own, in the third operand
    bool scale_per_column;
    cube_conversion conversion;
    uint32_t m, n, matrices;
    uint32_t source_band_bytes, source_matrix_bytes;
    uint32_t element_bytes;
    uint32_t band_columns; // 0 for row-major output
    uint32_t target_matrix_bytes;
    uint64_t target_step_bytes; // from one row, or one band, to the next
} cube_write_out;

extern const isa_behaviour cube_write_out_behaviour;
