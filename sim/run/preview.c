#include "sim/run/preview.h"

#include "aicsim/platform.h"
#include "sim/base/c_locale.h"
#include "sim/base/json.h"
#include "sim/case/plan.h"
#include "sim/run/options.h"
#include "sim/run/stage.h"

char *preview_case(const aicsim_case *definition, const aicsim_platform *platform, const aicsim_options *options,
                   preview_figures *figures, char **error)
{
    USE_C_LOCALE;
    stage_begin_run(options ? options->timeout_s : 0);
    stage_enter(STAGE_HOST_STEP);
    case_plan *plan = aicsim_platform_can_run(platform, error) ? plan_create(definition, platform, error) : NULL;
    stage_enter(STAGE_NONE);
    if (!plan) {
        return NULL;
    }
    double clock_mhz = aicsim_platform_clock_mhz(platform);
    *figures = (preview_figures){plan->lower_bound_cycles / clock_mhz, plan->estimate_cycles / clock_mhz,
                                 plan_launch_digest(plan)};
    char *params = json_valid_line(plan->params);
    plan_destroy(plan);
    return params;
}

char *aicsim_preview(const aicsim_case *definition, const aicsim_platform *platform, const aicsim_options *options,
                     double *lower_bound_us, double *estimate_us, char **error)
{
    preview_figures figures = {0};
    char *params = preview_case(definition, platform, options, &figures, error);
    *lower_bound_us = figures.lower_bound_us;
    *estimate_us = figures.estimate_us;
    return params;
}
