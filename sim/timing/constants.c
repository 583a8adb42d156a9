#include "sim/timing/constants.h"

#include "sim/base/error.h"

#include <stddef.h>

static const struct {
    const char *name;
    bool divides; // so zero makes no sense
} known[TIMING_CONSTANT_COUNT] = {
    [LAUNCH_US] = {"launch_us", false},
    [LAUNCH_PER_CORE_US] = {"launch_per_core_us", false},
    [LAUNCH_PER_VECTOR_CORE_US] = {"launch_per_vector_core_us", false},
    [LAUNCH_COLD_US] = {"launch_cold_us", false},
    [LAUNCH_COLD_PER_CORE_US] = {"launch_cold_per_core_us", false},
    [BLOCK_RESTART_US] = {"block_restart_us", false},
    [ISSUE_CYCLES] = {"issue_cycles", false},
    [QUEUE_DEPTH] = {"queue_depth", true},
    [SCALAR_INTEGER_CYCLES] = {"scalar_integer_cycles", false},
    [SCALAR_MULTIPLY_CYCLES] = {"scalar_multiply_cycles", false},
    [SCALAR_DIVIDE_CYCLES] = {"scalar_divide_cycles", false},
    [SCALAR_FLOAT_CYCLES] = {"scalar_float_cycles", false},
    [SCALAR_FLOAT_DIVIDE_CYCLES] = {"scalar_float_divide_cycles", false},
    [SCALAR_CONVERT_CYCLES] = {"scalar_convert_cycles", false},
    [SCALAR_MEMORY_CYCLES] = {"scalar_memory_cycles", false},
    [SCALAR_BRANCH_CYCLES] = {"scalar_branch_cycles", false},
    [SCALAR_UB_CYCLES] = {"scalar_ub_cycles", false},
    [SCALAR_UB_STORE_CYCLES] = {"scalar_ub_store_cycles", false},
    [SCALAR_GM_CYCLES] = {"scalar_gm_cycles", false},
    [SCALAR_MISS_CYCLES] = {"scalar_miss_cycles", false},
    [TENSOR_CALL_CYCLES] = {"tensor_call_cycles", false},
    [QUEUE_CALL_CYCLES] = {"queue_call_cycles", false},
    [MATMUL_START_CYCLES] = {"matmul_start_cycles", false},
    [MATMUL_BLOCK_CYCLES] = {"matmul_block_cycles", false},
    [MATMUL_NORM_STEP_CYCLES] = {"matmul_norm_step_cycles", false},
    [MATMUL_MDL_STEP_CYCLES] = {"matmul_mdl_step_cycles", false},
    [MATMUL_PANEL_CYCLES] = {"matmul_panel_cycles", false},
    [MATMUL_POST_CYCLES] = {"matmul_post_cycles", false},
    [MATMUL_SERVE_CYCLES] = {"matmul_serve_cycles", false},
    [FLAG_CYCLES] = {"flag_cycles", false},
    [CROSS_CORE_CYCLES] = {"cross_core_cycles", false},
    [CROSS_CORE_SERVICE_NS] = {"cross_core_service_ns", false},
    [VECTOR_LATENCY_CYCLES] = {"vector_latency_cycles", false},
    [VECTOR_LEAST_CYCLES] = {"vector_least_cycles", false},
    [VECTOR_COUNT_CYCLES] = {"vector_count_cycles", false},
    [UB_BANK_GROUPS] = {"ub_bank_groups", true},
    [UB_BANK_BYTES] = {"ub_bank_bytes", true},
    [BANK_TURNAROUND_CYCLES] = {"bank_turnaround_cycles", false},
    [CUBE_START_CYCLES] = {"cube_start_cycles", false},
    [CUBE_LATENCY_CYCLES] = {"cube_latency_cycles", false},
    [MTE1_START_CYCLES] = {"mte1_start_cycles", false},
    [MTE1_LATENCY_CYCLES] = {"mte1_latency_cycles", false},
    [L1_CONTENTION_CYCLES] = {"l1_contention_cycles", false},
    [FIXPIPE_LEAST_CYCLES] = {"fixpipe_least_cycles", false},
    [FIXPIPE_BYTES_PER_CYCLE] = {"fixpipe_bytes_per_cycle", true},
    [FIXPIPE_LATENCY_CYCLES] = {"fixpipe_latency_cycles", false},
    [FIXPIPE_STRADDLE_CYCLES] = {"fixpipe_straddle_cycles", false},
    [ON_CHIP_LATENCY_CYCLES] = {"on_chip_latency_cycles", false},
    [TRANSFER_LEAST_CYCLES] = {"transfer_least_cycles", false},
    [L1_READ_BYTES_PER_CYCLE] = {"l1_read_bytes_per_cycle", true},
    [L0_READ_BYTES_PER_CYCLE] = {"l0_read_bytes_per_cycle", true},
    [ND2NZ_BYTES_PER_CYCLE] = {"nd2nz_bytes_per_cycle", true},
    [ND2NZ_REQUEST_CYCLES] = {"nd2nz_request_cycles", false},
    [ND2NZ_SHARED_SECTOR_CYCLES] = {"nd2nz_shared_sector_cycles", false},
    [UB_READ_BYTES_PER_CYCLE] = {"ub_read_bytes_per_cycle", true},
    [VECTOR_PAIR_BYTES_PER_CYCLE] = {"vector_pair_bytes_per_cycle", true},
    [WRITE_BYTES_PER_CYCLE] = {"write_bytes_per_cycle", true},
    [ATOMIC_SLOWDOWN] = {"atomic_slowdown", true},
    [CUBE_REQUESTS] = {"cube_requests", true},
    [FIXPIPE_REQUESTS] = {"fixpipe_requests", true},
    [VECTOR_REQUESTS] = {"vector_requests", true},
    [VECTOR_MISS_BYTES] = {"vector_miss_bytes", true},
    [ND2NZ_MISS_BYTES] = {"nd2nz_miss_bytes", true},
    [RAGGED_REQUESTS] = {"ragged_requests", false},
    [WRITE_YIELD_SHARE] = {"write_yield_share", false},
    [MISS_REACH] = {"miss_reach", true},
    [READ_LATENCY_CYCLES] = {"read_latency_cycles", false},
    [VECTOR_READ_LATENCY_CYCLES] = {"vector_read_latency_cycles", false},
    [WRITE_LATENCY_CYCLES] = {"write_latency_cycles", false},
    [L2_LOADED_CYCLES] = {"l2_loaded_cycles", false},
    [L2_BYTES_PER_CYCLE] = {"l2_bytes_per_cycle", true},
    [L2_WAYS] = {"l2_ways", true},
    [L2_CHANNELS] = {"l2_channels", true},
    [L2_CHANNEL_BYTES_PER_CYCLE] = {"l2_channel_bytes_per_cycle", true},
    [L2_SHARED_LINE_CYCLES] = {"l2_shared_line_cycles", false},
    [HBM_LATENCY_NS] = {"hbm_latency_ns", false},
    [HBM_LOADED_NS] = {"hbm_loaded_ns", false},
    [HBM_TAIL_NS] = {"hbm_tail_ns", false},
    [HBM_VECTOR_READ_SHARE] = {"hbm_vector_read_share", true},
    [HBM_CUBE_READ_SHARE] = {"hbm_cube_read_share", true},
    [HBM_WRITE_SHARE] = {"hbm_write_share", true},
    [HBM_RAGGED_BYTES] = {"hbm_ragged_bytes", false},
    [HBM_SHARED_LINE_NS] = {"hbm_shared_line_ns", false},
    [HBM_CROWDED_SHARE] = {"hbm_crowded_share", false},
    [HBM_CHANNELS] = {"hbm_channels", true},
    [HBM_CHANNEL_BYTES] = {"hbm_channel_bytes", true},
    [HBM_CHANNEL_SHARE] = {"hbm_channel_share", true},
};

static bool check_counts(const timing_constants *constants, char **error)
{
    static const struct {
        timing_constant constant;
        int most;
    } counts[] = {
        {QUEUE_DEPTH, MAX_QUEUE_DEPTH}, {UB_BANK_GROUPS, MAX_BANKS},
        {UB_BANK_BYTES, INT32_MAX},     {L2_WAYS, MAX_WAYS},
        {L2_CHANNELS, MAX_CHANNELS},    {HBM_CHANNELS, MAX_CHANNELS},
        {HBM_CHANNEL_BYTES, INT32_MAX},
    };
    for (size_t i = 0; i < sizeof counts / sizeof counts[0]; i++) {
        double value = constants->value[counts[i].constant];
        if (value < 1 || value > counts[i].most) {
            return fail(error, "the profile of %s: timing.%s is %g; expected 1 to %d", constants->hardware.name,
                        known[counts[i].constant].name, value, counts[i].most);
        }
    }
    return true;
}

bool timing_constants_read(timing_constants *constants, const aicsim_platform *platform, char **error)
{
    if (!chip_describe(platform, &constants->hardware, error)) {
        return false;
    }
    const char *chip = constants->hardware.name;
    for (int i = 0; i < TIMING_CONSTANT_COUNT; i++) {
        const chip_constant *constant = chip_find_constant(platform, known[i].name);
        if (constant == NULL) {
            return fail(error, "the profile of %s lacks timing.%s", chip, known[i].name);
        }
        if (constant->value < 0 || (constant->value == 0 && known[i].divides)) {
            return fail(error, "the profile of %s: timing.%s is %g; expected a number %s", chip, known[i].name,
                        constant->value, known[i].divides ? "above 0" : "of 0 or more");
        }
        constants->value[i] = constant->value;
        constants->assumed[i] = constant->origin == ORIGIN_ASSUMED;
    }
    return check_counts(constants, error);
}
