// Finds the way round a result.
#include "sim/report/result.h"

const source_frame *result_frame(const aicsim_result *result, uint32_t site)
{
    if (!result->sites || site == SITE_NONE) {
        return NULL;
    }
    const source_frame *user = sites_user_frame(result->sites, site);
    int frame_count = 0;
    const source_frame *frames = sites_frames(result->sites, site, &frame_count);
    return user || frame_count == 0 ? user : frames;
}

const source_frame *result_library_frame(const aicsim_result *result, uint32_t site)
{
    const source_frame *own = result_frame(result, site);
    int frame_count = 0;
    const source_frame *innermost = own ? sites_frames(result->sites, site, &frame_count) : NULL;
    return innermost && innermost->in_library && !own->in_library ? innermost : NULL;
}

const isa_core_id *result_core(const aicsim_result *result, int core)
{
    return core >= 0 && core < result->topology.core_count ? &result->topology.cores[core] : NULL;
}

double result_us(const aicsim_result *result, double cycles)
{
    return cycles / result->chip.clock_mhz;
}

void element_position(const plan_tensor *tensor, uint64_t index, uint64_t position[PLAN_MAX_RANK])
{
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        position[axis] = index % (uint64_t)tensor->shape[axis];
        index /= (uint64_t)tensor->shape[axis];
    }
}

double result_high_level_cycles(const aicsim_result *result)
{
    double cycles = 0;
    for (int i = 0; i < result->totals->site_count; i++) {
        const site_totals *site = &result->totals->sites[i];
        if (sites_in_high_level_call(result->sites, site->site)) {
            cycles += site->critical_cycles;
        }
    }
    return cycles;
}
