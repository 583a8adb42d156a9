// What the host step tells the kernel.
#ifndef SILICON_SPLIT_K_LAUNCH_H
#define SILICON_SPLIT_K_LAUNCH_H

#include "lib/matmul_tiling.h"

enum { CAST_FLOATS = 16384 };

typedef struct {
    TCubeTiling tiling; // singleCoreK is one piece of K
    MatmulConfig config;
    int32_t casts; // the sums go to a workspace, and the vector cores round them to halves
} Launch;

#endif
