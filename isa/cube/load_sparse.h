// Where a sparse load leaves the positions of its elements, for mmad to find.
#pragma once

#include "isa/cube/cube.h"

// The byte that holds two bits for each of the four elements of L0B at `address`, the first in the lowest bits.
static inline uint8_t *cube_sparse_index(const isa_context *context, uint64_t address)
{
    return context->sparse_indices + address / 4 % ISA_SPARSE_INDEX_BYTES;
}
