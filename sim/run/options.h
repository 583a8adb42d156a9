#pragma once

#include "aicsim/run.h"

struct aicsim_options {
    unsigned flags; // aicsim_flag bits
    int threads;
    double timeout_s; // 0: none
    void (*print)(void *context, const char *text);
    void *print_context;
    aicsim_progress *progress;
    void *progress_context;
};
