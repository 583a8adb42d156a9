#pragma once

#include "aicsim/run.h"
#include "isa/instruction.h"

// Sees every instruction as the clock does. A run may take several launches, of which the last one counts.
typedef struct {
    void (*begin_launch)(void *context, int core_count);
    void (*issue)(void *context, int core, const isa_instruction *instruction, const isa_footprint *footprint);
    void *context;
} instruction_tap;

struct aicsim_options {
    unsigned flags; // aicsim_flag bits
    int threads;
    double timeout_s; // 0: none
    void (*print)(void *context, const char *text);
    void *print_context;
    aicsim_progress *progress;
    void *progress_context;
    const instruction_tap *tap; // or NULL
};
