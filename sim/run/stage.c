#include "sim/run/stage.h"

#include "aicsim/run.h"
#include "sim/engine/engine.h"

#include <signal.h>
#include <time.h>

#define HOST_STEP_LIMIT_S 30 // of processor time, when there is no timeout

static const struct {
    const char *crashed, *timed_out;
} reasons[] = {
    [STAGE_HOST_STEP] = {"the host step crashed", "the run passed its time limit in the host step"},
    [STAGE_COMPILE] = {"the kernel crashed as it was loaded", "the run passed its time limit compiling the kernel"},
    [STAGE_INPUTS] = {"the host step crashed as it generated an input",
                      "the run passed its time limit making the inputs"},
    [STAGE_LAUNCH] = {NULL, "the run passed its time limit in a library call of the kernel"},
    [STAGE_REFERENCE] = {"the reference crashed",
                         "the run passed its time limit computing the reference; --no-verify skips that"},
};

static _Thread_local struct {
    volatile sig_atomic_t stage;
    int64_t start_us;
    double timeout_s;
    clock_t start_ticks;
} current __attribute__((tls_model("initial-exec")));

double seconds_since(int64_t start_us)
{
    return (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
}

int64_t stage_begin_run(double timeout_s)
{
    current.start_us = g_get_monotonic_time();
    current.timeout_s = timeout_s;
    current.start_ticks = clock();
    return current.start_us;
}

void stage_enter(run_stage stage)
{
    current.stage = stage;
}

const char *aicsim_handle_signal(int signal_number, void *signal_info, void *signal_context)
{
    engine_handle_signal(signal_number, signal_info, signal_context);
    run_stage stage = current.stage;
    if (signal_number != SIGALRM) {
        return reasons[stage].crashed;
    }
    if (current.timeout_s > 0) {
        double limit_s = current.timeout_s + (stage == STAGE_LAUNCH ? STAGE_LAUNCH_GRACE_S : 0);
        return seconds_since(current.start_us) > limit_s ? reasons[stage].timed_out : NULL;
    }
    if (stage == STAGE_HOST_STEP && (clock() - current.start_ticks) / CLOCKS_PER_SEC >= HOST_STEP_LIMIT_S) {
        return "the host step ran for " G_STRINGIFY(
            HOST_STEP_LIMIT_S) " s without returning: an endless loop? If it is only slow, give a --timeout";
    }
    return NULL;
}

bool aicsim_is_in_host_code(void)
{
    return current.stage == STAGE_HOST_STEP || current.stage == STAGE_INPUTS || current.stage == STAGE_REFERENCE;
}
