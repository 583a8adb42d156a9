#include "sim/run/pace.h"

#include <math.h>

// A pace means little before this share of the outputs is written.
static const double LEAST_SHARE = 1.0 / 32;
// A launch is credited with this much more than it has done, since caches start cold. So the earlier it is judged, the
// slower it has to be.
static const double GRACE_SHARE = 0.01;

pace_watch pace_begin(pace_limits limits, const region_table *regions)
{
    pace_watch watch = {.limits = limits, .regions = regions};
    for (int tensor = 0; tensor < regions->tensor_count; tensor++) {
        if (regions->items[tensor].is_output) {
            watch.output_bytes += regions->items[tensor].size_bytes;
        }
    }
    return watch;
}

void pace_count_store(pace_watch *watch, const isa_instruction *instruction, const isa_footprint *footprint)
{
    for (int i = 0; i < footprint->box_count; i++) {
        const isa_operand *operand = &instruction->operands[footprint->boxes[i].operand];
        if (footprint->boxes[i].write && operand->memory == ISA_GM &&
            watch->regions->items[operand->region].is_output) {
            watch->written_bytes += instruction->work.bytes;
            return;
        }
    }
}

bool pace_passes_limit(pace_limits limits, double now_us)
{
    return limits.task_us > 0 && now_us > limits.task_us;
}

static double projected_us(double elapsed_us, double share)
{
    return elapsed_us / (share + GRACE_SHARE);
}

// A kernel may begin with the outputs that take most work. Its arithmetic then shows that it is further on.
static bool arithmetic_is_behind(const pace_watch *watch, double now_us)
{
    const pace_limits *limits = &watch->limits;
    return limits->flops == 0 ||
           projected_us(now_us - watch->start_us, (double)watch->flops / limits->flops) > limits->projected_us;
}

// A store is counted ahead of its time, with its batch. It has surely been issued when its core asks for the next.
static void note_first_moments(pace_watch *watch, int core, double now_us)
{
    if (watch->start_us == 0) {
        watch->start_us = now_us;
    }
    if (watch->written_bytes == 0) {
        watch->first_writer = core;
    } else if (watch->first_output_us == 0 && core == watch->first_writer) {
        watch->first_output_us = now_us;
    }
}

bool pace_is_too_slow(pace_watch *watch, int core, double now_us)
{
    if (pace_passes_limit(watch->limits, now_us)) {
        return true;
    }
    note_first_moments(watch, core, now_us);
    if (watch->first_output_us == 0) {
        return false;
    }
    double written_share = (double)watch->written_bytes / (double)watch->output_bytes;
    if (written_share < LEAST_SHARE) {
        return false;
    }
    // The time to the first output is left out. It holds the start, and as much work as is under way at any later time.
    double at_this_pace_us = projected_us(now_us - watch->first_output_us, written_share);
    watch->projected_us = fmax(watch->projected_us, at_this_pace_us);
    double limit_us = watch->limits.projected_us;
    return limit_us > 0 && at_this_pace_us > limit_us && arithmetic_is_behind(watch, now_us);
}
