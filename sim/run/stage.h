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

// A launch may pass its timeout by this much: the engine stops the kernel itself if it can, and then knows the line.
enum { STAGE_LAUNCH_GRACE_S = 2 };

// Starts the timeout, of which 0 is none, and returns the time on the monotonic clock.
int64_t stage_begin_run(double timeout_s);
void stage_enter(run_stage stage);

double seconds_since(int64_t start_us);
