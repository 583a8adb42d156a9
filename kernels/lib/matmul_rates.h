// For host steps: the figures of a chip's timing profile that the planner's estimate and the lower bound rest on. They
// are the simulator's own, so both follow a calibrated profile.
#ifndef AICSIM_LIB_MATMUL_RATES_H
#define AICSIM_LIB_MATMUL_RATES_H

#include "aicsim/platform.h"

#include <stdlib.h>

// Times are in cycles. The profile gives the meaning of each.
typedef struct {
    double launch, launch_per_core, start_per_core;
    double issue, queue_depth, flag;
    double matmul_start, matmul_block, norm_step, mdl_step, panel;
    double mmad_fp32, mmad_hf32, mmad_16bit, mmad_int8, cube_start, cube_latency;
    double load_l0a, load_l0b, mte1_start, mte1_latency, l1_contention;
    double least_load, nd_bytes_per_cycle, nz_bytes_per_cycle, channel_bytes_per_cycle;
    double requests, ragged_requests, miss_reach;
    double hit_latency, miss_latency, loaded_miss_latency, tail_latency;
    double l2_bytes_per_cycle;                                                    // for one core
    double hbm_read_bytes_per_cycle, hbm_write_bytes_per_cycle, hbm_ragged_bytes; // for the whole chip
    double least_store, store_bytes_per_cycle, store_fractal, store_latency;
} MatmulRates;

static inline MatmulRates matmul_read_rates(const aicsim_platform *platform)
{
    double cycles_per_us = aicsim_platform_clock_mhz(platform), cycles_per_ns = cycles_per_us / 1000;
    const char *hbm_key = aicsim_platform_key(platform, "aicsim.hbm_peak_bytes_per_second");
    double hbm_bytes_per_cycle = strtod(hbm_key ? hbm_key : "0", NULL) / (cycles_per_us * 1e6);
    double launch_us = aicsim_platform_timing(platform, "launch_us");
    return (MatmulRates){
        .launch = (launch_us + aicsim_platform_timing(platform, "launch_cold_us")) * cycles_per_us,
        .launch_per_core = aicsim_platform_timing(platform, "launch_cold_per_core_us") * cycles_per_us,
        .start_per_core = aicsim_platform_timing(platform, "launch_per_core_us") * cycles_per_us,
        .issue = aicsim_platform_timing(platform, "issue_cycles"),
        .queue_depth = aicsim_platform_timing(platform, "queue_depth"),
        .flag = aicsim_platform_timing(platform, "flag_cycles"),
        .matmul_start = aicsim_platform_timing(platform, "matmul_start_cycles"),
        .matmul_block = aicsim_platform_timing(platform, "matmul_block_cycles"),
        .norm_step = aicsim_platform_timing(platform, "matmul_norm_step_cycles"),
        .mdl_step = aicsim_platform_timing(platform, "matmul_mdl_step_cycles"),
        .panel = aicsim_platform_timing(platform, "matmul_panel_cycles"),
        .mmad_fp32 = aicsim_platform_timing(platform, "mmad_fp32"),
        .mmad_hf32 = aicsim_platform_timing(platform, "mmad_hf32"),
        .mmad_16bit = aicsim_platform_timing(platform, "mmad_16bit"),
        .mmad_int8 = aicsim_platform_timing(platform, "mmad_int8"),
        .cube_start = aicsim_platform_timing(platform, "cube_start_cycles"),
        .cube_latency = aicsim_platform_timing(platform, "cube_latency_cycles"),
        .load_l0a = aicsim_platform_timing(platform, "load_l0a"),
        .load_l0b = aicsim_platform_timing(platform, "load_l0b"),
        .mte1_start = aicsim_platform_timing(platform, "mte1_start_cycles"),
        .mte1_latency = aicsim_platform_timing(platform, "mte1_latency_cycles"),
        .l1_contention = aicsim_platform_timing(platform, "l1_contention_cycles"),
        .least_load = aicsim_platform_timing(platform, "transfer_least_cycles"),
        .nd_bytes_per_cycle = aicsim_platform_timing(platform, "nd2nz_bytes_per_cycle"),
        .nz_bytes_per_cycle = aicsim_platform_timing(platform, "l1_read_bytes_per_cycle"),
        .channel_bytes_per_cycle = aicsim_platform_timing(platform, "l2_channel_bytes_per_cycle"),
        .requests = aicsim_platform_timing(platform, "cube_requests"),
        .ragged_requests = aicsim_platform_timing(platform, "ragged_requests"),
        .miss_reach = aicsim_platform_timing(platform, "miss_reach"),
        .hit_latency = aicsim_platform_timing(platform, "read_latency_cycles"),
        .miss_latency = aicsim_platform_timing(platform, "hbm_latency_ns") * cycles_per_ns,
        .loaded_miss_latency = aicsim_platform_timing(platform, "hbm_loaded_ns") * cycles_per_ns,
        .tail_latency = aicsim_platform_timing(platform, "hbm_tail_ns") * cycles_per_ns,
        .l2_bytes_per_cycle = aicsim_platform_timing(platform, "l2_bytes_per_cycle"),
        .hbm_read_bytes_per_cycle = hbm_bytes_per_cycle * aicsim_platform_timing(platform, "hbm_cube_read_share"),
        .hbm_write_bytes_per_cycle = hbm_bytes_per_cycle * aicsim_platform_timing(platform, "hbm_write_share"),
        .hbm_ragged_bytes = aicsim_platform_timing(platform, "hbm_ragged_bytes"),
        .least_store = aicsim_platform_timing(platform, "fixpipe_least_cycles"),
        .store_bytes_per_cycle = aicsim_platform_timing(platform, "fixpipe_bytes_per_cycle"),
        .store_fractal = aicsim_platform_timing(platform, "fixpipe"),
        .store_latency = aicsim_platform_timing(platform, "fixpipe_latency_cycles"),
    };
}

// A platform that only answers queries is taken to be as fast as the default chip.
static inline MatmulRates matmul_rates(const aicsim_platform *platform)
{
    if (aicsim_platform_can_run(platform, NULL) && aicsim_platform_timing(platform, "queue_depth") > 0) {
        return matmul_read_rates(platform);
    }
    aicsim_platform *default_chip = aicsim_platform_open(NULL, NULL);
    MatmulRates rates = matmul_read_rates(default_chip);
    aicsim_platform_destroy(default_chip);
    return rates;
}

#endif
