#pragma once

#include "aicsim/inspect.h"
#include "isa/instruction.h"
#include "sim/diagnostics/sites.h"
#include "sim/run/pace.h"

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
    // Up to `print`, these go to a worker as bytes, so none is a pointer: keep a text in an array of characters.
    unsigned flags; // aicsim_flag bits
    int threads;
    double timeout_s;              // 0: none
    char explain[256], dump[1024]; // empty for none
    bool watches_integers;
    // If the tensors are larger than this in all, the run may compute and compare only a sample of its values, and
    // keeps no outputs then. 0: never.
    uint64_t sample_above_bytes;
    pace_limits limits;

    void (*print)(void *context, const char *text);
    void *print_context;
    aicsim_progress *progress;
    void *progress_context;
    // Told ahead of each launch which files decide the run. If it fails, the run is refused. May be NULL.
    bool (*on_files_read)(void *context, const char *const *files, char **error);
    void *files_context;
    const instruction_tap *tap;       // or NULL
    const sync_mutator *mutator;      // or NULL
    const struct effect_tap *effects; // or NULL; only with AICSIM_NO_CHECK
};

enum { OPTIONS_PLAIN_BYTES = offsetof(aicsim_options, print) };
