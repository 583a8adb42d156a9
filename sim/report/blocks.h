// What each block of a core took, for the files that have a row for each.
#pragma once

#include "sim/report/result.h"

int blocks_of_core(const isa_topology *topology, int core);

// A block's part of its core's totals, as fractions.
typedef struct {
    double time, bytes, flops;
    struct {
        double busy, waiting, instructions, bytes;
    } pipes[ISA_PIPE_COUNT];
} block_share;

// One for each of the core's blocks, by what the timeline has of it. Without a whole timeline the shares are equal.
// The caller frees them.
block_share *block_shares(const aicsim_result *result, int core);
core_totals block_totals(const core_totals *core, const block_share *share);
