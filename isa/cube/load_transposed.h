// The loads from L1 that transpose a square in each repeat: one fractal of 16-bit elements, four of int4, or two of the
// others.
#pragma once

#include "isa/cube/cube.h"

// The source is counted in squares, and the target in fractals.
typedef struct {
    uint64_t first, repeats, source_stride, target_gap, fractal_gap;
    bool steps_back;
} cube_square_fields;

// False after a refusal.
bool cube_issue_squares(isa_instruction *instruction, isa_call *call, cube_square_fields fields);
