// Runs of bundled operators. `settings` is like "m=64 tile=[16,32]".
#pragma once

#include "tests/support/harness.h"

aicsim_result *run_with(const char *name, const char *settings, unsigned flags);
cJSON *report_with(const char *name, const char *settings, unsigned flags);

// The output was compared and passed, and there is no error or warning.
void assert_passed(const aicsim_result *result, const char *what);
void assert_passes(const char *name, const char *settings);
void assert_refused(const char *name, const char *settings, const char *reason);

// How many instructions of that name, such as "asc_exp", a run issues.
int count_calls(const char *name, const char *settings, const char *call);
// The cycles in which both lanes have work in flight. The run kept its timeline.
double overlap_cycles(const aicsim_result *result, const char *core, int lane, const char *other_core, int other_lane);

void write_bytes(const char *folder, const char *name, const void *data, size_t size_bytes);
