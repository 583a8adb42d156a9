// The instructions of a launch, kept so that the clock can time them again with other constants. Of a long launch only
// the start of each core's stream is kept.
#pragma once

#include "sim/report/result.h"
#include "sim/run/options.h"

typedef struct tape tape;

tape *tape_create(void);
void tape_destroy(tape *recorded);
// For the options of the run that is to be recorded.
const instruction_tap *tape_tap(tape *recorded);
// After that run, which must have finished.
void tape_finish(tape *recorded, const aicsim_result *result, const aicsim_platform *platform);

const isa_topology *tape_topology(const tape *recorded);
// Threads may replay one tape at once. NULL if the platform's constants make no sense.
timing_totals *tape_replay(const tape *recorded, const aicsim_platform *platform);
