// A bar on standard error, for work of many steps.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool tells_time_left;
    int64_t start_us; // of the present activity, or 0
    size_t first_done;
} progress_bar;

// Draws the bar over the present line, with a text after it. `share` is from 0 to 1.
void progress_draw(double share, const char *format, ...) G_GNUC_PRINTF(2, 3);
void progress_erase(void);

// An aicsim_step_progress, whose context is the bar. It draws only on a terminal.
void progress_show(void *bar, const char *activity, size_t done, size_t total);
