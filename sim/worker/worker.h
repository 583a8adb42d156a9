// A run in steps, so that one thread can keep many workers busy.
#pragma once

#include "sim/worker/report.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_worker, aicsim_worker_destroy)

// The request must last until its report is collected, or the worker is stopped.
void worker_begin(aicsim_worker *worker, const aicsim_request *request);
bool worker_is_busy(const aicsim_worker *worker);
// Serves the busy ones until one has something to say, or for a short while.
void workers_attend(aicsim_worker *const *workers, size_t count);
// NULL until the run is over. The worker is then free.
aicsim_report *worker_collect(aicsim_worker *worker);
// Drops the run that it is busy with, if any.
void worker_stop(aicsim_worker *worker);
