// A case's "reference": a Python file that says what the outputs should hold. It runs in a process of its own.
#pragma once

#include "sim/case/plan.h"

// For plan_expect. What the script gives replaces what `expected` holds.
bool script_expect(const case_plan *plan, const aicsim_context *context, plan_expected *expected, char **error);
