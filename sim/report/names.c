#include "sim/report/names.h"

#include <math.h>

const char *status_name(aicsim_status status)
{
    static const char *const names[] = {
        [AICSIM_OK] = "ok", [AICSIM_MISMATCH] = "mismatch", [AICSIM_FAULT] = "fault", [AICSIM_INVALID] = "invalid"};
    return names[status];
}

const char *profiler_pipe_name(isa_pipe pipe)
{
    static const char *const names[ISA_PIPE_COUNT] = {
        [ISA_PIPE_S] = "scalar",  [ISA_PIPE_V] = "vec",     [ISA_PIPE_M] = "mac",       [ISA_PIPE_MTE1] = "mte1",
        [ISA_PIPE_MTE2] = "mte2", [ISA_PIPE_MTE3] = "mte3", [ISA_PIPE_FIX] = "fixpipe",
    };
    return names[pipe];
}

label bytes_label(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++) {
        bytes /= 1024;
    }
    return format_label("%.*f %s", unit == 0 || bytes == floor(bytes) ? 0 : 1, bytes, units[unit]);
}

label time_label(double us)
{
    return format_label("%.*f us", us < 1000 ? 2 : 1, us);
}

label tolerance_label(const plan_tolerance *tolerance)
{
    if (tolerance->eps >= 0) {
        return format_label("eps %g", tolerance->eps);
    }
    if (tolerance->rtol == 0 && tolerance->atol == 0) {
        return format_label("exact");
    }
    return format_label("rtol %g, atol %g", tolerance->rtol, tolerance->atol);
}

label value_label(aicsim_dtype dtype, long double value)
{
    if (isnan(value)) {
        return format_label("nan");
    }
    if (!aicsim_dtype_is_float(dtype) && value == floorl(value) && fabsl(value) <= 0x1p64L) {
        return format_label("%.0Lf", value);
    }
    label made;
    g_ascii_formatd(made.text, sizeof made.text, aicsim_dtype_bytes(dtype) == 2 ? "%.6g" : "%.9g", (double)value);
    return made;
}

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

uint64_t chip_capacity_bytes(const chip_hardware *chip, isa_memory memory)
{
    const uint64_t bytes[ISA_MEMORY_COUNT] = {
        [ISA_GM] = chip->hbm_bytes,  [ISA_UB] = chip->ub_bytes,   [ISA_L1] = chip->l1_bytes,
        [ISA_L0A] = chip->l0a_bytes, [ISA_L0B] = chip->l0b_bytes, [ISA_L0C] = chip->l0c_bytes,
        [ISA_BT] = chip->bt_bytes,   [ISA_FB] = chip->fb_bytes,
    };
    return bytes[memory];
}

void element_position(const plan_tensor *tensor, uint64_t index, uint64_t position[PLAN_MAX_RANK])
{
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        position[axis] = index % (uint64_t)tensor->shape[axis];
        index /= (uint64_t)tensor->shape[axis];
    }
}
