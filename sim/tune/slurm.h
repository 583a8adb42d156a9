// Runs the shards of a sweep or a tune as a Slurm job array.
#pragma once

#include "sim/tune/settings.h"

// Submits the shards that have something left to run, waits for them, and adds their rows to the record. If a task
// failed, the record is left unfinished and `*gaps`, which the caller frees, says which. Cancelling ends the job.
bool slurm_run(const aicsim_tuner *tuner, sweep_record *record, char **gaps, char **error);
// The same for a file of shapes. The tasks leave each shape's rows in the tuner's folder, where a tune finds them.
bool slurm_run_shapes(const aicsim_tuner *tuner, const char *path, unsigned shape_count, char **error);
