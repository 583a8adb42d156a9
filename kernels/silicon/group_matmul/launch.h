// What the host step tells the kernel.
#ifndef SILICON_GROUP_MATMUL_LAUNCH_H
#define SILICON_GROUP_MATMUL_LAUNCH_H

#include "lib/matmul_tiling.h"

enum { TILE_M = 128, TILE_N = 256, BLOCK_N = 1024 };

typedef struct {
    TCubeTiling tiling; // of one group
    MatmulConfig config;
    int32_t groups, slots;
} Launch;

#endif
