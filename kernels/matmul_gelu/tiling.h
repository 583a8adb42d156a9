// What the host step and the kernel agree on, beside the MatmulPlan.
#ifndef MATMUL_GELU_TILING_H
#define MATMUL_GELU_TILING_H

#include "lib/matmul_tiling.h"

enum {
    RING_SLOTS = 2,
    PIECE_ELEMENTS = 8192, // that a vector core takes at a time, with 16 bytes of UB for each
};

LIB_SHARED uint64_t block_bytes(const TCubeTiling *tiling)
{
    return (uint64_t)tiling->baseM * tiling->baseN * sizeof(float);
}

#endif
