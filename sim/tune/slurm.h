// Runs the shards of a sweep or a tune as a Slurm job array.
#pragma once

#include "sim/tune/record.h"

typedef struct {
    const char *folder; // each shard gets a folder within its `shards`
    int shard_count;
    char **command;        // the words of one shard, without --shard, --out and --jobs
    char **sbatch_options; // or NULL
    bool restart;
    void (*tell)(const char *news);
} slurm_request;

// Submits the shards that have not finished, waits for them, and adds their rows to the record. If a task failed,
// the record is left unfinished and `*gaps`, which the caller frees, says which. An interrupt cancels the job.
bool slurm_run(const slurm_request *request, sweep_record *record, char **gaps, char **error);
