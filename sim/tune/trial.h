// What a worker does with one point, and how its answer is read.
#pragma once

#include "sim/tune/record.h"

// Runs `body` in a process of its own. If that ends without returning, it sets `*result`, which says why.
typedef int trial_guard(int (*body)(void *context), void *context, aicsim_result **result);

typedef struct {
    const aicsim_case *definition;
    const aicsim_platform *platform;
    const sweep_space *space;
    trial_guard *guard;
    unsigned flags; // aicsim_flag bits
    int threads;
    double timeout_s;
    double give_up_us; // the simulated time past which a run is abandoned, or 0
} trial_setup;

// What the host step makes of a point.
typedef struct {
    uint32_t point;
    uint32_t open_axes; // a bit for each axis that is left as the case has it

    char *refusal; // NULL if it can run
    double lower_bound_us, estimate_us;
    cJSON *chosen; // the value that each axis has then
} point_preview;

void trial_run(const trial_setup *setup, uint32_t point, int answer_fd);
sweep_row *trial_read_row(const char *answer, uint32_t point);

void trial_preview(const trial_setup *setup, const point_preview *asked, int answer_fd);
void trial_read_preview(const char *answer, point_preview *preview);
void preview_clear(point_preview *preview);
