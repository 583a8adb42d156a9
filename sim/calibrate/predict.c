#include "sim/calibrate/predict.h"

#include "sim/base/error.h"

static const struct {
    isa_core_kind side;
    isa_pipe pipe;
} pipes[TIME_COUNT] = {
    [TIME_AIC_MAC] = {ISA_AIC, ISA_PIPE_M},       [TIME_AIC_MTE1] = {ISA_AIC, ISA_PIPE_MTE1},
    [TIME_AIC_MTE2] = {ISA_AIC, ISA_PIPE_MTE2},   [TIME_AIC_MTE3] = {ISA_AIC, ISA_PIPE_MTE3},
    [TIME_AIC_FIXPIPE] = {ISA_AIC, ISA_PIPE_FIX}, [TIME_AIC_SCALAR] = {ISA_AIC, ISA_PIPE_S},
    [TIME_AIV_VEC] = {ISA_AIV, ISA_PIPE_V},       [TIME_AIV_MTE2] = {ISA_AIV, ISA_PIPE_MTE2},
    [TIME_AIV_MTE3] = {ISA_AIV, ISA_PIPE_MTE3},   [TIME_AIV_SCALAR] = {ISA_AIV, ISA_PIPE_S},
};

static time_set times_of(const timing_totals *totals, const isa_topology *topology, double clock_mhz)
{
    time_set times = {.us[TIME_TASK] = totals->task_cycles / clock_mhz};
    for (time_kind kind = TIME_TASK + 1; kind < TIME_COUNT; kind++) {
        int cores = 0;
        for (int core = 0; core < topology->core_count; core++) {
            if (topology->cores[core].kind == pipes[kind].side) {
                times.us[kind] += totals->cores[core].pipes[pipes[kind].pipe].busy_cycles / clock_mhz;
                cores++;
            }
        }
        times.us[kind] /= MAX(cores, 1);
    }
    return times;
}

static bool is_of_kind(const isa_topology *topology, kernel_kind kind)
{
    switch (kind) {
    case KERNEL_VECTOR:
        return topology->cube_ratio == 0;
    case KERNEL_CUBE:
        return topology->vector_ratio == 0;
    case KERNEL_MIXED:
        return topology->mixed;
    default:
        return true;
    }
}

static bool check_shape(const measurement *row, const isa_topology *topology, char **error)
{
    static const char *const names[] = {[KERNEL_VECTOR] = "vector", [KERNEL_CUBE] = "cube", [KERNEL_MIXED] = "mixed"};
    if (!is_of_kind(topology, row->shape.kind)) {
        return fail(error, "%s: the profile is of a %s kernel, and the case's kernel is not one", row->place,
                    names[row->shape.kind]);
    }
    if (row->shape.blocks > 0 && row->shape.blocks != topology->blocks) {
        return fail(error, "%s: the profile is of a launch of %u blocks, and the case launches %u", row->place,
                    row->shape.blocks, topology->blocks);
    }
    return true;
}

bool predict_run(const measurement *row, double timeout_s, tape *recording, time_set *predicted, char **error)
{
    aicsim_options options = {.flags = AICSIM_TIMING_ONLY | AICSIM_NO_CHECK, .timeout_s = timeout_s};
    if (row->warm) {
        options.flags |= AICSIM_WARM_L2;
    }
    if (recording) {
        options.tap = tape_tap(recording);
    }
    aicsim_result *result = aicsim_run(row->definition, row->platform, &options);
    bool has_times = result->status != AICSIM_INVALID && result->finished;
    if (has_times) {
        has_times = check_shape(row, &result->topology, error);
        *predicted = times_of(result->totals, &result->topology, result->chip.clock_mhz);
        if (recording) {
            tape_finish(recording, result, row->platform);
        }
    } else if (result->status == AICSIM_INVALID) {
        fail(error, "%s: %s", row->place, result->message);
    } else {
        g_autofree char *summary = aicsim_result_summary(result, 0, false);
        fail(error, "%s: the case does not run to its end:\n%s", row->place, g_strchomp(summary));
    }
    aicsim_result_destroy(result);
    return has_times;
}

// The task's time is split at the launch, which a tape holds whole.
static time_set replay(const tape *recorded, const aicsim_platform *platform, double *launch_us)
{
    timing_totals *totals = tape_replay(recorded, platform);
    if (!totals) {
        *launch_us = 0;
        return (time_set){0};
    }
    double clock_mhz = aicsim_platform_clock_mhz(platform);
    time_set times = times_of(totals, tape_topology(recorded), clock_mhz);
    *launch_us = totals->cores[0].start_cycles / clock_mhz;
    times.us[TIME_TASK] -= *launch_us;
    timing_totals_destroy(totals);
    return times;
}

void estimator_anchor(estimator *estimate, const measurement *row, const time_set *whole)
{
    double launch_us = 0;
    time_set part = replay(estimate->recorded, row->platform, &launch_us);
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        double whole_us = whole->us[kind] - (kind == TIME_TASK ? launch_us : 0);
        estimate->scale.us[kind] = part.us[kind] > 0 ? whole_us / part.us[kind] : 1;
    }
}

time_set estimator_times(const estimator *estimate, const aicsim_platform *platform)
{
    double launch_us = 0;
    time_set times = replay(estimate->recorded, platform, &launch_us);
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        times.us[kind] *= estimate->scale.us[kind];
    }
    times.us[TIME_TASK] += launch_us;
    return times;
}
