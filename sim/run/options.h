#pragma once

#include "aicsim/run.h"
#include "isa/instruction.h"
#include "sim/diagnostics/sites.h"

// Sees every instruction as the clock does. A run may take several launches, of which the last one counts.
typedef struct {
    void (*begin_launch)(void *context, int core_count);
    void (*issue)(void *context, int core, const isa_instruction *instruction, const isa_footprint *footprint);
    void *context;
} instruction_tap;

// For mutation tests: sees every instruction first, and returns true for a flag or barrier that is to do nothing.
// With one, needless sync is noted inside kernels/lib too.
typedef struct {
    bool (*drops)(void *context, site_table *sites, int core, const isa_instruction *instruction);
    void *context;
} sync_mutator;

struct aicsim_options {
    unsigned flags; // aicsim_flag bits
    int threads;
    double timeout_s; // 0: none
    void (*print)(void *context, const char *text);
    void *print_context;
    aicsim_progress *progress;
    void *progress_context;
    const instruction_tap *tap;  // or NULL
    const sync_mutator *mutator; // or NULL
};
