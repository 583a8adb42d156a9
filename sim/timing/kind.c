// Which kind of measured kernel a launch is most like. Only the error that is quoted depends on it, never a time.
#include "sim/timing/state.h"

// Where a product's arithmetic is too little to hide the traffic of its result, or of its operands.
static const double short_k_flops_per_byte = 256, skinny_flops_per_byte = 32;
static const double notable_share = 0.05;

typedef struct {
    double cube_flops, cube_read_bytes, cube_written_bytes;
    double hbm_read_bytes, moved_bytes, vector_cycles;
    double critical_scalar_cycles, critical_hand_over_cycles;
} launch_sums;

static launch_sums sums_of(const launch_clock *clock)
{
    const timing_totals *totals = clock->totals;
    launch_sums sums = {0};
    for (int i = 0; i < totals->core_count; i++) {
        const core_totals *core = &totals->cores[i];
        double read_bytes = (double)(core->l2_read_hit_bytes + core->l2_read_miss_bytes);
        if (clock->cores[i].id.kind == ISA_AIC) {
            sums.cube_flops += (double)core->flops;
            sums.cube_read_bytes += read_bytes;
            sums.cube_written_bytes += (double)core->path_bytes[ISA_L0C][ISA_GM];
        }
        sums.hbm_read_bytes += (double)core->hbm_read_bytes;
        sums.moved_bytes += read_bytes + (double)(core->l2_write_hit_bytes + core->l2_write_miss_bytes);
        sums.vector_cycles += core->pipes[ISA_PIPE_V].busy_cycles;
    }
    for (int i = 0; i < totals->site_count; i++) {
        const site_totals *site = &totals->sites[i];
        if (site->kind == ISA_CROSS_ARRIVE) {
            sums.critical_hand_over_cycles += site->critical_cycles;
        } else if (site->pipe == ISA_PIPE_S) {
            sums.critical_scalar_cycles += site->critical_cycles;
        }
    }
    return sums;
}

static workload_kind kind_of_product(const launch_clock *clock, const launch_sums *sums)
{
    if (2 * clock->memory.atomic_bytes > sums->cube_written_bytes) {
        return KIND_SPLIT_K;
    }
    if (sums->cube_flops < short_k_flops_per_byte * sums->cube_written_bytes) {
        return KIND_SHORT_K;
    }
    if (sums->cube_flops < skinny_flops_per_byte * sums->cube_read_bytes) {
        return KIND_SKINNY;
    }
    return 2 * sums->hbm_read_bytes > (double)clock->constants->hardware.l2_bytes ? KIND_LARGE_MATMUL : KIND_MATMUL;
}

workload_kind kind_of_launch(const launch_clock *clock)
{
    const timing_totals *totals = clock->totals;
    launch_sums sums = sums_of(clock);
    if (sums.critical_hand_over_cycles > notable_share * totals->task_cycles) {
        return KIND_CROSS_CORE;
    }
    if (clock->memory.crowded_cycles > notable_share * totals->task_cycles * totals->core_count) {
        return KIND_PITCH;
    }
    if (sums.cube_flops > 0) {
        return kind_of_product(clock, &sums);
    }
    if (2 * sums.critical_scalar_cycles > totals->task_cycles) {
        return KIND_SCALAR;
    }
    if (sums.moved_bytes > (double)clock->constants->hardware.l2_bytes) {
        return KIND_STREAMING;
    }
    return sums.vector_cycles > 0 ? KIND_VECTOR : KIND_TRANSFER;
}
