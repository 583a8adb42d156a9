#pragma once

#include "aicsim/run.h"

struct aicsim_options {
    unsigned flags; // aicsim_flag bits
    int threads;
    double timeout_s; // 0: none
    void (*print)(void *context, const char *text);
    void *print_context;
    void (*progress)(void *context, uint64_t instructions, double done);
    void *progress_context;
};
