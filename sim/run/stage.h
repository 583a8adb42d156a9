// What the run on this thread is doing, so that a signal outside the kernel can be put down to its cause.
#pragma once

#include <stdint.h>

typedef enum {
    STAGE_NONE,
    STAGE_HOST_STEP,
    STAGE_COMPILE,
    STAGE_INPUTS,
    STAGE_LAUNCH,
    STAGE_REFERENCE,
} run_stage;

// Starts the timeout, of which 0 is none, and returns the time on the monotonic clock.
int64_t stage_begin_run(double timeout_s);
void stage_enter(run_stage stage);

double seconds_since(int64_t start_us);
