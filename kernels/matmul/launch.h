// The tiling data that the host step of `matmul` hands to its kernel.
#ifndef MATMUL_LAUNCH_H
#define MATMUL_LAUNCH_H

#include "lib/matmul_order.h"

typedef struct {
    MatmulPlan plan;
    uint32_t scale_bits;
    int32_t out_dtype; // with split-K, the plan's C is the partial results
} Launch;

// A chained product C = X x T or T x X, where T is the result of `first`. A tile of T spans the axis that the second
// product sums over, so one core can take it through both.
typedef struct {
    Launch first;
    TCubeTiling tiling; // of the second product
    MatmulConfig config;
    int32_t x_is_left;
    int32_t sums_over_m;
    int32_t t_l1_bytes; // 0 if T goes through GM
} ChainLaunch;

#endif
