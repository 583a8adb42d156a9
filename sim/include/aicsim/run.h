// Runs a case on a chip. The library never prints, never exits and installs no signal handlers.
#ifndef AICSIM_RUN_H
#define AICSIM_RUN_H

#include "aicsim/case.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aicsim_platform aicsim_platform;
typedef struct aicsim_timeline aicsim_timeline;
typedef struct aicsim_options aicsim_options;
typedef struct aicsim_result aicsim_result;

typedef enum {
    AICSIM_TIMING_ONLY = 1 << 0,
    AICSIM_NO_CHECK = 1 << 1,
    AICSIM_NO_VERIFY = 1 << 2,
    AICSIM_WARM_L2 = 1 << 3,
    AICSIM_KEEP_TIMELINE = 1 << 4,
    AICSIM_NO_AUTO_SYNC = 1 << 5, // leave out the syncs that the vendor's compiler inserts between tensor calls
    AICSIM_AUTO_SYNC = 1 << 6,    // insert them even if the case turns them off
} aicsim_flag;

aicsim_options *aicsim_options_create(void);
void aicsim_options_destroy(aicsim_options *options);
void aicsim_options_set_flags(aicsim_options *options, unsigned flags);
void aicsim_options_set_jobs(aicsim_options *options, int threads);
// A bound on host time. Without one, a kernel that gets nowhere is stopped: see docs/findings.md.
void aicsim_options_set_timeout(aicsim_options *options, double seconds);
// Receives what the kernel prints. Without it that text is dropped.
void aicsim_options_on_print(aicsim_options *options, void (*print)(void *context, const char *text), void *context);
// Called a few times a second. `done` is an estimate, from 0 to 1, of how much of the outputs is written.
typedef void aicsim_progress(void *context, uint64_t instructions, double done, double simulated_us);
void aicsim_options_on_progress(aicsim_options *options, aicsim_progress *progress, void *context);

// Never NULL: bad input gives a result that is AICSIM_INVALID. `options` may be NULL.
aicsim_result *aicsim_run(const aicsim_case *definition, const aicsim_platform *platform,
                          const aicsim_options *options);
// Runs the host step alone. Gives every parameter, those that it chose included, as JSON text that the caller frees,
// and its lower bound and estimate of the time, or 0 for each. NULL if the case is refused.
char *aicsim_preview(const aicsim_case *definition, const aicsim_platform *platform, const aicsim_options *options,
                     double *lower_bound_us, double *estimate_us, char **error);
// For input that failed before there was anything to run.
aicsim_result *aicsim_result_invalid(const char *message);
// For a run whose process had to be ended: a fault with one finding, a timeout or else a crash.
aicsim_result *aicsim_result_stopped(bool timed_out, const char *message);
void aicsim_result_destroy(aicsim_result *result);

// For a program that wants to outlive a kernel that crashes or spins. Call it from an SA_SIGINFO | SA_ONSTACK handler
// of SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT and SIGTRAP, and of a SIGALRM that ticks on the running thread a few
// times a second. If the kernel is at fault the run goes on to its result, with a finding, and this call does not
// return. Otherwise it returns NULL, or a constant text if the process cannot go on and the library knows why: the host
// step crashed, or time ran out outside the kernel's code.
const char *aicsim_handle_signal(int signal_number, void *signal_info, void *signal_context);
// For the same handler: whether the run is in its host step, making inputs or in its reference. What goes wrong there
// is the input's fault and not the kernel's.
bool aicsim_is_in_host_code(void);

typedef enum { AICSIM_OK, AICSIM_MISMATCH, AICSIM_FAULT, AICSIM_INVALID } aicsim_status;

aicsim_status aicsim_result_status(const aicsim_result *result);
const char *aicsim_result_message(const aicsim_result *result); // NULL unless it is invalid
double aicsim_result_task_us(const aicsim_result *result);      // NaN if the launch did not finish
// An output's bytes, or NULL if there is no such output or no values were computed.
const void *aicsim_result_output(const aicsim_result *result, const char *name, size_t *size_bytes);
// NULL without AICSIM_KEEP_TIMELINE. It lasts as long as the result.
const aicsim_timeline *aicsim_result_timeline(const aicsim_result *result);

// The text of report.json, and the summary for a terminal. The caller frees both.
char *aicsim_result_json(const aicsim_result *result);
char *aicsim_result_summary(const aicsim_result *result, int columns, bool colour);
// Writes the files of --out. `trace_cores` is as for --trace-cores, or NULL. `*notice`, which the caller frees, is set
// if trace.json holds fewer cores than were asked for.
bool aicsim_result_write(const aicsim_result *result, const char *folder, const char *trace_cores, char **notice,
                         char **error);

#ifdef __cplusplus
}
#endif

#endif
