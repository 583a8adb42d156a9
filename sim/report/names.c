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
        return format_label("eps %g%s", tolerance->eps, tolerance->has_error_bounds ? " and rounding bounds" : "");
    }
    if (tolerance->atol < 0) {
        return format_label("rtol %g, atol from %s", tolerance->rtol,
                            tolerance->has_error_bounds ? "rounding bounds" : "nearby values");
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
