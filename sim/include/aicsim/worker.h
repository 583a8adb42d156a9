// Isolated runs. A worker is a process that takes a request and returns a report, so that no kernel, host step or
// reference can harm the caller. Threads may run at once, each with its own worker. Callbacks come on the calling
// thread.
#ifndef AICSIM_WORKER_H
#define AICSIM_WORKER_H

#include "aicsim/arrays.h"
#include "aicsim/run.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aicsim_request aicsim_request;
typedef struct aicsim_worker aicsim_worker;
typedef struct aicsim_report aicsim_report;

// --- The request ---

// Copies all three. `options` may be NULL. Its print callback also gets what a host step prints.
aicsim_request *aicsim_request_create(const aicsim_case *definition, const aicsim_platform *platform,
                                      const aicsim_options *options);
void aicsim_request_destroy(aicsim_request *request);

// For a kernel with no case file. `entry` may be NULL if it has only one. Add its arguments in order.
aicsim_request *aicsim_request_of_kernel(const char *path, const char *entry, uint32_t blocks,
                                         const aicsim_platform *platform, const aicsim_options *options, char **error);
// The array gives the tensor its initial contents. An output comes back in the report, under `name`.
bool aicsim_request_add_tensor(aicsim_request *request, const char *name, const aicsim_array *array, bool is_output,
                               char **error);
// The value is written as in a case: 7, 2.5, 0xFF, inf.
void aicsim_request_add_scalar(aicsim_request *request, const char *name, const char *value);

// The request's own copy of its case, which may still be changed.
aicsim_case *aicsim_request_case(aicsim_request *request);
// Put arrays in these, by tensor name, where --input and --expect would name files.
aicsim_arrays *aicsim_request_inputs(aicsim_request *request);
aicsim_arrays *aicsim_request_expected(aicsim_request *request);

// Called before each run that compares outputs, with every parameter as JSON and each tensor that has initial contents.
// It puts what the outputs should hold in `expected`, where the name "" stands for the only output. If it returns false
// the run is invalid.
typedef bool aicsim_reference_callback(void *context, const char *params, const aicsim_arrays *inputs,
                                       aicsim_arrays *expected);
void aicsim_request_on_reference(aicsim_request *request, aicsim_reference_callback *reference, void *context);

// As --out and --trace-cores, of which the second may be NULL. Nothing is written after bad input.
void aicsim_request_set_out(aicsim_request *request, const char *folder, const char *trace_cores);
// The summary has 100 columns and no colour unless this is called.
void aicsim_request_set_summary(aicsim_request *request, int columns, bool colour);
// The report then holds no outputs, which saves a copy of them.
void aicsim_request_drop_outputs(aicsim_request *request);
// A run whose simulated time passes this is given up.
void aicsim_request_set_time_bound(aicsim_request *request, double task_us);

// Ends every run, sweep and tune of the request, present or future, within a tenth of a second. It may be called from
// any thread, and from a signal handler.
void aicsim_request_cancel(aicsim_request *request);

// --- The worker ---

// Its process starts with the first request and serves one after another. A new one takes over after a fault, and
// when the caller's folder or environment has changed. None outlives the caller.
aicsim_worker *aicsim_worker_create(void);
void aicsim_worker_destroy(aicsim_worker *worker);
// The worker's program, which lies beside the library. The caller frees the path.
char *aicsim_worker_program(void);

// Never NULL. With a NULL `worker` it uses one of its own.
aicsim_report *aicsim_worker_run(aicsim_worker *worker, const aicsim_request *request);

// For work of many steps. `total` is 0 once the activity is over.
typedef void aicsim_step_progress(void *context, const char *activity, size_t done, size_t total);

// `aicsim accuracy`, or with "profile" `aicsim calibrate`. `settings` is a JSON object with any of the lists "paths",
// "set" and "only", the texts "case", "op_name", "chip", "l2", "plot", "out" and "profile", the numbers "clock_mhz" and
// "columns", and the booleans "family" and "colour". `options` gives the jobs, the timeout and the print callback.
// `options` and `progress` may be NULL.
aicsim_report *aicsim_study(const char *settings, const aicsim_options *options, aicsim_step_progress *progress,
                            void *context);

// --- The report ---

typedef enum {
    AICSIM_CONCLUDED, // the worker came to a verdict, which may be any
    AICSIM_GIVEN_UP,  // it passed the time bound; the status is AICSIM_INVALID
    AICSIM_CANCELLED, // likewise
    AICSIM_TIMED_OUT, // outside the kernel's own code, so the worker had to be ended
    AICSIM_DIED,
} aicsim_ending;

// All that it gives lasts as long as the report.
void aicsim_report_destroy(aicsim_report *report);
aicsim_status aicsim_report_status(const aicsim_report *report);
aicsim_ending aicsim_report_ending(const aicsim_report *report);
const char *aicsim_report_message(const aicsim_report *report); // NULL unless it is invalid
double aicsim_report_task_us(const aicsim_report *report);      // NaN if the launch did not finish
const char *aicsim_report_json(const aicsim_report *report);    // as in report.json
const char *aicsim_report_summary(const aicsim_report *report);
const aicsim_arrays *aicsim_report_outputs(const aicsim_report *report);
// NULL without AICSIM_KEEP_TIMELINE, and when the timeline went to a folder.
const aicsim_timeline *aicsim_report_timeline(const aicsim_report *report);
// Why the folder could not be written, and what was left out of it. Each is NULL if there is nothing to say.
const char *aicsim_report_write_error(const aicsim_report *report);
const char *aicsim_report_notice(const aicsim_report *report);

#ifdef __cplusplus
}
#endif

#endif
