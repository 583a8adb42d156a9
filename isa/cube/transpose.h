// Transposes of squares whose rows are one block long: 32 x 32 of 8 bits, 16 x 16 of 16 bits, 8 x 8 of 32 bits.
#pragma once

#include "isa/cube/levels.h"

// The upper half of the result's rows goes to `upper`, and the lower half to `lower`.
typedef void cube_transposer(uint8_t *upper, uint8_t *lower, const uint8_t *source, size_t element_bytes);
cube_transposer cube_transpose_portable, cube_transpose_avx2, cube_transpose_avx512;
