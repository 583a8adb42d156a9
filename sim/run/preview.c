// Runs a case's host step and no more.
#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/json.h"
#include "sim/case/plan.h"
#include "sim/run/options.h"
#include "sim/run/stage.h"

char *aicsim_preview(const aicsim_case *definition, const aicsim_platform *platform, const aicsim_options *options,
                     double *lower_bound_us, double *estimate_us, char **error)
{
    USE_C_LOCALE;
    stage_begin_run(options ? options->timeout_s : 0);
    stage_enter(STAGE_HOST_STEP);
    case_plan *plan = aicsim_platform_can_run(platform, error) ? plan_create(definition, platform, error) : NULL;
    stage_enter(STAGE_NONE);
    if (!plan) {
        return NULL;
    }
    *lower_bound_us = plan->lower_bound_cycles / aicsim_platform_clock_mhz(platform);
    *estimate_us = plan->estimate_cycles / aicsim_platform_clock_mhz(platform);
    char *params = json_valid_line(plan->params);
    plan_destroy(plan);
    return params;
}
