// When a case overrides fields of a project's tiling, the outputs of the project's own tiling are the reference.
#pragma once

#include "sim/report/result.h"

// Runs the case without its overrides. NULL if no output needs that for a reference.
aicsim_result *own_tiling_run(const case_plan *plan, const aicsim_case *definition, const aicsim_platform *platform,
                              const aicsim_options *options);
// Fills in what the plan left open. `expected` has an entry for each of the plan's tensors.
void own_tiling_expect(const aicsim_result *own, const case_plan *plan, plan_expected *expected,
                       finding_list *findings);
