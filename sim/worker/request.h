#pragma once

#include "aicsim/worker.h"
#include "sim/run/options.h"
#include "sim/worker/arrays.h"

#include <stdatomic.h>

enum { USUAL_COLUMNS = 100 };

typedef enum { JOB_RUN, JOB_PREVIEW, JOB_STUDY } job_kind;

struct aicsim_request {
    // This goes to the worker as bytes.
    struct {
        job_kind job;
        bool keeps_outputs, has_summary, colour;
        int columns;
        bool keeps_builds; // as kernel_keep_builds
        bool prints, tells_progress, has_reference;
    } wishes;
    aicsim_options options;
    aicsim_case *definition;   // NULL for a study
    aicsim_platform *platform; // likewise
    char *study_settings;
    char *out, *trace_cores;
    aicsim_arrays *inputs, *expected;

    // These stay with the client.
    aicsim_reference_callback *reference;
    void *reference_context;
    aicsim_step_progress *step;
    void *step_context;
    atomic_bool is_cancelled;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_request, aicsim_request_destroy)

aicsim_request *request_create_empty(const aicsim_options *options);
// For one run of a model's case: it has a copy of the case, which the caller destroys, and borrows the inputs, the
// options and the reference. It wishes for nothing but the report.
void request_borrow(aicsim_request *request, const aicsim_request *model);
bool request_send(const aicsim_request *request, int channel);
// NULL if the client is gone.
aicsim_request *request_receive(int channel);
// Receives arrays up to a message of another kind, which it gives. `inputs` may be NULL if none will come.
bool receive_arrays(int channel, aicsim_arrays *inputs, aicsim_arrays *outputs, channel_message *last);
