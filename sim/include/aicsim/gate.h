// A gate for CI: runs many cases, and holds each to its reference and to its time in a baseline file.
#ifndef AICSIM_GATE_H
#define AICSIM_GATE_H

#include "aicsim/worker.h"

#ifdef __cplusplus
extern "C" {
#endif

// The values are the command's exit statuses.
typedef enum {
    AICSIM_PASSED,
    AICSIM_FAILED,   // the kernel is at fault
    AICSIM_UNJUDGED, // the input is, or the baseline has no time that can be compared
} aicsim_outcome;

typedef struct {
    const char *path;
    double max_slowdown; // 0.05 for 5%
    bool updates;        // each time is recorded, not judged; the file's other entries stay
} aicsim_baseline;

// Holds a run that ended well to the time that the baseline has under that name for that chip. `*message` is always
// set, and the caller frees it.
aicsim_outcome aicsim_baseline_check(const aicsim_baseline *baseline, const char *name, const aicsim_platform *platform,
                                     const aicsim_report *report, char **message);

typedef struct aicsim_gate aicsim_gate;
typedef aicsim_case *aicsim_case_opener(void *context, const char *name, char **error);

typedef struct {
    const char *const *names; // cases, and folders to search for cases; ends with NULL
    const aicsim_platform *platform;
    // These may be NULL.
    const aicsim_options *options; // its jobs are the cases that run at once
    const aicsim_baseline *baseline;
    aicsim_case_opener *open; // in place of aicsim_case_open
    void *open_context;
    aicsim_step_progress *progress;
    void *progress_context;
} aicsim_gate_setup;

// NULL if no case could be judged, as when the baseline is unreadable.
aicsim_gate *aicsim_gate_run(const aicsim_gate_setup *setup, char **error);
void aicsim_gate_destroy(aicsim_gate *gate);

// AICSIM_FAILED if any case failed, or else AICSIM_UNJUDGED if any was not judged.
aicsim_outcome aicsim_gate_outcome(const aicsim_gate *gate);
// The caller frees each text.
char *aicsim_gate_json(const aicsim_gate *gate);
char *aicsim_gate_junit(const aicsim_gate *gate);
char *aicsim_gate_summary(const aicsim_gate *gate, int columns, bool colour);

#ifdef __cplusplus
}
#endif

#endif
