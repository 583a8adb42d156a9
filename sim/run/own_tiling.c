#include "sim/run/own_tiling.h"

#include "sim/project/project.h"
#include "sim/run/options.h"

static bool lacks_reference(const case_plan *plan)
{
    for (int i = 0; i < plan->tensor_count && !plan->reference_path; i++) {
        if (plan->tensors[i].is_output && !plan->tensors[i].expect_path) {
            return true;
        }
    }
    return false;
}

aicsim_result *own_tiling_run(const case_plan *plan, const aicsim_case *definition, const aicsim_platform *platform,
                              const aicsim_options *options)
{
    if (!plan->overrides_tiling || !lacks_reference(plan) || options->flags & (AICSIM_NO_VERIFY | AICSIM_TIMING_ONLY)) {
        return NULL;
    }
    aicsim_case *own = project_without_overrides(definition);
    aicsim_options quiet = {
        .flags = AICSIM_NO_CHECK | AICSIM_NO_VERIFY, .threads = options->threads, .timeout_s = options->timeout_s};
    aicsim_result *result = aicsim_run(own, platform, &quiet);
    aicsim_case_destroy(own);
    return result;
}

void own_tiling_expect(const aicsim_result *own, const case_plan *plan, plan_expected *expected, finding_list *findings)
{
    if (!own->finished) {
        findings_add(
            findings,
            &(finding){FINDING_TILING, SEVERITY_WARNING, "no-reference",
                       .message = "the project's own tiling does not finish, so nothing shows that this one is right",
                       .fix = "give the expected values with --expect"});
        return;
    }
    for (int i = 0; i < plan->tensor_count; i++) {
        size_t size_bytes = 0;
        const void *data = aicsim_result_output(own, plan->tensors[i].name, &size_bytes);
        if (data && !expected[i].values && !expected[i].exact) {
            expected[i].exact = g_memdup2(data, size_bytes);
        }
    }
}
