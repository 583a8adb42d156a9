// Sweeps and tunes a request, on as many workers as its options have jobs, or else one for each processor.
// The settings are the options of `aicsim sweep` and `aicsim tune`, and errors name them as those do.
#ifndef AICSIM_TUNER_H
#define AICSIM_TUNER_H

#include "aicsim/sweep.h"
#include "aicsim/worker.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aicsim_tuner aicsim_tuner;

// The request must outlive the tuner. Its folder, time bound and print callback are for single runs, and are not used.
aicsim_tuner *aicsim_tuner_create(const aicsim_request *request);
void aicsim_tuner_destroy(aicsim_tuner *tuner);

// `values` is as for --vary: "64,128", "16:256:16" or a JSON list.
bool aicsim_tuner_vary(aicsim_tuner *tuner, const char *key, const char *values, char **error);
// Takes a parameter out of the space that the case declares, as --set does.
void aicsim_tuner_fix(aicsim_tuner *tuner, const char *key);
// How many of the best rows run again with values and checks.
void aicsim_tuner_set_leaders(aicsim_tuner *tuner, unsigned count);
// Those rows then compute and compare all their values. Otherwise a large problem may get a sample of its tiles.
void aicsim_tuner_set_full_check(aicsim_tuner *tuner, bool compares_all_values);
// Computes and compares values at every point.
void aicsim_tuner_set_values(aicsim_tuner *tuner, bool at_every_point);
// For a tune: searches far longer, for the smallest gain.
void aicsim_tuner_set_thorough(aicsim_tuner *tuner, bool is_thorough);
// For a tune. With 0 the first is chosen by the kernel's length, and the second has no limit.
void aicsim_tuner_set_budget(aicsim_tuner *tuner, unsigned max_runs, double max_seconds);
// Keeps the rows in a folder, and goes on from those that are there unless it is to restart.
void aicsim_tuner_set_out(aicsim_tuner *tuner, const char *folder, bool restart);
bool aicsim_tuner_set_shard(aicsim_tuner *tuner, const char *shard, char **error); // "2/8"
// Needs a folder, and a request with no arrays and no reference callback. `program` is the aicsim command.
// `sbatch_options` ends with NULL, or is NULL.
void aicsim_tuner_use_slurm(aicsim_tuner *tuner, const char *program, unsigned shard_count,
                            const char *const *sbatch_options);
// The words after `aicsim run` that give the case and the chip, from any folder and as they were typed. Each list ends
// with NULL. Without them the words are made from the case, and set every parameter.
void aicsim_tuner_set_words(aicsim_tuner *tuner, const char *const *anywhere, const char *const *typed);

void aicsim_tuner_on_progress(aicsim_tuner *tuner, aicsim_step_progress *progress, void *context);
// Gets a sentence when stored rows are reused, and when a Slurm job is submitted.
void aicsim_tuner_on_news(aicsim_tuner *tuner, void (*tell)(void *context, const char *news), void *context);

// NULL for bad input. Work that was cancelled or broke off gives the rows so far: see `problem` in their info.
aicsim_sweep *aicsim_tuner_sweep(const aicsim_tuner *tuner, char **error);
aicsim_sweep *aicsim_tuner_tune(const aicsim_tuner *tuner, char **error);

// Joins shards, and writes them to `out` unless that is NULL. `folders` ends with NULL. If `partial`, missing and
// unfinished shards are a problem and not an error.
aicsim_sweep *aicsim_sweep_merge(const char *const *folders, bool partial, const char *out, char **error);

#ifdef __cplusplus
}
#endif

#endif
