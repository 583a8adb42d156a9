// Runs the shards of a sweep or a tune as a Slurm job array.
#pragma once

#include "sim/tune/settings.h"

// Submits the shards that have something left to run, waits for them, and adds their rows to the record. If a task
// failed, the record is left unfinished and `*gaps`, which the caller frees, says which. Cancelling ends the job.
bool slurm_run(const aicsim_tuner *tuner, sweep_record *record, char **gaps, char **error);
